"""Writing the record out as JSON and as CSV."""
