"""Bounds on how far the entries may move before a verdict changes."""
