"""Tell a proof about the members of a tolerance from others, without loading its code."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

from certify.kernel.proof import Proof

if TYPE_CHECKING:
    from certify.kernel.tolerance.proof import Tolerant


def is_tolerant(proof: Proof) -> TypeGuard[Tolerant]:
    return hasattr(proof, "of_centre")
