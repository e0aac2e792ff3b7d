"""Find the symmetries of a dictionary, and the evidence that uses them."""
