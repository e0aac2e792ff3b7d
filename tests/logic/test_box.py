"""The trusted part of a hunt: the coverage of a box, refutation by enclosures, and answers by theorem."""

from fractions import Fraction
from itertools import combinations_with_replacement, pairwise, permutations, product

import numpy as np
import pytest

import certify
from certify.logic.batch import refuted
from certify.logic.box import Box, Sweep, flaw
from certify.logic.laws import refuting
from certify.logic.statement import Statement
from certify.questions.hunt.conjecture import Conjecture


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
    sweep = Sweep(box, lambda example: record(met, example), None, None, by_gram, lambda *_: None)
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
