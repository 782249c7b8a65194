"""Doing the outbox's jobs: drawing each message as late as possible, and seeing that it arrives once."""
