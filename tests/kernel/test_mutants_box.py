"""The sweep of a box: its enclosures against values worked out by hand, its symmetries, and its records."""

from math import sqrt

import numpy as np
import pytest

from certify.exact.balls import Balls
from certify.exact.errors import Undecided
from certify.kernel.workers import each, using
from certify.logic import batch, box
from certify.logic.box import Box, Size, Sweep
from certify.logic.statement import Statement
from tests.kernel.test_mutants_statement import sketch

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
        *[(text, np.nan) for text in ("sqrt(x)", "sqrt(x + 2)", "x^0", "x^-1", "x^(1/2)")],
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


def test_box_splits_counts_and_ranks():
    check = Box("check", {"inliers": range(1, 4), "outliers": range(2), "rank": range(1, 2)}, 1)
    cluster = Box("cluster", {"classes": range(2, 4), "rank": range(1, 2)}, 1)
    assert list(check.splits(3)) == [(2, 1), (3, 0)] and list(cluster.splits(3)) == [(1, 2), (2, 1), (1, 1, 1)]
    assert list(Box("sparsity", {}, 1).splits(3)) == [(3,)]
    assert check.counts((2, 1), 5) == {"atoms": 3, "dimension": 5, "inliers": 2, "outliers": 1}
    line, plane = ((1, 0), (2, 0)), ((1, 0), (0, 1))
    assert [check.ranks_fit(x) for x in ((line, plane), (plane, line))] == [True, False]
    assert [cluster.ranks_fit(x) for x in ((line, line), (line, plane))] == [True, False]


def test_box_flaws():
    x, y, z, xy = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0)
    flaws = {
        ("sparsity", ((x, y, xy),)): None,
        ("sparsity", ((x, y, x),)): "two atoms are parallel",
        ("check", ((x,), (y, xy))): None,
        ("check", ((x,), (y, x))): "an outlier lies in the inliers' span",
        ("cluster", ((x, x),)): "there is one class",
        ("cluster", ((z, z), (x, y, xy), (x, x))): "a point lies in the span of another class",
        ("cluster", ((x, x), (x, y, xy))): "a point lies in the span of another class",
        ("cluster", ((z, z), (x, x, y))): "a point lies outside the span of the rest of its class",
    }
    assert {key: box.flaw(*key) for key in flaws} == flaws


def test_box_atoms_and_representatives():
    assert box._atoms(2, 1, True) == [(1, 0), (0, 1), (1, 1), (1, -1)]
    assert len(box._atoms(2, 2, True)) == 8 and len(box._atoms(2, 2, False)) == 12
    found = np.concatenate(list(box.representatives((2,), 1, 2, False)))
    assert found[:, :, 0].tolist() == [[1, 2], [2, 2]]
    assert [[1, 0], [1, -2]] in np.concatenate(list(box.representatives((2,), 2, 2, True))).tolist()


def test_box_keys_are_equal_only_for_the_same_gram_matrix():
    def same(first, second, groups=(3,), normalize=True):
        return len(set(box._gram_keys(np.array([first, second]), groups, normalize))) == 1

    a, b, c = [1, 0, 0], [1, 1, 0], [1, 2, 3]
    assert same([a, b, c], [c, a, b]) and same([a, b, c], [a, [-2, -2, 0], c]) and same([a, b, c], [a, b, [-1, -2, -3]])
    assert not same([a, b, c], [c, a, b], groups=(1, 2))
    assert not same([a, b, c], [a, [2, 2, 0], c], normalize=False)
    assert not same([b, [1, 0, 1], [0, 1, 1]], [b, [1, 0, 1], [0, 1, -1]])


def plane_sweep(judge, text=None, by_gram=True):
    sizes = {name: range(1, 2) for name in ("inliers", "outliers", "rank")}
    sizes |= {"atoms": range(2, 3), "dimension": range(2, 3)}
    reports = []
    statement = text and Statement(text)
    return Sweep(Box("check", sizes, 1), judge, statement, sketch(), by_gram, lambda *x: reports.append(x)), reports


def test_box_sweep_records_what_it_decided_and_what_it_could_not():
    """Two lines with entries up to 1 meet at 0, 90 or 45 degrees."""
    same, square, slant = ((((1, 0),), (atom,)) for atom in ((1, 0), (0, 1), (1, 1)))
    sweep, reports = plane_sweep({same: False, square: None, slant: True}.get)
    assert sweep.first(None) == slant
    assert (sweep.decided, sweep.undecided, sweep.size) == (1, [(Size(2, 2, 1), square)], (2, 2, 1))
    assert len(reports) == 3
    assert [plane_sweep(lambda _: True)[0].first(degenerate) for degenerate in (True, False)] == [same, square]
    for text, by_gram, degenerate, decided in (
        (None, True, None, 3),
        (None, False, None, 8),
        ("atoms > 2", True, None, 0),
        ("not omp", True, None, 7),
        ("not omp", True, True, 1),
    ):
        sweep, _ = plane_sweep(lambda _: False, text, by_gram)
        assert sweep.first(degenerate) is None and sweep.decided == decided


@pytest.mark.parametrize("order", [[0, 1], [0, 0, 2], [2, 1, 0], [0, 2, 2], [0, 1, 2, None]])
def test_workers_answer_each_part_once_and_in_order(order):
    def mapper(work, parts):
        results = list(map(work, parts))
        return [(4, 0) if k is None else results[k] for k in order]

    with using(mapper), pytest.raises(Undecided):
        list(each(abs, range(3)))
    assert list(each(abs, [-1, 2])) == [1, 2] and list(each(abs, [])) == []


def test_box_sweep_of_classes_keeps_to_its_ranks():
    sizes = {"atoms": range(2, 3), "dimension": range(2, 3), "classes": range(1, 2), "rank": range(2, 3)}
    sweep = Sweep(Box("cluster", sizes, 1), bool, Statement("atoms == 2"), sketch(), True, lambda *_: None)
    assert sweep.first(None) == (((1, 0), (0, 1)),)
