"""Exact, checkable verdicts on the geometric conditions for subspace-sparse recovery."""
