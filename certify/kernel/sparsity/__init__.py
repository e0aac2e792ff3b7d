"""The question `sparsity`. Its rules: docs/certificate-sparsity.md. Their proofs: proofs/soundness/sparsity.md."""

from certify.kernel.sparsity.proof import Sparsity

__all__ = ["Sparsity"]
