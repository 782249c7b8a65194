"""What the bot does, whether a person is in Slack or the terminal. Each use case is one transaction."""
