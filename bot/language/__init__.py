"""From what people type to typed statements and requests."""
