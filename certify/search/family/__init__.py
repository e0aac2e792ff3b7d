"""Evidence for a family: found at one sample, and replayed for as far as it stays good."""
