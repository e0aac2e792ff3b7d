"""The constants of `sparsity` over a tolerance, against the formulas of their proofs, worked out here in doubles."""

from math import inf, sqrt

import numpy as np
import pytest

from certify.kernel.sparsity.constants import Measured
from certify.kernel.sparsity.span import SPAN
from certify.kernel.tolerance.sparsity_constants import stretch
from certify.search.sparsity.failures import offer_span
from tests.kernel.sparsity.support import proof_of, spanned, within
from tests.kernel.support import HOLDS, OPEN, STRICTLY, assume, between
from tests.kernel.tolerance.support import close, ends

# In R⁴ a tolerance of 1/200 lets each atom move by ε.
ATOMS = np.array([[3, 1, 0, 0], [0, 2, 1, 0], [1, 0, 2, 1], [0, 1, 0, 2], [1, 1, 1, -1]])
TOLERANCE, EPSILON = "1/200", 0.01
LONGEST = sqrt(10) + EPSILON
BASIS = {"rule": "basis", "atoms": [0, 1]}


def measured(centre, size=2, **bounds):
    """As if rules had proved these bounds on the centre's constants."""
    return assume(centre, *(Measured(size, between(name, *pair)).finding for name, pair in bounds.items()))


def test_the_babel_function_moves_by_twice_epsilon_l_for_each_atom():
    products = np.sort(abs(ATOMS @ ATOMS.T) * (1 - np.eye(5)))
    own, change = products[:, -3:].sum(1).max(), 3 * 2 * EPSILON * LONGEST
    found = within(TOLERANCE, proof_of(ATOMS, False)).constant("babel_function", 3)
    assert ends(found) == close(own - change, own + change)


def test_each_singular_value_moves_by_epsilon_root_m():
    centre = measured(proof_of(ATOMS, False), 3, ric_lower=("1/2", "3/5"), ric_upper=("1/4", "1/3"))
    nearby, move = within(TOLERANCE, centre), EPSILON * sqrt(3)
    lower = 1 - (sqrt(1 / 2) + move) ** 2, 1 - (sqrt(2 / 5) - move) ** 2
    assert ends(nearby.constant("ric_lower", 3)) == ends(nearby.constant("ric", 3)) == close(*lower)
    assert ends(nearby.constant("ric_upper", 3)) == close((sqrt(5 / 4) - move) ** 2 - 1, (sqrt(4 / 3) + move) ** 2 - 1)


def test_a_side_that_may_be_zero_or_one_is_bounded_only_as_far_as_the_lemma_goes():
    """A move larger than a singular value must not be squared into a bound."""
    centre = measured(proof_of(ATOMS, False), ric_lower=(0, "9999/10000"), ric_upper=("1/4", "1/3"))
    assert ends(within(TOLERANCE, centre).constant("ric_lower", 2)) == (0, 1)
    assert ends(within("2", centre).constant("ric_upper", 2))[0] == 0


@pytest.mark.parametrize(
    ("normalize", "tolerance", "size", "zero"),
    [(True, TOLERANCE, 1, True), (True, TOLERANCE, 2, False), (True, "9", 1, False), (False, TOLERANCE, 1, False)],
)
def test_only_single_unit_atoms_that_cannot_vanish_are_isometries(normalize, tolerance, size, zero):
    nearby = within(tolerance, proof_of(ATOMS, normalize))
    assert [ends(nearby.constant(side, size)) == (0, 0) for side in ("ric_lower", "ric_upper")] == [zero, zero]


def test_the_spark_fixes_some_constants():
    nearby = within(TOLERANCE, proof_of(ATOMS[:, :3], False))
    assert [ends(nearby.constant(name, 4)) for name in ("nsc", "ric_lower", "erc")] == [(1, 1), (1, 1), (0, inf)]
    assert [ends(nearby.constant(name, 3)) for name in ("nsc", "ric_lower")] == [(0, 1), (0, 1)]
    assert [ends(nearby.constant(name, 5)) for name in ("erc", "ric_upper")] == [(0, 0), (0, inf)]
    for count, nsc in ((4, (0, 0)), (5, (0, 1))):
        (nearby := within(TOLERANCE, spanned(ATOMS[:count], False))).accept({"rule": "independent", "size": 4})
        assert ends(nearby.constant("nsc", 2)) == nsc and ends(nearby.constant("ric_lower", 2)) == (0, 1)


def shares(atoms, lower, upper, size, slack=1):
    """Lemma F3."""
    values, root = np.linalg.svd(atoms)[1], sqrt(len(atoms))
    gap = EPSILON * slack / values[values > 1e-9].min()
    back = gap / (1 - gap * root)
    return (lower - back * sqrt(size)) / (1 + back * root), upper * (1 + gap * root) + gap * sqrt(size)


@pytest.mark.parametrize(("scale", "slack"), [(1, 1), (0.9, 1), (1.1, 1.1 / sqrt(0.79))])
def test_a_share_drifts_as_the_lemma_says_also_with_a_poor_whitening(scale, slack):
    centre = measured(spanned(ATOMS, False), nsc=("1/3", "2/5"))
    centre.fact(SPAN).whitening *= scale
    assert ends(within(TOLERANCE, centre).constant("nsc", 2)) == close(*shares(ATOMS, 1 / 3, 2 / 5, 2, slack))


def test_a_share_has_no_lower_bound_unless_the_atoms_span_the_space():
    flat = ATOMS * [1, 1, 1, 0]
    found = within(TOLERANCE, measured(spanned(flat, False), nsc=("1/3", "2/5"))).constant("nsc", 2)
    assert ends(found) == close(0, shares(flat, 1 / 3, 2 / 5, 2)[1])


@pytest.mark.parametrize(
    ("name", "bounds", "standing"),
    [
        ("nsc", (0, "9/20"), HOLDS),
        ("nsc", ("499/1000", "499/1000"), OPEN),
        ("nsc", ("11/20", 1), STRICTLY),
        ("ric_upper", (0, "9/20"), OPEN),
    ],
)
def test_bp_follows_from_the_drifted_share_once_the_span_is_known(name, bounds, standing):
    centre = measured(proof_of(ATOMS, False), **{name: bounds})
    nearby = within(TOLERANCE, centre)
    assert nearby.standing_at("bp", 2) == OPEN
    offer_span(centre)
    assert nearby.standing_at("bp", 2) == standing


def test_the_norm_of_a_map_is_rounded_up_and_unknown_where_doubles_fail():
    span = spanned([[1, 0], [0, 1]]).fact(SPAN)
    assert stretch(span, np.array([[1.0, 2], [2, 1]]))[1] > 3
    for wild in (np.inf, 1e200):
        with np.errstate(all="ignore"):
            c, norm = stretch(span, np.diag([1, wild]))
        assert c.tolist() == [[1, 0], [0, wild]] and not norm.is_finite()


def ratios(lower, upper, r, longest=LONGEST):
    """Lemmas E1 to E3."""
    shift = EPSILON + longest * EPSILON / r
    least_r = sqrt(r**2 - EPSILON**2) - EPSILON
    return (lower - shift / r) / (1 + EPSILON / r), upper + (upper * EPSILON + shift) / least_r


def test_erc_is_widened_by_the_inradius_that_ric_gives_every_support():
    centre = measured(proof_of(ATOMS, False), ric_lower=("1/5", "1/4"))
    assume(centre, Measured(2, between("erc", "3/4", "4/5")._replace(witness=[])).finding)
    assert ends(within(TOLERANCE, centre).constant("erc", 2)) == close(*ratios(3 / 4, 4 / 5, sqrt(3 / 8)))


def test_erc_has_no_bound_where_a_support_may_lose_its_rank():
    """Supports of two atoms span the plane, so nothing tilts, and only the loss of rank stands in the way."""
    centre = measured(proof_of([[1, 0], [0, 1], [1, 1]], False), ric_lower=(0, "9999/10000"))
    assume(centre, Measured(2, between("erc", 100, 100)._replace(witness=[])).finding)
    assert ends(within(TOLERANCE, centre).constant("erc", 2)) == (0, inf)


def listed(atoms, *evidence):
    centre = proof_of(atoms, False)
    centre.accept({"rule": "erc", "size": 2, "bound": None, "supports": [{"atoms": [0, 1], "evidence": [*evidence]}]})
    return measured(centre, ric_upper=(1, 99))


def test_one_listed_support_bounds_erc_from_below_at_its_own_size():
    nearby = within(TOLERANCE, listed([[1, 0, 0, 0], [0, 1, 0, 0], [2, 2, 1, 0], [0, 0, 0, 1]], BASIS))
    assert ends(nearby.constant("erc", 2)) == close(ratios(4, 4, sqrt(1 / 2), 3 + EPSILON)[0], inf)
    assert ends(nearby.constant("erc", 1)) == (0, inf)


@pytest.mark.parametrize(
    ("atoms", "evidence"),
    [
        ([[1, 0], [2, 0], [9, 0]], [BASIS | {"atoms": [0]}, {"rule": "point", "cell": "02"}]),
        ([[1, 0], [0, 1], [9, 9]], [{"rule": "omp-signal", "atoms": [0], "coefficients": ["1"]}]),
        ([[1, 0], [1, "1/200"], [0, 9]], [BASIS]),
    ],
    ids=["dependent", "no basis", "it may become dependent"],
)
def test_a_listed_support_that_is_not_firmly_independent_bounds_nothing(atoms, evidence):
    centre = listed(atoms, *evidence)
    assert ends(centre.constant("erc", 2))[0] > 4 and ends(within(TOLERANCE, centre).constant("erc", 2)) == (0, inf)


def test_a_support_that_the_sweep_evaluated_is_no_listed_one():
    centre = proof_of([[1, 0], [0, 1], [9, 9]], False)
    centre.accept({"rule": "erc", "size": 2, "bound": "1", "supports": []})
    assert ends(within(TOLERANCE, centre).constant("erc", 2)) == (0, inf)


def test_where_nothing_moves_the_centres_constants_are_kept():
    centre = measured(proof_of(ATOMS, False), nsc=("1/3", "2/5"))
    assert ends(within("0", centre).constant("nsc", 2)) == (1 / 3, 2 / 5)
