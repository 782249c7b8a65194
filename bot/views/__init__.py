"""What people see, as Block Kit. Slack and the terminal draw the same views."""
