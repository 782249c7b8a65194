"""How what is said becomes a question's entries: checking it, appending it and acknowledging it."""
