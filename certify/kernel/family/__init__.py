"""The question `family`: the existing rules, replayed on functions of a parameter. See proofs/soundness/family.md."""
