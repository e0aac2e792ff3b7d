"""Verdicts for every dictionary within a tolerance. The lemmas are proved in proofs/soundness/tolerance.md."""
