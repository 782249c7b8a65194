"""Modals and message shortcuts. Each ends in statements or a request that could have been typed."""
