"""The messages in a card's thread: replies, edits, deletions, arrows, and reading them again."""
