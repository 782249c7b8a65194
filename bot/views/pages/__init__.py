"""The pages that a person asks to see. None of them changes anything."""
