"""The question `hunt`."""
