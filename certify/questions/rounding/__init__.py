"""Rounded data in each question."""
