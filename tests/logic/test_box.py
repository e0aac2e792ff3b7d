"""The trusted part of a hunt: the coverage of a box, refutation by enclosures, and answers by theorem."""

from fractions import Fraction
from itertools import combinations_with_replacement, pairwise, permutations, product

import numpy as np
import pytest

import certify
from certify.logic import box
from certify.logic.batch import refuted
from certify.logic.box import Box, BoxSearch, Size, flaw
from certify.logic.laws import refuting
from certify.logic.statement import Statement
from certify.questions.hunt.conjecture import Conjecture
from tests.kernel.support import sketch


def conjecture(text, normalize=True, question="check", level=None):
    return Conjecture(question, Statement(text), None, True, level, normalize)


def canonical(example, normalize):
    """The least exact Gram matrix over all signs and all orders within groups."""
    atoms = [atom for group in example for atom in group]
    g = (np.array(atoms) @ np.array(atoms).T).tolist()
    squares = {
        (i, j): Fraction(g[i][j] * abs(g[i][j]), g[i][i] * g[j][j] if normalize else 1)
        for i, j in combinations_with_replacement(range(len(g)), 2)
    }
    ends = np.cumsum([0, *map(len, example)]).tolist()
    orders = [sum(parts, ()) for parts in product(*(permutations(range(a, b)) for a, b in pairwise(ends)))]
    return min(
        tuple(s[i] * s[j] * squares[min(o[i], o[j]), max(o[i], o[j])] for i, j in squares)
        for o in orders
        for s in product([1], *[(1, -1)] * (len(g) - 1))
    )


def naive(groups, dimension, entry):
    atoms = [atom for atom in product(range(-entry, entry + 1), repeat=dimension) if atom > (0,) * dimension]
    return product(*(combinations_with_replacement(atoms, count) for count in groups))


@pytest.mark.parametrize(
    ("question", "atoms", "dimension", "entry", "normalize", "by_gram"),
    [
        ("check", 3, 3, 1, True, True),
        ("check", 3, 2, 2, False, True),
        ("check", 2, 3, 2, True, False),
        ("sparsity", 3, 2, 3, True, True),
        ("cluster", 4, 2, 1, True, True),
    ],
)
def test_a_sweep_meets_every_gram_matrix_at_its_least_entry(question, atoms, dimension, entry, normalize, by_gram):
    sizes = {"atoms": range(atoms, atoms + 1), "dimension": range(dimension, dimension + 1), "rank": range(1, 9)}
    sizes |= {"check": {"inliers": range(1, 9), "outliers": range(9)}, "cluster": {"classes": range(1, 4)}}.get(
        question, {}
    )
    met, expected = {}, {}

    def record(found, example):
        key, top = (tuple(map(len, example)), canonical(example, normalize)), abs(np.array(sum(example, ()))).max()
        found[key] = min(top, found.get(key, top))
        return False

    box = Box(question, sizes, entry, normalize)
    sweep = BoxSearch(box, lambda example: record(met, example), None, None, by_gram, lambda *_: None)
    assert sweep.first(False) is None
    assert sweep.first(True) is None
    every = {
        "check": [(m, atoms - m) for m in range(1, atoms + 1)],
        "sparsity": [(atoms,)],
        "cluster": [g for k in (1, 2, 3) for g in product(range(1, atoms + 1), repeat=k) if sum(g) == atoms],
    }
    for groups in every[question]:
        for example in naive(groups, dimension, entry):
            record(expected, example)
    assert met == expected


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize(("inliers", "outliers"), [(1, 2), (2, 1), (2, 2), (3, 1)])
def test_enclosures_refute_only_what_the_kernel_refutes(inliers, outliers, normalize):
    texts = ["prc", "drc", "omp", "bp", "tie(prc)", "tie(omp)", "rank == inliers", "dual_points == 4", "bp_ratio > 0"]
    texts += ["inradius^2 >= 1/2", "sqrt(1 - omp_ratio) < 1/2", "1/dual_coherence > sqrt(2)", "coherence <= 1/2"]
    texts += ["abs(inradius - subspace_coherence) < 1/5", *["theorem14"] * normalize]
    batch = np.random.default_rng(inliers).choice([-1, 0, 0, 1, 1, 2], (50, inliers + outliers, 3))
    batch = batch[batch.any(2).all(1)]
    results = [certify.check(atoms.T, range(inliers), normalize=normalize) for atoms in batch]
    like, total = conjecture("prc", normalize).probe()[0], 0
    counts = {"atoms": inliers + outliers, "dimension": 3, "inliers": inliers, "outliers": outliers}
    for statement in map(Statement, [*texts, *(f"not {text}" for text in texts)]):
        false = np.flatnonzero(refuted(statement, like, batch, counts))
        assert all(statement.decide(results[i].proof) is False for i in false), statement.text
        total += len(false)
    assert total > len(batch) * len(texts) / 3


@pytest.mark.parametrize(
    ("text", "options", "sources"),
    [
        ("prc and not omp", {}, ["Theorem 4"]),
        ("drc and not bp", {}, ["Theorem 5"]),
        ("omp and not bp", {}, ["Theorem 8"]),
        ("theorem14 and not drc", {}, ["Theorem 14"]),
        ("tie(drc) and not bp and not tie(bp)", {}, ["Theorem 5"]),
        ("inradius > subspace_coherence and omp_ratio >= 1", {}, ["Theorem 4"]),
        ("outliers == 0 and not prc", {}, ["an empty maximum is 0"]),
        ("prc and not prc", {}, []),
        ("inradius > 1", {}, []),
        ("dual_coherence > subspace_coherence", {}, []),
        ("theorem15 and not ssc_omp", {"question": "cluster"}, ["Theorem 15"]),
        ("level(drc) > level(omp)", {"question": "sparsity"}, ["Theorem 5"]),
        ("bp and not unique", {"question": "sparsity", "level": 2}, ["the null space property"]),
        ("inradius > 1", {"normalize": False}, None),
        ("tie(prc) and drc", {}, None),
        ("tie(prc) and tie(bp)", {}, None),
        ("tie(theorem14) and not bp", {}, None),
        ("not theorem14 and outliers == 0", {}, None),
        ("omp_ratio == 1 and bp", {}, None),
        ("theorem15 and not dual_directions", {"question": "cluster"}, None),
        ("level(babel) > level(prc)", {"question": "sparsity"}, None),
        ("babel and not prc", {"question": "sparsity", "level": 5}, None),
        ("drc and level(drc) < 2", {"question": "sparsity", "level": 3}, None),
    ],
)
def test_answers_by_theorem(text, options, sources):
    laws = refuting(Statement(text), conjecture(text, **options).probe()[0])
    assert (laws and [law.source for law in laws]) == sources


@pytest.mark.parametrize("normalize", [True, False])
def test_no_theorem_rules_out_a_pattern_that_occurs(normalize):
    rng, patterns = np.random.default_rng(0), set()
    for atoms in rng.integers(-1, 2, (90, 3, 4)):
        if atoms.any(0).all():
            verdicts = certify.check(atoms, range(rng.integers(1, 5)), normalize=normalize).verdicts.items()
            parts = (name if v else f"not {name} and {'not ' * (not v.tie)}tie({name})" for name, v in verdicts)
            patterns.add(" and ".join(parts))
    like = conjecture("prc", normalize).probe()[0]
    assert len(patterns) >= 6
    assert all(refuting(Statement(text), like) is None for text in patterns)


def test_flaws():
    x, y, z, xy = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0)
    assert flaw("check", ((x, y), (z,))) is None
    assert "span" in flaw("check", ((x, y), (xy,)))
    assert "parallel" in flaw("check", ((x, (2, 0, 0)), (z,)))
    assert "no outliers" in flaw("check", ((x, y), ()))
    assert flaw("cluster", ((x, y, xy), (z, z))) is None
    assert "outside the span" in flaw("cluster", ((x, y), (z, z)))
    assert "another class" in flaw("cluster", ((x, y, xy), (x, x)))
    assert "parallel" in flaw("cluster", ((x, x, y, y), (z, z)))


def plane_sweep(judge, text=None, by_gram=True):
    sizes = {name: range(1, 2) for name in ("inliers", "outliers", "rank")}
    sizes |= {"atoms": range(2, 3), "dimension": range(2, 3)}
    reports = []
    statement = text and Statement(text)
    return BoxSearch(Box("check", sizes, 1), judge, statement, sketch(), by_gram, lambda *x: reports.append(x)), reports


def test_box_keys_see_through_every_change_of_order_and_signs():
    atoms = np.array([[1, 0, 0], [0, 1, 2], [1, 2, 3], [2, -1, 1], [3, 1, 1]])
    signs = np.array(list(product((1, -1), repeat=5)))[:, :, None]
    for groups, orders in (((5,), permutations(range(5))), ((1, 1, 1, 2), [range(5), (0, 1, 2, 4, 3)])):
        assert len(set(box._gram_keys(atoms[[*map(list, orders)]], groups, True))) == 1
    assert len(set(box._gram_keys((atoms * signs)[:, [4, 0, 1, 2, 3]], (1,) * 5, True))) == 1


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


def test_box_sweep_of_classes_keeps_to_its_ranks():
    sizes = {"atoms": range(2, 3), "dimension": range(2, 3), "classes": range(1, 2), "rank": range(2, 3)}
    sweep = BoxSearch(Box("cluster", sizes, 1), bool, Statement("atoms == 2"), sketch(), True, lambda *_: None)
    assert sweep.first(None) == (((1, 0), (0, 1)),)


def test_a_sweep_does_not_count_dictionaries_of_another_rank():
    """Two inliers on one of the four lines, with any outlier, are at most 2 * 4 representatives."""
    found = certify.hunt("omp_ratio > 9", exhaustive=True, atoms=3, inliers=2, rank=1, dimension=2, max_entry=1, jobs=1)
    assert found.outcome == "none"
    assert 0 < found.box["decided"] <= 8


def test_no_representative_is_lost_when_one_exceeds_a_batch(monkeypatch):
    def listed():
        return np.concatenate(list(box.representatives((2, 1), 2, 1, True))).tolist()

    whole = listed()
    monkeypatch.setattr(box, "BATCH", 1)
    assert listed() == whole
