"""The members of a complex dictionary's tolerance, built from its JSON alone. Nothing here comes from `certify`."""

from fractions import Fraction

import numpy as np

from tests import oracle
from tests.campaign import complex_truth
from tests.campaign.members import INSIDE, Pushed, within


def _pairs(matrix):
    return [[[str(Fraction(x.real)), str(Fraction(x.imag))] for x in row] for row in matrix.tolist()]


def _gram(pairs):
    """Exactly. List j holds a_kᴴa_j for each k."""
    x, y = np.moveaxis(np.array([[list(map(Fraction, pair)) for pair in row] for row in pairs], object), -1, 0)
    return np.stack([x @ x.T + y @ y.T, y @ x.T - x @ y.T], -1)


class ComplexMembers(Pushed):
    """A push has an entry from −1 to 1 for each real part and each imaginary part."""

    def __init__(self, certificate):
        self.dictionary, self.question = certificate["dictionary"], certificate["question"]
        self.gram = "gram" in self.dictionary
        self.data, entries = self.dictionary["gram" if self.gram else "atoms"], certificate["tolerance"]["entries"]
        self.tolerances = entries if isinstance(entries, list) else [entries] * len(self.data)
        self.widths = np.array([[float(oracle.number(x))] for x in self.tolerances])
        self.exact = complex_truth.atoms_of(oracle, self.dictionary)
        self.centre = np.array(self.exact, complex)
        self.shape = (*self.centre.shape, 2)

    def near(self, pushes):
        """The atoms for each push, in doubles, and no signals. For a Gram matrix they may lie outside the box."""
        way = INSIDE * self.widths * (pushes @ [1, 1j])
        return self.centre + (way / np.linalg.norm(self.centre, axis=1).max() if self.gram else way), None

    def exactly(self, push):
        """The `dictionary` of a member in the direction of this push, or None."""
        way = self.near(push)[0] - self.centre
        for step in 0.8 ** np.arange(12 if self.gram else 1):
            atoms = _pairs(self.centre + step * way)
            atoms = [a if self.gram or w else d for a, d, [w] in zip(atoms, self.data, self.widths, strict=True)]
            if self._is_member(atoms):
                return {"dictionary": {"atoms": atoms, "normalize": self.dictionary["normalize"], "complex": True}}
        return None

    def _is_member(self, atoms):
        rows = zip(_gram(atoms) if self.gram else atoms, self.data, self.tolerances, strict=True)
        moved, inliers = complex_truth.numbers(oracle, atoms), self.question.get("inliers", ())
        ranks = {complex_truth.rank(oracle, [vs[j] for j in inliers]) for vs in (moved, self.exact)}
        return len(ranks) == 1 and all(within(np.ravel(a).tolist(), np.ravel(b).tolist(), e) for a, b, e in rows)
