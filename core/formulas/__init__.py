"""Arithmetic on uncertain parts: ranges, and what other questions say."""
