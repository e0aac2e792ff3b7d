"""The pages of a result of `family`."""
