"""Everything around the mathematics: language, use cases, storage, views, Slack and the terminal."""
