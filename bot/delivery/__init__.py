"""Drawing each message from the database as it is now, and sending it exactly once."""
