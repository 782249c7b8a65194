"""The Slack door: listeners in, and the Web API out."""
