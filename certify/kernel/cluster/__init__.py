"""The question `cluster`."""
