"""The signal of a member, and its projection onto some of that member's atoms. All of it is worked out in tier 1."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certify.exact.balls import Balls
from certify.exact.decide import Rows
from certify.exact.tiers import FLOATS
from certify.kernel.tolerance.members import Members


class Group(NamedTuple):
    """Atoms that have this rank in every member."""

    atoms: Rows
    rank: int


def above_zero(x: Balls) -> bool:
    return bool((FLOATS.signs(x) == 1).all())


@dataclass(frozen=True, eq=False)
class Signals:
    """The centre's signal ξ has these `products` with the atoms, and each member's lies within `error` of it.

    `atoms` may represent it. Unless `home` is None, each member's signal lies in the span of those of its atoms.
    """

    members: Members
    atoms: Rows
    groups: Sequence[Group]
    products: Balls
    square: Balls  # ‖ξ‖²
    error: Balls
    home: Rows | None

    @staticmethod
    def of_atom(members: Members, atom: int, atoms: Rows, groups: Sequence[Group]) -> Signals:
        d, home = members.centre, np.array([atom])
        products = FLOATS.run(d.gram, home, d.atoms)[0]
        return Signals(members, atoms, groups, products, products[home], members.float_errors[home], home)

    def spanned(self, chosen: Rows) -> NDArray[np.bool_]:
        """Mark the atoms that lie in the span of the chosen ones, in each member in which those are independent.

        Lemma E8: as many independent atoms as the rank of a group, or as the dimension, span all of it.
        """
        own = np.zeros(self.members.centre.count, bool)
        own[chosen] = True
        marks = own | (len(chosen) == self.members.dimension)
        for group in self.groups:
            if len(chosen) >= group.rank and own[group.atoms].sum() == group.rank:
                marks[group.atoms] = True
        return marks

    def lie_in(self, chosen: Rows) -> bool:
        """Whether the signal lies in the span of the chosen atoms, in each member in which those are independent."""
        if self.home is None:
            return len(chosen) == self.members.dimension
        both = np.union1d(chosen, self.home)
        if self.spanned(chosen)[self.home].all():
            return True
        return self.members.fixed(both) and self.members.centre.rank(both) == self.members.centre.rank(chosen)


class Projection:
    """The centre's ξ = Φx + r on at least one chosen atom, with r orthogonal to them. It must be made in tier 1.

    Lemma E9: let m² be the sum of the sizes of the entries of the inverse Gram matrix, so that ‖y‖₁ ≤ m‖Φy‖ for all y.
    If εm < 1, the atoms are independent in every member, and its residual lies within `drift` of r.
    """

    def __init__(self, signals: Signals, chosen: Rows) -> None:
        t, members = FLOATS, signals.members
        rows, own = members.centre.gram(t, chosen, members.centre.atoms), signals.products[chosen]
        solved = t.solve(rows[:, chosen], t.join([own[:, None], t.lift(np.eye(len(chosen), dtype=int))], axis=1))
        self.x, self.inverse = solved[:, 0], solved[:, 1:]
        self.m = abs(self.inverse).sum(-1)[None].sum(-1).sqrt()
        self.error = members.float_errors[chosen][None].maximum()
        self.room = 1 - self.error * self.m
        self.independent = above_zero(self.room)
        self.correlations = signals.products - (self.x[None] @ rows)[0]
        self.residual = (signals.square - (self.x * own)[None].sum(-1)).sqrt()
        self.miss = signals.error + self.error * abs(self.x)[None].sum(-1)  # bounds ‖ξ′ − Φ′x − r‖
        self.drift = self.miss + self.error * self.m * self.residual

    def reaches(self) -> Balls:
        """Lemma E10: in an `independent` member, |y_k| ≤ ‖Φ′y‖·√(entry (k, k) of the inverse)/(1 − εm) for all y."""
        k = np.arange(self.x.shape[0])
        reaches: Balls = self.inverse[k, k].sqrt() / self.room
        return reaches

    def least_sizes(self) -> Balls:
        """Where the atoms span the centre's signal and the member's, and this is positive, x_k keeps its sign and at
        least this size."""
        sizes: Balls = abs(self.x) - self.reaches() * self.miss
        return sizes
