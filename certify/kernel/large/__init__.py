"""Large rational dictionaries: stored compactly, and worked on in bulk. See proofs/soundness/large.md."""
