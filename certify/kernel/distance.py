"""How far the dictionary that is answered lies from the numbers as read. See proofs/soundness/distance.md."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from flint import arb

from certify.exact.decide import Rows, evaluate
from certify.exact.errors import InputError
from certify.exact.field import sign
from certify.exact.tiers import Arbs, Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.large.kind import is_large
from certify.kernel.node import JSON, Node

TIER = Arbs(384)


class Reading(Dictionary):
    """Numbers as read. Rounding can leave a table of inner products just short of being a Gram matrix.

    That is not checked here, so no `Proof` takes one.
    """

    provable = False

    def _gram_rank(self) -> int:
        if self.matrix.shape != (self.count, self.count) or min(map(sign, self.matrix.diagonal())) <= 0:
            raise InputError("a Gram matrix is square, with a positive diagonal, but this one is not. Drop --gram.")
        return self.count


def gap(answered: Dictionary, read: Dictionary) -> arb:
    """A ball that reaches max ‖φ_j − φ′_j‖ or, if a Gram matrix is answered, of max |φ_i·φ_j − φ′_i·φ′_j|."""
    if is_large(answered) and is_large(read):
        from certify.kernel.large.gaps import distances

        if (bound := TIER.run(Arbs.maximum, distances(answered, read))).is_finite():
            return bound

    def gaps(t: Tier, rows: Rows) -> Array:
        if answered.is_gram:
            return t.maximum(t.abs(answered.gram(t, rows, read.atoms) - read.gram(t, rows, read.atoms)))
        a, b = (t.lift(d.matrix[rows]) * d.scales(t)[rows, None] for d in (answered, read))
        return t.sqrt(((a - b) * (a - b)).sum(-1))

    parts = evaluate(TIER, gaps, read.atoms, answered.matrix.shape[1])
    return TIER.run(Arbs.maximum, np.concatenate(list(parts)))


@dataclass(frozen=True)
class Distance:
    """The claim that a dictionary lies within `bound` of `read`."""

    method: str  # "rank" if atoms were moved, "recognize" if their inner products were
    read: Dictionary
    bound: str

    def to_json(self) -> JSON:
        return {"method": self.method, "distance": self.bound, "read": self.read.to_json()}

    @staticmethod
    def from_json(node: Node) -> Distance:
        node.keys("method", "distance", "read")
        numbers = Reading.from_json(node["read"])
        return Distance(node["method"].choice("rank", "recognize"), numbers, node["distance"].text())

    def confirm(self, answered: Dictionary) -> None:
        """Raise Rejected unless the claim is proved. Lemma: a number is at most any bound on its enclosure."""
        read, node = self.read, Node(self.bound, "rounding.distance")
        if (answered.count, answered.normalize) != (read.count, read.normalize):
            node.reject("the two dictionaries differ in their number of atoms, or in being normalised")
        if answered.is_gram != (self.method == "recognize") or read.is_gram > answered.is_gram:
            node.reject("'rank' compares coordinates, and 'recognize' gives a Gram matrix")
        if answered.dimension > read.dimension or (answered.dimension < read.dimension and not answered.is_gram):
            node.reject(f"the dictionary has {answered.dimension} dimensions, the numbers as read {read.dimension}")
        if not TIER.run(lambda _: gap(answered, read) <= arb(node.rational())):
            node.reject("the dictionary is not proved to lie this close to the numbers as read")
