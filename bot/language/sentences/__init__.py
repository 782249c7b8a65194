"""The sentence reader: ordinary talk, sorted by the model."""
