"""The question `pursue`."""
