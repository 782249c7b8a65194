"""Makes the manual's pictures from what the real bot says on the fake Slack: `make pictures`."""
