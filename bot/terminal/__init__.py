"""The same bot in a terminal: one channel, with no Slack."""
