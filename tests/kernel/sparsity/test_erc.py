"""The rule `erc`: what the listed supports, the evaluated ones and the bound each add."""

from itertools import combinations

import numpy as np
import pytest

from certify.exact.errors import Rejected
from certify.kernel.sparsity import alike, erc
from certify.kernel.sparsity.conditions import Counterexample
from certify.kernel.sparsity.constants import MEASURED
from tests import oracle
from tests.kernel.sparsity.support import proof_of
from tests.kernel.support import CUBE, ends

# Atoms 0 and 1 are parallel. With atom 0 as their basis, `omp_ratio` is only known to be at most 3.
PARALLEL = [[1, 0], [-2, 0], [3, 4]]


def listed(atoms, basis=None):
    return {"atoms": atoms, "evidence": [] if basis is None else [{"rule": "basis", "atoms": basis}]}


def measured(atoms, bound, *supports, size=2):
    proof = proof_of(atoms, normalize=False)
    proof.accept({"rule": "erc", "size": size, "bound": bound, "supports": list(supports)})
    return proof.constant("erc", size)


@pytest.mark.parametrize(("bound", "expected"), [(None, (0, None)), ("0", (2, 3)), ("5/2", (0, 3)), ("4", (0, 4))])
def test_a_support_whose_ratio_is_only_bounded(bound, expected):
    """The other two supports have the ratios 2 and 1/2."""
    assert ends(measured(PARALLEL, bound, listed([1, 0], [0]))) == expected


def test_a_support_without_evidence_leaves_no_upper_bound():
    assert ends(measured(PARALLEL, "0", listed([0, 1]))) == (2, None)


def test_a_bound_above_every_ratio_is_all_that_is_proved():
    assert ends(measured(CUBE, "5")) == (0, 5)


def test_equal_ratios_give_one_exact_constant():
    found = measured(CUBE, "0", listed([0, 1], [0, 1]))
    assert ends(found) == (1, 1) and found.lower is found.upper


@pytest.mark.parametrize("bound", ["0", "1/100"])
@pytest.mark.parametrize("atoms", [[[4, 0], [0, 3], [-1, -1]], [[1, 0], [1, "1e-12"], [-1, "1e-12"]]])
def test_every_outlier_above_the_bound_is_evaluated(atoms, bound):
    """Doubles do not prove the supports of the second dictionary to be independent."""
    true = float(oracle.constant("erc", atoms, 2, normalize=False))
    assert ends(measured(atoms, bound)) == (true, true)


def test_only_the_outliers_that_reach_the_bound_are_evaluated():
    (proof := proof_of([[1, 0], [3, 1], [1, 5]], normalize=False)).accept(
        {"rule": "erc", "size": 1, "bound": "2", "supports": []}
    )
    ((_, evaluated),) = proof.fact(MEASURED).bound.witness
    assert evaluated.rows.tolist() == [[0, 1]]


def test_negative_coefficients_count_and_inliers_do_not():
    assert ends(measured([[1, 0], [-1, 3]], "0", size=1)) == (1, 1)
    assert ends(measured([[2, 0], [-1, 3]], "0", size=1)) == (0.5, 0.5)


def test_a_rejection_names_every_dependent_support_up_to_a_limit(monkeypatch):
    atoms = [[1, 0], [2, 0], [3, 0], [0, 1]]
    monkeypatch.setattr(alike, "MOST_KINDS", 1)  # dependent supports do not count towards that
    with pytest.raises(Counterexample) as caught:
        measured(atoms, "9")
    assert np.array_equal(caught.value.atoms, list(combinations(range(3), 2)))
    for most, why in ((3, "is dependent"), (2, "too many")):
        monkeypatch.setattr(erc, "MOST_DEPENDENT", most)
        with pytest.raises(Rejected, match=why):
            measured(atoms, "9")


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"size": 0}, "from 1 to 3"),
        ({"size": 4}, "from 1 to 3"),
        ({"supports": [listed([0])]}, "expected 2 atoms"),
        ({"supports": [listed([0, 1, 2])]}, "expected 2 atoms"),
        ({"supports": [listed([0, 1]) | {"stray": 0}]}, "unknown key"),
        ({"stray": 0}, "unknown key"),
    ],
)
def test_a_malformed_step(change, why):
    with pytest.raises(Rejected, match=why):
        proof_of(CUBE).accept({"rule": "erc", "size": 2, "bound": None, "supports": []} | change)
