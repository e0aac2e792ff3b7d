"""Evidence on the levels and the spark: failing supports first, then the sweeps that are within reach."""

from certify.search.sparsity.order import SparsitySearch

__all__ = ["SparsitySearch"]
