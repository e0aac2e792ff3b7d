"""Exact numbers and claims as text. The kernel checks whatever is written here."""
