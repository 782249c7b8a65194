"""What a trail line's words say about where it comes from: whether it is a repeat, or only a guess."""
