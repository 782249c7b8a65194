"""The operator's tools: serving, setting up, checking and backing up."""
