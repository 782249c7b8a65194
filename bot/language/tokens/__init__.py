"""From what Slack sends to tokens: numbers, words and signs."""
