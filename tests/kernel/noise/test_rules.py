"""What each step about the Lasso of one signal proves by itself."""

import pytest

from certify.exact.tiers import EXACT, FLOATS
from certify.kernel.noise.pursuit import NoisyPursuit
from tests.kernel.noise.support import MEAN, USABLE, knot, lasso, signal
from tests.kernel.support import FAILS, HOLDS, STRICTLY, TIE, begin, ends

COPIES = [[1, 0], [1, 0], [0, 1], [0, 1]]  # two inliers and two outliers
BY_THE_MEAN = lasso([0, 4], ties=USABLE | {"extra": [2]})
BY_COPIES = lasso([0, 5], ties=USABLE | {"extra": [2, 7], "coefficients": ["1", "1"]})


def inliers(cell):
    return lasso(cell, rule="lasso-inliers")


@pytest.mark.parametrize(
    ("atoms", "coordinates", "steps", "standing", "used"),
    [
        (MEAN, [3, 2], [lasso([0, 2], ties=USABLE)], TIE, [0, 1, 2]),
        (MEAN, [3, 2], [BY_THE_MEAN], FAILS, [0, 1, 2]),
        (MEAN, [3, 2], [BY_THE_MEAN, inliers([0, 2])], TIE, [0, 1, 2]),
        (COPIES, [3, -2], [BY_COPIES], FAILS, [0, 1, 2, 3]),
        (COPIES, [3, -2], [BY_COPIES, inliers([0])], STRICTLY, [0, 1, 2, 3]),
        (COPIES[:3], [0, 2], [lasso([4])], STRICTLY, [2]),
        (MEAN, [3, 0], [lasso([0]), inliers([0])], HOLDS, [0]),
        (MEAN[:2], [3, 1], [lasso([0])], HOLDS, [0]),
        (MEAN[:2], [3, 1], [lasso([0, 2])], HOLDS, [0]),
        (MEAN, [1, 1], [lasso([])], HOLDS, []),
        (MEAN, [3, 2], [lasso([0, 2], ties=USABLE | {"zero": [0, 1, 2]})], TIE, [0, 1, 2]),
    ],
    ids=[
        "a minimiser without the outlier",
        "a minimiser with it",
        "and then one without",
        "copies",
        "the inliers are beaten",
        "a unique minimiser",
        "the inliers are all that is in use",
        "an independent idle atom",
        "a coefficient of zero",
        "the zero minimiser needs no witness",
        "no vector is needed if every tight atom is in use",
    ],
)
def test_the_standing_and_the_atoms_in_use(atoms, coordinates, steps, standing, used):
    proof = signal(coordinates, *steps, atoms=atoms)
    assert (proof.standing("lasso"), proof.facts()["lasso_support"]) == (standing, used)


def test_the_zero_minimiser_has_no_coefficients():
    solution = signal([1, 1], lasso([])).lassos.solution
    assert solution.coefficients(EXACT).shape == FLOATS.run(solution.coefficients).shape == (0,)
    assert solution.piece.coefficients(EXACT).shape == (2, 0)


def test_a_knot_gives_its_coefficients_and_the_products_of_its_residual():
    proof = signal([3, 2], knot([], 0), knot([0], 2), atoms=[[2, 0], [1, 1]])
    solution = proof.knots[1].solution  # the residual is (2, 2)
    assert FLOATS.run(solution.coefficients).mid == pytest.approx([1 / 2])
    assert FLOATS.run(solution.correlations, proof.dictionary.atoms).mid == pytest.approx([4, 4])


@pytest.mark.parametrize(
    ("atoms", "coordinates", "knots", "strays", "safe"),
    [
        (COPIES[:3], [3, 0], [knot([], 0), knot([0])], [(False, False)] * 2, 0),
        (MEAN, [3, 2], [knot([], 0), knot([0], 2)], [(False, False)] * 2, None),
        (
            [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
            [1, 2, 3],
            [knot([], 4), knot([4], 2), knot([2, 4], 0), knot([0, 2, 4])],
            [(False, False), (True, True), (True, True), (False, True)],
            3,
        ),
        (
            [[1, 0], [0, 1], ["2/3", "2/3"]],
            [3, 1],
            [knot([], 0), knot([0], 4), knot([0, 4])],
            [(False, False), (False, False), (False, True)],
            2,
        ),
        (
            [[1, 0, 0], [0, 1, 0], [1, 1, 1]],
            [5, 5, -2],
            [knot([], 4), knot([4], 0), knot([0, 2], 4)],
            [(False, False), (True, True), (False, True)],
            8,
        ),
    ],
    ids=["ties of inliers", "a knot below a good stretch", "from the top", "from a knot", "the outlier leaves"],
)
def test_where_a_path_uses_an_outlier(atoms, coordinates, knots, strays, safe):
    proof = signal(coordinates, *knots, atoms=atoms)
    assert [(each.strays, each.strays_above) for each in proof.knots] == strays
    assert [ends(bound) for bound in proof.found("lambda_safe")][-1] == ((None, 2) if safe is None else (safe, safe))


@pytest.mark.parametrize(
    ("parts", "verdicts", "values"),
    [
        ({"lambda": "1", "inliers": [0]}, {"lasso", "lasso_unique"}, {"lambda_safe", "lambda_trivial"}),
        ({"lambda": "1"}, {"lasso_unique"}, {"lambda_trivial"}),
        ({"lambda": None, "inliers": [0]}, set(), {"lambda_safe", "lambda_trivial"}),
    ],
)
def test_a_question_has_only_the_claims_that_its_parts_define(parts, verdicts, values):
    proof = begin(NoisyPursuit, MEAN, {"signal": {"coordinates": ["3", "2"]}} | parts)
    assert {name for name in proof.verdict_names if "lasso" in name} == verdicts
    assert {name for name in proof.value_names if "lambda" in name} == values


def test_omp_without_lambda_stops_by_its_steps_or_at_zero():
    """The first step leaves a residual that only exact arithmetic can tell from zero."""
    for steps, selected in ((1, [0]), (2, [0, 1])):
        proof = signal([1, "1 + 1e-200"], {"rule": "omp"}, atoms=[[1, 1], [1, -1]], level=None, steps=steps)
        assert proof.facts()["selected"] == selected
