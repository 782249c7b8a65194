"""What the bot does, whichever door a person came through. Each use case is one transaction."""
