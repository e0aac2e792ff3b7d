"""The questions `check` and `geometry`."""
