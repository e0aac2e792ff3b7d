"""The conditions on all supports of one size, and the implications between them.

The standing of a condition at a size is that of its worst support. A dependent support fails, and is no tie.
Lemma: at one size, no condition stands worse than one that it follows from, so here every implication passes ties on.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from certify.exact.decide import Rows
from certify.exact.errors import Rejected
from certify.kernel.conditions import LADDER, follows_from
from certify.kernel.proof import Fact, Finding, Standing

BY_COHERENCE = ("theorem14", "babel")
BY_NULL_SPACE = ("bp", "unique")
NAMES = (*BY_COHERENCE, *LADDER, "unique")


@dataclass(frozen=True)
class Known:
    """What a rule has proved of a condition at one size. `witness` is the failing support's own proof, if any."""

    name: str
    size: int
    standing: Standing
    witness: Any = None

    @property
    def finding(self) -> Finding:
        return KNOWN.proved(self)


KNOWN = Fact[Known]()


class Counterexample(Rejected):
    """A sweep has met these atoms, or signed atoms, for which its claim is not proved."""

    def __init__(self, message: str, atoms: Rows) -> None:
        super().__init__(message)
        self.atoms = atoms


def swept(name: str, size: int, ties: bool) -> Finding:
    """Every support of this size meets the condition or, with `ties`, at worst ties."""
    return Known(name, size, Standing(most=0 if ties else -1)).finding


def implies(name: str, size: int, weaker: str, smaller: int, count: int) -> bool:
    """Whether a condition that holds at one size makes another hold at a size no larger, among `count` atoms.

    Lemma: every condition but the DRC passes to smaller sizes. Those that compare inliers with outliers need an
    outlier for that, so they pass nothing down from the support of all the atoms.
    """
    if not follows_from(weaker, name) or smaller > size:
        return False
    if smaller == size:
        return True
    return (name, weaker) != ("drc", "drc") and (size < count or name in BY_COHERENCE or weaker in BY_NULL_SPACE)
