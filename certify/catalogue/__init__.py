"""Exact classical and seeded random dictionaries."""
