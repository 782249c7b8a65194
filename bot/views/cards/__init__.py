"""A question's card, and what the bot posts under it when it ends."""
