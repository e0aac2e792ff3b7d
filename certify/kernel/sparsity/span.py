"""The span of all the atoms, in coordinates that make the atoms nearly a tight frame."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from flint import fmpq

from certify.exact.balls import Balls, Doubles
from certify.exact.decide import Rows
from certify.exact.tiers import FLOATS
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.proof import Fact, Finding, Proof, Rules
from certify.kernel.sparsity.conditions import Counterexample
from certify.kernel.sparsity.shares import MOST_OPEN, Shares, Tree
from certify.kernel.subspace import Subspace
from certify.kernel.workers import each


def as_balls(x: Doubles) -> Balls:
    """Doubles that stand for themselves."""
    return Balls.rounded(x, 0)


class Span(Subspace):
    """Lemma: for any matrix C, the columns of XC are orthogonal to every null vector. So C is only a guess.

    Each sweep over the patterns is kept, so that a search can see what it leaves open before it offers a step.
    """

    def __init__(self, dictionary: Dictionary, basis: Node) -> None:
        super().__init__(dictionary, dictionary.atoms, basis)
        self._open: dict[tuple[int, fmpq], Rows] = {}

    @cached_property
    def whitening(self) -> Doubles:
        """A matrix C for which the columns of XC are nearly orthonormal."""
        x = self.coordinates(FLOATS).mid
        if not np.abs(x).max() < 2.0**40:
            return np.zeros((self.rank, self.rank))
        return np.linalg.inv(np.linalg.qr(x, mode="r"))  # X holds the identity, so this is regular

    def images(self, c: Doubles) -> Balls:
        """XC. Row j is the image of φ_j under one linear map."""
        images: Balls = FLOATS.run(lambda t: self.coordinates(t) @ as_balls(c))
        return images

    @cached_property
    def shares(self) -> Shares:
        return Shares(self.images(self.whitening))

    def open_patterns(self, size: int, bound: fmpq, spare: float = 0) -> Rows:
        """Every pattern, up to its sign, whose share is not shown to be below the bound.

        With `spare` there are more, so that a list of them also satisfies a machine that rounds differently.
        """
        if (size, bound) not in self._open:
            tree, found, total = Tree(self.shares, size, float(bound), abs(spare)), [np.zeros((0, size), np.intp)], 0
            for patterns in filter(len, each(tree, tree.parts())):
                found.append(patterns)
                if (total := total + len(patterns)) > MOST_OPEN:
                    raise Counterexample(f"over {MOST_OPEN} sign patterns need a cell", np.vstack(found))
            self._open[size, bound] = np.vstack(found)
        return self._open[size, bound]


SPAN = Fact[Span]()


def span_of(proof: Proof, step: Node) -> Span:
    return proof.fact(SPAN) or step.reject("the rule `span` must come first")


def span(proof: Proof, step: Node) -> list[Finding]:
    """Rule S9 `span`: independent atoms that span all the atoms."""
    step.keys("rule", "basis")
    if proof.fact(SPAN):
        step.reject("the basis is already fixed")
    return [SPAN.proved(Span(proof.dictionary, step["basis"]))]


RULES: Rules = {"span": span}
