"""The questions: each asks search for evidence, hands it to the kernel and returns a result."""
