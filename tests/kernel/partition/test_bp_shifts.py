"""Vectors orthogonal to the subspace that are stated outright, and the descent that finds them."""

import numpy as np
import pytest
from flint import fmpq

import certify
from certify.exact import decide
from certify.exact.errors import Rejected
from certify.kernel.partition import bp_shifts
from certify.kernel.partition.proof import Partition
from certify.search.basis_pursuit import BasisPursuit
from tests.kernel.support import begin

# At the dual point (1, ±1, v), the outliers' products are 2 + v and v, so the best v is -1 and the ratio is 1.
ATOMS = [[1, 0, 0], [0, 1, 0], [2, 0, 1], [0, 0, 1]]
LINEAR = {"rule": "bp-shifts", "complement": [3], "linear": [["-1"], ["0"]], "bound": "1.001"}
SHIFTED = LINEAR | {"linear": [["0"], ["0"]], "points": [0, 1], "shifts": [["-1"], ["-1"]]}


def proof(listed=True):
    steps = [{"rule": "basis", "atoms": [0, 1]}, *[{"rule": "lemma2"}] * listed]
    return begin(Partition, ATOMS, {"inliers": [0, 1]}, *steps, normalize=False)


@pytest.mark.parametrize(("step", "listed"), [(LINEAR, False), (SHIFTED, True)])
def test_the_bound_is_the_one_stated(step, listed):
    (found,) = proof(listed).examine(step)
    assert (found.name, found.lower) == ("bp_ratio", None)
    assert found.upper.compare(fmpq(1001, 1000)) == 0


@pytest.mark.parametrize(
    ("step", "listed"),
    [
        (LINEAR | {"bound": "0.999"}, True),
        (LINEAR | {"linear": [["-1"], ["0.01"]]}, True),
        (LINEAR | {"linear": [["-1"]]}, True),
        (LINEAR | {"linear": [["sqrt(2)"], ["0"]]}, True),
        (LINEAR | {"complement": [0]}, True),
        (LINEAR | {"shifts": [["0"]]}, True),
        (LINEAR | {"points": [0]}, True),
        (LINEAR | {"linear": [["-1.5"], ["0"]]}, True),
        (SHIFTED, False),
        (SHIFTED | {"shifts": [["-1"], ["-1.5"]]}, True),
        (SHIFTED | {"linear": [["-1.5"], ["0"]], "points": [0], "shifts": [["0.5"]]}, True),
        (SHIFTED | {"bound": "0.999"}, True),
        (SHIFTED | {"points": [0], "shifts": [["-1"]]}, True),
        (SHIFTED | {"points": [0, 2]}, True),
        (SHIFTED | {"shifts": [["-1"], ["1"]]}, True),
    ],
)
def test_a_forgery_is_rejected(step, listed):
    with pytest.raises(Rejected):
        proof(listed).accept(step)


def test_a_matrix_has_a_row_for_each_listed_point():
    with pytest.raises(Rejected, match="a matrix of 2 rows of 1"):
        proof().accept(SHIFTED | {"shifts": [["-1"]] * 3})


def test_every_part_of_a_long_list_must_keep_the_bound(monkeypatch):
    monkeypatch.setattr(
        bp_shifts, "evaluate", lambda tier, formula, rows, _: decide.evaluate(tier, formula, rows, 2**30)
    )
    proof().accept(SHIFTED)
    with pytest.raises(Rejected, match="not proved to be below"):
        proof().accept(SHIFTED | {"shifts": [["-1"], ["0"]]})


@pytest.mark.parametrize("seed", range(12))
def test_the_descent_agrees_with_the_linear_programs(seed, monkeypatch):
    atoms = np.random.default_rng(seed).integers(-99, 100, (14, 40))
    exact = certify.check(atoms, range(4), only="bp,bp_ratio")
    monkeypatch.setattr(BasisPursuit, "costly", True)
    quick = certify.check(atoms, range(4))
    assert quick.bp == exact.bp
    assert "bp-duals" not in [step["rule"] for step in quick.proof.evidence]
    assert float(quick.bp_ratio.lower) <= float(exact.bp_ratio) * (1 + 1e-12)
    assert float(quick.bp_ratio.upper) >= float(exact.bp_ratio)
    assert certify.verify(quick.certificate()).valid
