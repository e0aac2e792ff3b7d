"""Which questions are answered for complex atoms."""

from __future__ import annotations

from certify.kernel.complex.partition import ComplexPartition
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Proof


def complex_class(kind: type[Proof], certificate: Node) -> type[Proof]:
    """The proof that takes the place of this one."""
    for section in ("rounding", "radius"):
        if section in certificate:
            certificate[section].reject("this section is only for real atoms")
    if kind is Partition:
        return ComplexPartition
    if kind.command != "sparsity":
        certificate["dictionary"].reject("this question is not answered for complex atoms")
    from certify.kernel.complex.sparsity import ComplexSparsity

    return ComplexSparsity
