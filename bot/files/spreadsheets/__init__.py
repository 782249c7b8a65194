"""Reading history from spreadsheets and from other tools' exports."""
