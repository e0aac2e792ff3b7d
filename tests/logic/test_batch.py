"""Enclosures of many dictionaries at once, against values worked out by hand."""

from math import sqrt

import numpy as np
import pytest

from certify.exact.balls import Balls
from certify.logic import batch
from certify.logic.statement import Statement
from tests.kernel.support import sketch

SKEW = [[1, 0, 0, 0], [3, 4, 0, 0], [-2, 1, 2, 0], [0, 0, 0, 1]]
COUNTS = {"atoms": 4, "dimension": 4, "inliers": 2, "outliers": 2}


def test_batch_values():
    """The dual points are (1, 1/2) and (1, −2), and the first outlier's shadow is (−2, 1)/3."""
    values, independent = batch._values(np.array([SKEW, [SKEW[0]] * 4, [*SKEW[:3], SKEW[2]]]), 2, True)
    expected = [1 / sqrt(5), 2 / 3, sqrt(5) / 3, 4 / 3 / sqrt(5), 4 / 3, 0]
    assert [x.mid[0] for x in values.values()] == pytest.approx(expected)
    assert independent.tolist() == [True, False, True] and np.isnan(values["bp_ratio"].mid[2])
    assert batch._values(np.array([SKEW]), 2, False)[0]["coherence"].mid[0] == 3


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x*x*3 + x + 1", 11),
        ("x^3 - 1/x", -7.5),
        ("x^1 + x^8", 254),
        ("sqrt(abs(x)*8)", 4),
        *[(text, np.nan) for text in ("sqrt(x)", "sqrt(x + 2)", "x^0", "x^-1", "x^(1/2)", "x + y")],
    ],
)
def test_batch_encloses_a_formula_or_says_nothing(text, value):
    with np.errstate(all="ignore"):
        found = batch._enclosure(Statement(f"{text} < 0").tree.operands[0], {"x": Balls.of(np.array([-2]))})
    assert found.mid[0] == pytest.approx(value, nan_ok=True)


@pytest.mark.parametrize(
    ("atoms", "inliers", "true"),
    [
        (SKEW, 2, "not theorem14 and not prc and not drc and not omp and bp and rank == 2 and dual_points == 4"),
        (SKEW, 2, "0.44 < inradius and inradius < 0.45 and omp_ratio > 1.3"),
        (SKEW, 2, "0.89 < rank*inradius < 0.9"),
        ([[1, 0, 0], [0, 1, 0], [1, 0, 3]], 2, "theorem14 and prc and drc and omp and bp"),
        ([[1, 0, 0], [0, 1, 0], [2, 0, 5], [2, 0, 5]], 2, "not theorem14 and prc and bp"),
        ([[1, 0, 0], [0, 1, 0], [2, 0, 5]], 2, "not theorem14"),
        ([[1, 0, 0], [0, 1, 0], [4, 0, 3]], 2, "not prc and drc and omp"),
    ],
)
def test_batch_refutes_the_negation_of_each_truth(atoms, inliers, true):
    counts = {"atoms": len(atoms), "dimension": len(atoms[0]), "inliers": inliers, "outliers": len(atoms) - inliers}
    for text, false in ((true, False), (f"not ({true})", True)):
        assert batch.refuted(Statement(text), sketch(), np.array([atoms]), counts).tolist() == [false]


def test_batch_refutes_nothing_that_it_cannot_enclose(monkeypatch):
    def refuted(text, atoms, **counts):
        return batch.refuted(Statement(text), sketch(), np.array([atoms]), COUNTS | counts)[0]

    tied, meeting = [[1, 0], [2, 0]], [[1, 0, 0], [0, 1, 0], [1, 1, 1], [1, 1, -1]]
    for text in ("tie(omp)", "not tie(omp)", "omp_ratio == 1", "omp_ratio != 1"):
        assert not refuted(text, tied, inliers=1)
    assert not refuted("bp", meeting) and not refuted("not bp", meeting)
    assert not refuted("rank == 1", [SKEW[0]] * 4) and not refuted("rank == 1", SKEW, inliers=4, outliers=0)
    for most in (1, 2):
        monkeypatch.setattr(batch, "MOST_INLIERS", most)
        assert refuted("omp", SKEW, outliers=1) == (most == 2)
