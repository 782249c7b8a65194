"""What follows the slash command."""
