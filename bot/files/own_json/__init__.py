"""Reading Oddsmith's own JSON export back in."""
