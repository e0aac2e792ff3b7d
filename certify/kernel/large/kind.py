"""Tell a large dictionary from others, without loading its code."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

from certify.exact.linalg import Objects
from certify.kernel.dictionary import Dictionary

if TYPE_CHECKING:
    from certify.kernel.large.dictionary import Large


def is_large(d: Dictionary) -> TypeGuard[Large]:
    return hasattr(d, "parts")


def skeleton(d: Dictionary) -> Objects:
    """The image of each atom under one linear map that is injective on their span. So it has the same relations."""
    return d.skeleton if is_large(d) else d.matrix
