"""Everything around the mathematics: language, use cases, storage, views and the doors to them."""
