"""What the bot sends on a schedule: summaries, nudges and reminders."""
