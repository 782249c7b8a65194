"""Working through the outbox and the timers, by calling delivery and the use cases."""
