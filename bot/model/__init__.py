"""The sentence model, which sorts messages and points at their figures. It runs in this process."""
