"""Complex dictionaries. Their rules: docs/certificate-complex.md. Their proofs: proofs/soundness/complex.md."""
