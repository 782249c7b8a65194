"""What the bot says in reply to something that a person wrote or clicked."""
