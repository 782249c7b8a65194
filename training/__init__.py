"""Trains the sentence model and exports it. See README.md."""
