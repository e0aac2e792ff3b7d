"""Statements about every member of a family."""
