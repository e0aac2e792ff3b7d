"""The rule `ric`: its allowance for rounding, and the supports that it evaluates."""

from itertools import combinations

import numpy as np
import pytest
from flint import fmpq

from certify.exact.balls import EPS, GROW, TINY
from certify.exact.errors import Rejected
from certify.exact.tiers import FLOATS
from certify.kernel.sparsity import ric
from certify.kernel.sparsity.constants import MEASURED
from tests.kernel.sparsity.support import in_doubles, proof_of
from tests.kernel.support import SIX, dictionary

STEP = {"rule": "ric", "side": "ric_upper", "support": [0], "bound": "1"}


@pytest.mark.parametrize(
    ("atoms", "side", "bound"),
    [([[1, 0], [3, 4], [1, 2]], 1, 0), ([["1e-60", 0], [0, "1e-60"], ["1e-60", "1e-60"]], -1, 1)],
    ids=["rounding", "underflow"],
)
@pytest.mark.parametrize("size", [1, 3])
def test_the_diagonal_is_lowered_as_the_lemma_asks(atoms, side, bound, size):
    """The first entry of A is 0, or nearly, so all the digits of the shift show there."""
    d = dictionary(atoms, normalize=False)
    a = FLOATS.lift(np.array([fmpq(bound + side)])) * np.eye(3, dtype=int) - d.gram(FLOATS, d.atoms, d.atoms) * side
    shift = (size * a.rad.max() + 2 * size * 8 * (size + 2) * EPS * abs(a.mid).max()) * GROW + TINY
    assert ric.Definite(d, size, side, fmpq(bound)).matrix[0, 0] == pytest.approx(-shift, rel=1e-9, abs=0)


@pytest.mark.parametrize(("name", "side"), [("ric_lower", -1), ("ric_upper", 1)])
@pytest.mark.parametrize("size", [1, 2])
def test_any_support_leads_to_the_constant(name, side, size):
    atoms, supports = np.array(SIX[:4]) * fmpq(1, 5), list(combinations(range(4), size))
    gram = (atoms @ atoms.T).astype(float)
    stretches = [np.linalg.eigvalsh(side * gram[np.ix_(s, s)])[-1] - side for s in supports]
    for support, own in zip(supports, stretches, strict=True):
        for bound, expected in (("1/1000", (max(stretches),) * 2), (None, (max(own, 0), None))):
            proof = proof_of(atoms, normalize=False)
            proof.accept({"rule": "ric", "side": name, "support": list(support), "bound": bound})
            assert in_doubles(proof.fact(MEASURED).bound) == pytest.approx(expected)


def test_no_support_is_lost_where_one_prefix_fills_a_part(monkeypatch):
    monkeypatch.setattr(ric, "PART", 1)
    monkeypatch.setattr(ric, "BATCH", 1)
    work = ric.Definite(dictionary(SIX), 4, 1, fmpq(0))
    left = [tuple(row) for part in work.parts() for row in work(part).tolist()]
    assert sorted(left) == list(combinations(range(6), 4))


def test_supports_with_the_same_eigenvalues_are_evaluated_once():
    """Each pair of these has its own products as written, and all pairs are orthogonal."""
    (proof := proof_of(np.diag(range(1, 8)))).accept(STEP | {"support": [0, 1], "bound": "0"})
    assert len(proof.fact(MEASURED).bound.witness) == 1


@pytest.mark.parametrize(("change", "why"), [({"support": []}, "needs a support"), ({"stray": 0}, "unknown key")])
def test_a_malformed_step(change, why):
    with pytest.raises(Rejected, match=why):
        proof_of(SIX).accept(STEP | change)


def test_only_a_bound_limits_the_number_of_atoms(monkeypatch):
    monkeypatch.setattr(ric, "MOST_ATOMS", 5)
    assert proof_of(SIX[:5]).examine(STEP) and proof_of(SIX).examine(STEP | {"bound": None})
    with pytest.raises(Rejected, match="up to 5 atoms"):
        proof_of(SIX).accept(STEP)
