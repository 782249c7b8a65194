"""Slack: listeners in, and the Web API out."""
