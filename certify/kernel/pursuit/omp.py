"""Orthogonal matching pursuit, replayed along every tie. The arguments are in proofs/soundness/pursuit.md."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field

import numpy as np

from certify.exact import linalg
from certify.exact.clock import tick
from certify.exact.decide import Formula, Rows, worth_floats
from certify.exact.tiers import ARBS, EXACT, FLOATS, Arbs, Array, Tier
from certify.kernel.node import Node
from certify.kernel.pursuit.target import Target

Order = tuple[int, ...]  # the atoms selected so far
MOST_STATES = 5000  # beyond those of one branch


def leaders(sizes: Formula, rows: Rows, size: int, vanishes: Callable[[], bool]) -> Order:
    """The rows at which a formula that is never negative is largest; none if it is 0 throughout.

    Lemma: a row that is proved below the maximum is no leader, so each tier leaves fewer rows for the next.
    `vanishes` is a quicker proof that all are 0, tried if the first tier cannot tell.
    """

    def narrow(t: Tier, rows: Rows) -> tuple[Rows, int]:
        x = sizes(t, rows)
        top = t.maximum(x[None])
        return rows[t.signs(top - x) != 1], int(t.signs(top)[0])

    quick = [FLOATS] if worth_floats(len(rows), size) else []
    for k, tier in enumerate([*quick, ARBS, Arbs(768), EXACT]):
        rows, side = tier.run(narrow, rows)
        if side == 0 or (k == 0 and side != 1 and vanishes()):
            return ()
        if side == 1 and len(rows) == 1:
            break
    return tuple(rows.tolist())


class Greedy:
    """The steps of OMP on one signal. It stops when the residual is orthogonal to every atom."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.known: dict[Order, Order] = {}

    def correlations(self, order: Order) -> Formula:
        """φ_j·r, where r is the residual after these atoms."""
        target, fitted = self.target, self.target.projection(np.array(order, np.intp))
        return lambda t, rows: (target.products(t, rows) - fitted.products(t, rows)) * target.dictionary.scales(t)[rows]

    def choices(self, order: Order) -> Order:
        """The atoms that OMP may select next, if it has selected these. Lemma: each is independent of them."""
        if order not in self.known:
            tick()
            d, correlations = self.target.dictionary, self.correlations(order)
            rest = np.setdiff1d(self.target.atoms, order, assume_unique=True)

            def sizes(t: Tier, rows: Rows) -> Array:
                return t.abs(correlations(t, rows))

            def vanishes() -> bool:
                return self.target.spanned_by(np.array(order, np.intp))

            going = len(rest) and len(order) < d.dimension
            self.known[order] = leaders(sizes, rest, d.dimension + len(order), vanishes) if going else ()
        return self.known[order]


@dataclass(eq=False)
class State:
    """A span that OMP can reach: one `order` that reaches it, and the state that follows each choice."""

    order: Order
    following: dict[int, State] = field(default_factory=dict)


class Branches:
    """Every run of OMP. Lemma: the residual, and so all that follows, depends only on the span of the selection."""

    def __init__(self, greedy: Greedy, node: Node) -> None:
        d = greedy.target.dictionary
        self.states, layer = [State(())], 0
        while current := self.states[layer:]:
            layer = len(self.states)
            reached: dict[Hashable, State] = {}  # by set of atoms, and by span
            for state in current:
                for atom in (choices := greedy.choices(state.order)):
                    tick()
                    order = (*state.order, atom)
                    if (chosen := frozenset(order)) not in reached:
                        alone = len(current) == len(choices) == 1
                        span = () if alone else tuple(linalg.echelon(greedy.target.table[list(order)])[0].flat)
                        if span not in reached:
                            reached[span] = State(order)
                            self.states.append(reached[span])
                        reached[chosen] = reached[span]
                    state.following[atom] = reached[chosen]
                if len(self.states) > MOST_STATES + d.dimension:
                    node.reject(f"the ties lead to more than {MOST_STATES:,} different residuals")
        self.selected = sorted({atom for state in self.states for atom in state.following})
        self.count = self.avoiding(())
        always: dict[State, set[int]] = {}
        for state in reversed(self.states):
            onward = [always[after] | {atom} for atom, after in state.following.items()]
            always[state] = set.intersection(*onward) if onward else set()
        self.always = sorted(always[self.states[0]])  # selected in every branch

    def avoiding(self, atoms: Collection[int]) -> int:
        """The number of branches that select none of these atoms."""
        counts: dict[State, int] = {}
        for state in reversed(self.states):
            onward = (counts[after] for atom, after in state.following.items() if atom not in atoms)
            counts[state] = sum(onward) if state.following else 1
        return counts[self.states[0]]
