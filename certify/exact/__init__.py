"""Trusted: exact numbers, their signs and their enclosures."""
