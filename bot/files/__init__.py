"""Import and export: the record as JSON and CSV, and history from other tools."""
