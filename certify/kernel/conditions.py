"""What each condition compares, and which conditions imply which. Every other module reads these tables."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeVar

from flint import fmpq

T = TypeVar("T")


class Condition(NamedTuple):
    """The strict inequality `left < right`. The right side is a value, a number, or a formula in the inliers' count."""

    left: str
    right: str | fmpq | Callable[[int], fmpq]

    @property
    def values(self) -> tuple[str, ...]:
        """The names of the values that are compared."""
        return (self.left, self.right) if isinstance(self.right, str) else (self.left,)

    def sides(self, value: Callable[[str], T], number: Callable[[fmpq], T], inliers: int) -> tuple[T, T]:
        """Both sides, in whatever arithmetic `value` and `number` provide."""
        right = self.right(inliers) if callable(self.right) else self.right
        return value(self.left), value(right) if isinstance(right, str) else number(right)


class Implication(NamedTuple):
    """If `strong` holds, so does `weak`. With `ties`, a partition that ties in `strong` at worst ties in `weak`."""

    strong: str
    weak: str
    source: str
    ties: bool = False


CONDITIONS = {
    "theorem14": Condition("coherence", lambda inliers: fmpq(1, 2 * inliers - 1)),
    "prc": Condition("subspace_coherence", "inradius"),
    "drc": Condition("dual_coherence", "inradius"),
    "omp": Condition("omp_ratio", fmpq(1)),
    "bp": Condition("bp_ratio", fmpq(1)),
    "theorem15": Condition("dual_coherence", "inradius"),
    "dual_directions": Condition("direction_coherence", "inradius"),
}
IMPLICATIONS = (  # where either of two would do, a hunt cites the earlier
    Implication("prc", "bp", "Theorem 4", ties=True),
    Implication("prc", "omp", "Theorem 4", ties=True),
    Implication("drc", "bp", "Theorem 5", ties=True),
    Implication("drc", "omp", "Theorem 5", ties=True),
    Implication("theorem14", "prc", "Theorem 14"),
    Implication("theorem14", "drc", "Theorem 14"),
    Implication("prc", "drc", "the dual points lie in the subspace", ties=True),
    Implication("omp", "bp", "Theorem 8", ties=True),
    Implication("theorem14", "babel", "the Babel function is at most M times the coherence"),
    Implication("babel", "omp", "Tropp's exact recovery condition"),
    Implication("bp", "unique", "the null space property"),
    Implication("theorem15", "ssc_bp", "Theorem 15"),
    Implication("theorem15", "ssc_omp", "Theorem 15"),
    Implication("dual_directions", "ssc_bp", "condition (24)"),
)
# Lemma: for unit atoms each of these is a cosine, or the radius of a ball within the unit ball.
AT_MOST_ONE = ("inradius", "coherence", "subspace_coherence", "dual_coherence", "direction_coherence")
LADDER = ("prc", "drc", "omp", "bp")  # the conditions on any partition, in the order in which they are shown


@cache
def follows_from(weak: str, strong: str, ties: bool = False) -> bool:
    """Whether a chain of implications leads from `strong` to `weak`. With `ties`, every link must pass ties on."""
    links = [link for link in IMPLICATIONS if link.strong == strong and (link.ties or not ties)]
    return weak == strong or any(follows_from(weak, link.weak, ties) for link in links)
