"""The rules of `sparsity` at their exact limits."""

from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from flint import arb

from certify.exact.balls import Balls
from certify.exact.errors import Rejected
from certify.exact.tiers import ARBS, EXACT, FLOATS
from certify.kernel.sparsity import Sparsity, babel, margins, spark, sweep
from tests.kernel.support import SIX, approximately, begin, cells, dictionary


def accepts(atoms, step, **options):
    try:
        return bool(begin(Sparsity, atoms, {}, step, **options))
    except Rejected:
        return False


def doubles(tier, formula, rows):
    found = tier.run(formula, rows)
    return found.mid if tier is FLOATS else ARBS.run(lambda t: t.lift(found) if tier is EXACT else found).astype(float)


def fitted(normalize, support):
    """G, and Q with the outliers' X and ‖Pψ‖² for one support, in doubles."""
    atoms = np.array(SIX) / (np.linalg.norm(SIX, axis=1)[:, None] if normalize else 1)
    g, outside = atoms @ atoms.T, np.isin(range(6), support, invert=True)
    q = np.linalg.inv(g[np.ix_(support, support)])
    x = q @ g[support] * outside
    return g, q, x, (x * g[support]).sum(0)


def test_babel_orders_rows_that_hold_zeros():
    found = babel.greatest(FLOATS, Balls.of(np.array([[0, 0], [0, 1]])), 2)
    assert found.mid.tolist() == [[0, 0], [1, 0]] and found.rad.max() < 1e-80


@pytest.mark.parametrize(
    "step",
    [
        {"rule": "sweep", "condition": "omp", "ties": True},
        {"rule": "bp-sweep", "ties": True},
        {"rule": "bp-atoms"},
        {"rule": "independent"},
    ],
)
def test_sizes_out_of_range(step):
    for size in (0, 4):
        with pytest.raises(Rejected, match="an integer from 1"):
            begin(Sparsity, [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]], {}, step | {"size": size})
    with pytest.raises(Rejected, match="an integer from 1"):
        begin(Sparsity, [[1]], {"level": 0})


@pytest.mark.parametrize("k", [1, 2, 3])
def test_duals_at_the_limit_of_the_null_space_property(k):
    """The null vector (k, 1, 1) has less than, exactly or more than half of its weight on one atom."""
    atoms, whole = [[1, 0], [0, 1], [-k, -1]], cells("+0 +1 +2")
    step = {"rule": "bp-atoms", "size": 1, "basis": [0, 1], "cells": whole * 3}
    assert accepts(atoms, step, normalize=False) == (k < 2)
    for ties, patterns in product((False, True), ("", whole)):
        swept = step | {"rule": "bp-sweep", "ties": ties, "patterns": patterns, "cells": patterns * 3}
        assert accepts(atoms, swept, normalize=False) == (k < 2 + ties)


def test_duals_count_negative_residuals():
    step = {"rule": "bp-sweep", "size": 1, "ties": True, "basis": [0, 1], "patterns": cells("-0")}
    with pytest.raises(Rejected, match="does not settle the sign pattern -0"):
        begin(Sparsity, [[1, 0], [0, 1], [-3, -1]], {}, step | {"cells": cells("+0 +1 +2")}, normalize=False)


@pytest.mark.parametrize("coefficients", [["1", "-1", "0"], ["1", "-1", "1"]])
def test_spark_needs_a_null_vector_of_full_support(coefficients):
    assert not accepts(
        [[1, 0], [1, 0], [0, 1]], {"rule": "null-vector", "atoms": [0, 1, 2], "coefficients": coefficients}
    )


@pytest.mark.parametrize("pair", [[[1, "1/2"], [2, 1]], [[1, "sqrt(2)"], ["sqrt(2)", 2]]])
def test_spark_sees_dependence_among_fractions_and_roots(pair):
    assert not accepts(pair, {"rule": "independent", "size": 2})


def test_spark_passes_over_a_prime_that_divides_a_denominator(monkeypatch):
    class Unlucky(Random):
        def __init__(self, seed):
            super().__init__(seed)
            self.first = [2**31 - 1]

        def randrange(self, *ends):
            return self.first.pop() if self.first else super().randrange(*ends)

    monkeypatch.setattr(spark, "Random", Unlucky)
    assert 2**30 <= spark.residues(dictionary([[1, f"1/{2**31 - 1}"]]), 1)[0] < 2**31 - 1


def test_babel_encloses_the_greatest_of_overlapping_balls():
    loose = babel.greatest(FLOATS, Balls(np.array([[5.0, 1, 3]]), np.array([[0.1, 9, 0.1]])), 2)
    assert loose.mid.tolist() == [[5, 3]] and loose.rad.tolist() == [[9, 9]]
    ((first, second),) = babel.greatest(ARBS, np.array([[arb(5), arb(1, 9), arb(3)]]), 2)
    assert all(first.contains(x) for x in (5, 10)) and all(second.contains(x) for x in (3, 5))
    assert not babel.greatest(ARBS, np.array([[arb(5), arb("nan"), arb(3)]]), 1)[0, 0].is_finite()


def test_babel_function_and_thresholds():
    """Six unit atoms with products −1/5: both conditions are (2M − 1)/5 < 1, and any five atoms are independent."""
    gram = 6 * np.eye(6, dtype=int) - 1
    proof = begin(Sparsity, gram, {"level": 5}, {"rule": "coherence"}, {"rule": "babel"}, is_gram=True)
    assert [approximately(babel.babel_function(proof.dictionary, size)) for size in (0, 2, 6)] == [0, 0.4, 1]
    for name in ("theorem14", "babel"):
        assert [(k.size, k.standing) for k in proof.known if k.name == name] == [
            (2, (-1, -1)),
            (3, (0, 0)),
            (5, (1, 1)),
        ]
    assert proof.fact(spark.SPARK_AT_LEAST) == 6
    for atoms, sizes in (([[1, 0], [0, 1]], [2]), ([[1], [1]], [1])):
        assert [known.size for known in begin(Sparsity, atoms, {}, {"rule": "babel"}).known] == sizes
    assert begin(Sparsity, [[1]], {}, {"rule": "coherence"}, normalize=False).known == []


@pytest.mark.parametrize("tier", [FLOATS, EXACT], ids=["doubles", "exact"])
@pytest.mark.parametrize("support", [[0, 5], [1, 2, 4]])
def test_margins_follow_their_definitions(tier, support):
    _, q, x, shadows = fitted(True, support)
    u = np.array(list(product((1, -1), repeat=len(support))))
    norms, reach = (u @ q * u).sum(1), abs(u @ x).max(1)
    expected = {
        "omp": reach.max() - 1,
        "prc": shadows.max() * norms.max() - 1,
        "drc": max(reach**2 * norms.max() - norms),
    }
    for name, margin in expected.items():
        work = sweep.Sweep(dictionary(SIX), name, len(support))
        assert doubles(tier, work.margin, np.array([support]))[0] == pytest.approx(margin)


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize(("prefix", "more"), [([3], 1), ([2], 2), ([1, 3], 2), ([0, 5], 3)])
def test_margins_of_a_family_follow_their_lemma(normalize, prefix, more):
    g, q, x, shadows = fitted(normalize, prefix)
    nearest, costs = -np.sort(-abs(g - np.diag(g.diagonal()))), abs(x).sum(0)
    lever, cross = 1 + costs.max(), np.sqrt(shadows * shadows.max())
    floor = min(g.diagonal() - nearest[:, : more - 1].sum(1)) - more * shadows.max()
    by_omp = max(costs * floor + lever * (nearest[:, :more].sum(1) + more * cross)) - floor
    by_prc = max(shadows * floor + more * (nearest[:, 0] + cross) ** 2) * (abs(q).sum() * floor + more * lever**2)
    for name, excess in (("omp", by_omp), ("prc", by_prc - floor**2), ("drc", by_prc - floor**2)):
        work = sweep.Sweep(dictionary(SIX, normalize=normalize), name, len(prefix) + more, FLOATS)
        assert doubles(FLOATS, work.bound, np.array([prefix]))[0] == pytest.approx(max(excess, -floor))


def test_sweep_sizes_need_an_outlier_and_few_enough_signs(monkeypatch):
    monkeypatch.setattr(sweep, "MOST_PRODUCTS", 12)
    tall, flat, square = dictionary(SIX), dictionary([[1]] * 3), dictionary(SIX[:3])
    assert [sweep.largest_size("omp", d) for d in (tall, flat, square)] == [5, 1, 2]
    assert sweep.largest_size("prc", tall) == sweep.largest_size("bp", tall) == 2


@pytest.mark.parametrize("tier", [FLOATS, ARBS], ids=["doubles", "Arb"])
def test_sweep_passes_on_exactly_the_supports_that_fail(tier, monkeypatch):
    monkeypatch.setattr(sweep, "PART", 1)
    monkeypatch.setattr(sweep, "BATCH", 1)
    failing = [list(s) for s in combinations(range(6), 2) if abs(fitted(True, list(s))[2]).sum(0).max() > 1]
    kind, arguments, *_ = sweep.Sweep(dictionary(SIX), "omp", 2).__reduce__()
    work = kind(*arguments)
    work.tier = tier
    assert 0 < len(failing) < 15 and np.vstack([work(part) for part in work.parts()]).tolist() == failing


def test_babel_leaves_out_each_atom_of_a_part_and_margins_fix_the_first_sign():
    products = EXACT.lift(np.array([[1, -2, 3], [4, 5, -6]]))
    assert babel.off_diagonal(EXACT.abs(products), np.array([2, 1])).tolist() == [[1, 2, 0], [4, 0, 6]]
    assert margins.sign_vectors(2).tolist() == [[1, 1], [1, -1]]


def test_spark_splits_its_sets_into_families_that_lack_an_atom(monkeypatch):
    monkeypatch.setattr(spark, "PART", 0)
    assert sorted(spark.families(4, 3)) == [((0, 1), 2), ((0, 2), 3), ((1, 2), 3)]


@pytest.mark.parametrize("rule", Sparsity.rules)
def test_no_rule_takes_an_unknown_key(rule):
    with pytest.raises(Rejected, match="unknown key 'stray'"):
        begin(Sparsity, SIX, {}, {"rule": rule, "stray": 0})


def test_the_last_size_is_found_wherever_it_lies():
    for most, last in product(range(1, 10), range(11)):
        assert babel.last_size(lambda size, last=last: size <= last, most) == min(most, last)


def test_the_babel_function_of_one_atom_is_the_coherence_itself():
    assert babel.babel_function(d := dictionary(SIX), 1) is d.coherence


@pytest.mark.parametrize(
    ("outlier", "evidence", "signs"), [(1, True, []), (2, True, [0]), (3, True, [1]), (3, False, [])]
)
def test_a_support_passes_on_only_the_failure_that_it_proves(outlier, evidence, signs):
    step = {"rule": "support", "atoms": [0], "evidence": [{"rule": "basis", "atoms": [0]}] * evidence}
    proof = begin(Sparsity, [[2, 0], [outlier, 1]], {}, step, normalize=False)
    assert [known.standing for known in proof.known if known.name == "omp"] == [(sign, 1) for sign in signs]


@pytest.mark.parametrize(("ties", "most"), [(False, -1), (True, 0)])
def test_a_sweep_accepts_a_margin_that_only_exact_arithmetic_sees(ties, most):
    step = {"rule": "sweep", "condition": "omp", "size": 1, "ties": ties}
    assert begin(Sparsity, [[1, 0], [1, "1e-40"]], {}, step).standing_at("omp", 1) == (-1, most)


def test_a_sweep_drops_every_family_of_orthogonal_atoms():
    work = sweep.Sweep(dictionary(np.eye(8, dtype=int)), "omp", 3)
    assert np.vstack(list(work.parts()))[:, 0].min() >= 4


def test_the_parts_of_a_sweep_lack_one_atom():
    assert np.vstack(list(sweep.Sweep(dictionary(SIX), "omp", 2).parts())).tolist() == [[0], [1], [2], [3], [4]]


def test_spark_works_modulo_a_prime_at_which_minus_1_has_a_root():
    assert all(spark.residues(dictionary([[k]]), 1)[0] % 4 == 1 for k in range(1, 5))


def test_spark_keeps_a_small_family_whole():
    assert list(spark.families(6, 3)) == [((), 0)]


def test_spark_gives_a_suspect_its_exact_rank():
    found = spark.confirmed(dictionary(SIX), 2, iter([[[0, 1]]]), None)
    assert spark.SPARK_AT_LEAST.among(found) == [3]


def test_duals_for_a_size_with_more_patterns_than_products():
    step = {"rule": "bp-sweep", "size": 8, "ties": False, "basis": list(range(9)), "patterns": "", "cells": ""}
    assert accepts(np.eye(9, dtype=int), step)
