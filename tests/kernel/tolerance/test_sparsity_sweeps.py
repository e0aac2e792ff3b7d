"""The sweeps over a tolerance prove exactly as much as their lemmas allow."""

import pickle
from fractions import Fraction
from itertools import combinations
from math import sqrt

import numpy as np
import pytest
from flint import arb
from scipy.linalg import lu

from certify.exact.balls import EPS, Balls
from certify.exact.errors import Rejected
from certify.exact.tiers import ARBS, FLOATS
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.span import SPAN
from certify.kernel.tolerance.sparsity_sweeps import BlurredSweep, fragile, images, screen_of, threshold
from tests.kernel.sparsity.support import proof_of, spanned, within
from tests.kernel.support import HOLDS, OPEN, STRICTLY, begin

ATOMS = np.array([[3, 1, 0, 0], [0, 2, 1, 0], [1, 0, 2, 1], [0, 1, 0, 2], [1, 1, 1, -1]])
ERRORS = np.array([1, 2, 3, 5, 8])  # in proportion
WHOLE = ((), 0)  # the family of all the sets
NEAR = 1 - 1e-4, 1 + 1e-4


def moving(size, atoms=ATOMS):
    """In R⁴ atom j then moves by size·ERRORS[j]."""
    return within([str(Fraction(size) * int(x) / 2) for x in ERRORS], spanned(atoms, False))


def asked(atoms, level, tolerance):
    return within(tolerance, begin(Sparsity, atoms, {"level": level} if level else {}))


@pytest.mark.parametrize(
    ("lefts", "level", "expected"),
    [
        ([0.5, 0.7, 1, 2, 3], None, {2: HOLDS, 4: STRICTLY}),
        ([0.5, 0.7, 1, 2, 3], 3, {2: HOLDS, 3: OPEN, 4: STRICTLY}),
        ([0.5, 0.7, 1, 2, 3], 1, {1: HOLDS, 2: HOLDS, 4: STRICTLY}),
        ([2] * 5, None, {1: STRICTLY}),
        ([0.5] * 5, None, {5: HOLDS}),
        ([0.5] * 4 + [2], None, {4: HOLDS, 5: STRICTLY}),
        ([np.nan] * 5, 2, {2: OPEN}),
    ],
)
def test_a_threshold_is_recorded_only_where_its_ball_misses_one(lefts, level, expected):
    found = threshold(asked(ATOMS, level, "1"), "babel", lambda size: arb(lefts[size - 1]))
    assert {known.size: known.standing for _, known in found} == expected


@pytest.mark.parametrize(
    ("gap", "read"),
    [
        (1 / 3 / 6, lambda proof: proof.standing_at("theorem14", 2) == HOLDS),
        (1 / 9 / 10, lambda proof: proof.standing_at("theorem14", 3) == STRICTLY),
        (1 / 3 / 6, lambda proof: proof.standing_at("babel", 2) == HOLDS),
        (1 / 9 / 10, lambda proof: proof.standing_at("babel", 3) == STRICTLY),
        (1 / 9 / 8, lambda proof: proof.spark_bounds()[0] == 6),
    ],
    ids=["theorem14 holds", "theorem14 fails", "babel holds", "babel fails", "spark"],
)
def test_each_product_of_a_pair_moves_by_twice_epsilon(gap, read):
    """Five unit atoms whose products are all 2/9. `gap` is the ε at which the inequality becomes a tie."""
    atoms = [["sqrt(7)/3" if j == k else 0 for k in range(8)] + ["sqrt(2)/3"] for j in range(5)]
    (centre := proof_of(atoms)).accept({"rule": "coherence"})
    for factor, proved in zip(NEAR, (True, False), strict=True):
        nearby = within(f"{gap * factor / sqrt(1 + gap**2) / 3:.12f}", centre)
        nearby.accept({"rule": "babel"})
        assert read(nearby) is proved


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("tier", [FLOATS, ARBS], ids=["doubles", "arb"])
def test_a_blurred_product_has_the_radius_of_the_lemma(tier, normalize):
    errors, length = Balls(ERRORS * 0.75, ERRORS * 0.25), Balls(np.array([3.0]), np.zeros(1))
    work = pickle.loads(pickle.dumps(BlurredSweep(proof_of(ATOMS, normalize).dictionary, "omp", 2, errors, length)))
    rows = np.array([1, 3])
    found = tier.run(work.products, rows)
    radii = found.rad if tier is FLOATS else FLOATS.round(found).rad
    atoms = ATOMS / (np.linalg.norm(ATOMS, axis=1, keepdims=True) if normalize else 1)
    assert (found.mid if tier is FLOATS else found.astype(float)) == pytest.approx(atoms[rows] @ atoms.T)
    assert radii == pytest.approx((3 * (ERRORS[:, None] + ERRORS) * (1 - normalize * np.eye(5)))[rows], 1e-5, 1e-9)


@pytest.mark.parametrize("tier", [FLOATS, ARBS], ids=["doubles", "arb"])
def test_an_atom_that_can_vanish_blurs_even_its_own_length(tier):
    found = tier.run(within("9", proof_of(ATOMS)).sweep("omp", 1).products, np.arange(2))
    assert (tier.signs(found + 100) != 1).all()


@pytest.mark.parametrize(("last", "side"), [("1/4", -1), ("1/2", 1), ("3/4", 1)])
def test_a_margin_that_is_not_proved_negative_counts_as_a_failure(last, side):
    work = within("0", proof_of([[1, 0, 0], [0, 1, 0], ["1/2", last, 1]], False)).sweep("omp", 2)
    assert work.side(np.arange(2)) == side


def test_a_margin_of_exactly_zero_is_not_negative(monkeypatch):
    monkeypatch.setattr(BlurredSweep, "margin", lambda *_: [arb(0)])
    assert within("0", proof_of(ATOMS)).sweep("omp", 2).side(np.arange(2)) == 1


def test_copies_that_do_not_move_are_not_taken_for_independent():
    (nearby := within("0", proof_of([[1, 0], [1, 0]]))).accept({"rule": "babel"})
    assert nearby.spark_bounds()[0] == 2


def test_the_images_are_those_of_one_linear_map_and_move_by_its_norm():
    for size in (2, 4):
        nearby = moving(0.01)
        y, errors = images(nearby.members, nearby.centre.fact(SPAN), size)
        linear = np.linalg.lstsq(ATOMS, y)[0]
        assert ATOMS @ linear == pytest.approx(y) and y.T @ y == pytest.approx(np.eye(size))
        assert errors == pytest.approx(0.01 * ERRORS * np.linalg.norm(linear, 2))


def test_the_image_of_an_atom_that_does_not_move_still_has_its_rounding_error():
    nearby = moving(0)
    y, errors = images(nearby.members, nearby.centre.fact(SPAN), 3)
    assert (errors >= EPS / 2 * np.linalg.norm(y, axis=1)).all()


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_the_screen_passes_on_the_sets_whose_pivots_are_too_small(size):
    choose = np.random.default_rng(size)
    y = choose.normal(size=(8, size)) * choose.choice([0.3, 1, 3], (8, 1))
    longest = np.linalg.norm(y, axis=1).max()
    pivots = {
        atoms: np.minimum(abs(lu(y[list(atoms)].T / longest)[2].diagonal()), 1).prod()
        for atoms in combinations(range(8), size)
    }
    for least in [x * factor for x in sorted(pivots.values())[:5] for factor in NEAR]:
        blur = least / 2 / sqrt(size)
        found = screen_of(y, np.linspace(0, blur * longest, 8))(WHOLE)
        assert sorted(map(tuple, found.tolist())) == [k for k, x in pivots.items() if x < least or size * blur > 1 / 8]


def is_suspect(rows, error=0.0, **options):
    return len(screen_of(np.array(rows, float), np.full(len(rows), error), **options)(WHOLE)) == 1


@pytest.mark.parametrize("roundoff", [1, 8])
def test_the_screen_allows_for_its_own_rounding(roundoff):
    least = 2 * sqrt(3) * roundoff * 128 * 3**2.5 * EPS
    assert [is_suspect(np.diag([1, 1, least * x]), roundoff=roundoff) for x in NEAR] == [True, False]


def test_the_screen_proves_nothing_beyond_the_hypotheses_of_its_lemma():
    assert [is_suspect(np.eye(3), x / 24) for x in NEAR] == [False, True]
    assert is_suspect(np.eye(3), np.nan) and is_suspect(np.zeros((3, 3))) and is_suspect(np.diag([1, 1, np.nan]))


def test_the_images_are_scaled_to_a_little_below_the_length_one():
    assert [is_suspect(np.diag([1, x / 10]), 1 / 10 / 2 / sqrt(2)) for x in (1 + 1e-7, 1 + 1e-5)] == [True, False]


def test_a_pivot_counts_as_at_most_one():
    """Elimination doubles the last entries of these atoms, which have the length 1."""
    grown = np.array([[1, -0.999, 0], [1, 1, 0], [0, 0, 0.1 * sqrt(2)]]) / sqrt(2)
    for rows in (grown, grown[[0, 2, 1]]):
        assert [is_suspect(rows, x * 0.1 / sqrt(2) / 2 / sqrt(3)) for x in NEAR] == [False, True]


@pytest.mark.parametrize(("size", "sign", "suspect"), [(6, 1, False), (10, 1, True), (10, -1, True)])
def test_too_much_growth_leaves_a_set_to_the_slower_test(size, sign, suspect):
    """In Wilkinson's matrix each step doubles the last column. Here one more atom comes after it."""
    wilkinson = np.eye(size) - 0.999 * np.tril(np.ones((size, size)), -1)
    wilkinson[:, -1] = sign
    rows = np.eye(size + 1)
    rows[:size, :size] = wilkinson.T
    assert is_suspect(rows) is suspect


@pytest.mark.parametrize("nudge", [0, 10**-20], ids=["doubles", "arb"])
def test_a_set_is_firm_while_the_sum_of_the_lemma_is_below_one(nudge):
    atoms, sets = ATOMS.astype(object), np.array(list(combinations(range(5), 3)))
    inverses = np.linalg.inv(ATOMS[sets] @ ATOMS[sets].mT)
    sums = (np.sqrt(inverses.diagonal(0, 1, 2)) * ERRORS[sets]).sum(1)
    edge, first = 1 / sums.max(), sets[sums.argmax()].tolist()
    if nudge:  # atom 4 lies this far from atom 0, and the others hardly matter
        atoms[4] = atoms[0] + np.array([0, 0, Fraction(1, 10**20), 0])
        sets, edge, first = np.array([[0, 1], [0, 4], [1, 4]]), nudge / 9, [0, 4]
    assert [fragile(moving(edge * x, atoms).members, sets).tolist() for x in NEAR] == [[], [first]]


def test_every_batch_of_sets_is_examined():
    nearby = within("1e-3", spanned([[1, 0], [0, 1], [1, "1e-3"]], False))
    for firm in (2**14, 2**14 + 1):
        assert fragile(nearby.members, np.array([[0, 1]] * firm + [[0, 2]])).tolist() == [[0, 2]]


def test_a_set_may_be_larger_than_a_batch():
    nearby = within("1e-9", proof_of(np.eye(257, dtype=int), False))
    assert len(fragile(nearby.members, np.arange(257)[None])) == 0


@pytest.mark.parametrize(("size", "count", "spark"), [(1, 5, 2), (3, 5, 4), (3, 3, 4)])
def test_independent_sets_bound_the_spark(size, count, spark):
    (nearby := within("1e-3", spanned(ATOMS[:count]))).accept({"rule": "independent", "size": size})
    assert nearby.spark_bounds()[0] == spark


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ({"rule": "independent", "size": 0}, "from 1 to 4"),
        ({"rule": "independent", "size": 5}, "from 1 to 4"),
        ({"rule": "independent", "size": 1, "more": 1}, "unknown key"),
        ({"rule": "babel", "more": 1}, "unknown key"),
    ],
)
def test_a_malformed_step_is_rejected(step, reason):
    with pytest.raises(Rejected, match=reason):
        within("1e-3", spanned(ATOMS)).accept(step)
