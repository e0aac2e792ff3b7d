"""The question `pursue` with λ or a number of steps: the Lasso, and OMP that stops early."""

from __future__ import annotations

from typing import ClassVar, Self

import numpy as np

from certify.exact.decide import Rows
from certify.exact.field import Number
from certify.exact.tiers import Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.noise.signal import Lassos, level_texts, read_level
from certify.kernel.proof import Rules, Standing
from certify.kernel.pursuit.omp import Greedy, Order
from certify.kernel.pursuit.proof import Pursuit, signal_texts
from certify.kernel.pursuit.target import Target, signs_at
from certify.kernel.zeros import WithZeros

MOST_STEPS = 10**9


class Stopped(Greedy):
    """OMP that also stops once no |φ_j·r| exceeds `level`, or after `steps` selections.

    Lemma: both depend only on the span of the selection, which is independent. So branches still merge by their span.
    """

    def __init__(self, target: Target, level: Number | None, steps: int | None) -> None:
        super().__init__(target)
        self.level, self.steps, self._unstopped = level, steps, Greedy(target)

    def _exceeds(self, order: Order, atom: int) -> bool:
        def excess(t: Tier, rows: Rows) -> Array:
            return t.abs(self.correlations(order)(t, rows)) - t.lift(np.array([self.level], object))

        size = self.target.dictionary.dimension * (1 + len(order))
        return self.level is None or bool(signs_at(excess, np.array([atom]), size)[0] > 0)

    def choices(self, order: Order) -> Order:
        if order not in self.known:
            found = self._unstopped.choices(order) if self.steps is None or len(order) < self.steps else ()
            self.known[order] = found if found and self._exceeds(order, found[0]) else ()
        return self.known[order]


class NoisyPursuit(Lassos, Pursuit):
    """The question also has "lambda", which may be null, or "steps", or both. `omp` is about OMP so stopped."""

    parts = ("signal", "inliers", "lambda", "steps")
    rules: ClassVar[Rules] = Pursuit.rules | Lassos.rules

    def __init__(self, dictionary: Dictionary, question: Node) -> None:
        super().__init__(dictionary, question)
        self.level = read_level(question, dictionary.entries)
        self.steps = question["steps"].integer(1, MOST_STEPS) if "steps" in question else None
        self.greedy = Stopped(self.target, self.level, self.steps)
        split = "inliers" in question
        self.value_names = (*Pursuit.value_names, *(["lambda_safe"] if split else []), "lambda_trivial")
        self.unstated_names = ("lambda_safe",)
        if self.level is not None:
            self.verdict_names = (*(["lasso"] if split else []), *self.verdict_names, "lasso_unique")

    @classmethod
    def read(cls, dictionary: Node, question: Node) -> Self:
        """The field is that of the atoms, the signal and λ together."""
        extra = (*(node.text() for node in signal_texts(question).items()), *level_texts(question))
        return cls(WithZeros.from_json(dictionary, extra), question)

    def standing(self, name: str) -> Standing:
        return self.lasso_standing() if name == "lasso" else super().standing(name)

    def facts(self) -> JSON:
        return super().facts() | self.lasso_facts()
