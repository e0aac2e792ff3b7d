"""A dictionary split into inliers Φ and outliers Ψ: what every rule about one partition works on."""

from functools import cached_property
from typing import Any

import numpy as np

from certify.exact.decide import Rows
from certify.exact.tiers import EXACT
from certify.kernel.cells import Cells, read_cells
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.points import Points
from certify.kernel.proof import Fact, Proof
from certify.kernel.subspace import Subspace

SUBSPACE = Fact[Subspace]()
DUAL_POINTS = Fact[Points]()  # all of them
LEADERS = Fact[Points]()  # one from each orbit, under symmetries that permute the inliers and the outliers
COUNT = Fact[int]()  # of the dual points, with both signs


class Split(Proof):
    """The question is {"inliers": [...]}; every other atom is an outlier."""

    def __init__(self, dictionary: Dictionary, question: Node) -> None:
        super().__init__(dictionary, question)
        question.keys("inliers")
        self.inliers = np.sort(question["inliers"].indices(dictionary.count))
        if len(self.inliers) == 0:
            question.reject("there are no inliers")
        self.outliers = self._outliers()
        self.complements: dict[bytes, Any] = {}  # kept by `complement_of`

    def _outliers(self) -> Rows:
        return np.delete(self.dictionary.atoms, self.inliers)

    @cached_property
    def rivals(self) -> Rows:
        """The outliers that are not orthogonal to S. The others add 0 to every maximum."""
        products = self.dictionary.products(EXACT, self.outliers, self.subspace().basis)
        return self.outliers[np.flatnonzero(products.astype(bool).any(1))]

    @property
    def has_basis(self) -> bool:
        return self.fact(SUBSPACE) is not None

    @property
    def dual_points(self) -> Points | None:
        """All the dual points, if they are known."""
        return self.fact(DUAL_POINTS)

    def subspace(self, step: Node | None = None) -> Subspace:
        """The span of the inliers. If no basis is fixed yet, the step that needs one is rejected."""
        return self.fact(SUBSPACE) or (step or Node(None, "evidence")).reject("the rule 'basis' must come first")

    def cells(self, step: Node, key: str, length: int | None = None) -> Cells:
        """Cells of inliers, named by a step."""
        return read_cells(step[key], self.dictionary.count, self.subspace(step).rank, self.inliers, length)
