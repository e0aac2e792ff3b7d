"""One forgery for each hypothesis of the rules about noise, and for each claim that rests on them."""

from copy import deepcopy

import pytest

import certify
from certify.exact.errors import Rejected
from certify.kernel.certificate import replay
from tests.kernel.noise.support import ATOMS, GAIN, MEAN, UNUSABLE, USABLE, coefficients, knot, lasso, noisy, signal
from tests.kernel.support import cells, put

# The cell +0 +1 has the point 3·a0 − a1, and κ is 2.
OBTUSE = [[1, 0, 0], [2, 1, 0], [1, 0, 0], ["3/4", "1/4", 1]]
ITS_GAIN = GAIN | {"cells": cells("+0 +1")}
MORE = {"more": 1}


def test_the_honest_steps_are_accepted():
    assert noisy(GAIN, coefficients("3", "0")).value("lambda_safe").lower.compare(3) == 0
    assert noisy(ITS_GAIN, coefficients("6", "0"), atoms=OBTUSE).value("lambda_safe").lower.compare(2) == 0
    assert signal([3, 2], lasso([0, 2], ties=USABLE)).standing("lasso") == (0, 0)
    assert signal([3, 1], lasso([0], ties=UNUSABLE)).standing("lasso") == (-1, -1)
    path = signal([3, 2], knot([], 0), knot([0], 2), knot([0, 2], between=USABLE))
    assert path.value("lambda_safe").exact.compare(2) == 0


FORGERIES = {
    "a negative coefficient": (lambda: noisy(GAIN | {"cells": cells("+1 +2, +0 +2")}), "negative coefficient"),
    "a cell that is not feasible": (lambda: noisy(GAIN | {"cells": cells("+0 +1, +0 +2")}), "not feasible"),
    "a dependent cell": (lambda: noisy(GAIN | {"cells": cells("+0 +2, +0 +0")}), "dependent"),
    "an outlier in a cell": (lambda: noisy(GAIN | {"cells": cells("+0 +3, +0 +2")}), "not allowed"),
    "an outlier left out": (lambda: noisy(GAIN | {"cells": cells("+0 +2")}), "expected 2 cells"),
    "a lesser outlier": (lambda: noisy(GAIN | {"worst": [4]}), "larger gain"),
    "an inlier as the worst": (lambda: noisy(GAIN | {"worst": [2]}), "not allowed"),
    "no worst": (lambda: noisy(GAIN | {"worst": []}), "expected 1 items"),
    "a tie of omp": (lambda: noisy(GAIN, atoms=[*ATOMS[:3], [1, 1, 1], [0, 0, 1]]), "omp fails"),
    "a second gain": (lambda: noisy(GAIN, GAIN), "once"),
    "negative noise": (lambda: noisy(noise="-1"), "at least 0"),
    "a signal before the gain": (lambda: noisy(coefficients("3", "0")), "must come first"),
    "a signal without noise": (lambda: noisy(GAIN, coefficients("3", "0"), noise="0"), "every lambda is safe"),
    "a signal that is too short": (lambda: noisy(GAIN, coefficients("2.999", "0")), "too small"),
    "a signal outside the cone": (lambda: noisy(GAIN, coefficients("3", "-1e-9")), "too small"),
    "a negative coefficient that is large enough": (
        lambda: noisy(ITS_GAIN, coefficients("6", "-1"), atoms=OBTUSE),
        "coefficient 1 is too small",
    ),
    "a signal for no particular noise": (lambda: noisy(GAIN, coefficients("3", "0"), noise=None), "every lambda"),
    "a worst of no outliers": (lambda: noisy(GAIN | {"cells": ""}, atoms=ATOMS[:3]), "expected 0 items"),
    "an unknown key of the gain": (lambda: noisy(GAIN | MORE), "unknown key"),
    "an unknown key of the signal": (lambda: noisy(GAIN, coefficients("3", "0") | MORE), "unknown key"),
    "noise together with lambda": (lambda: noisy(**{"lambda": "1"}), "unknown key"),
    "an unknown key of the lasso": (lambda: signal([3, 0], lasso([0], **MORE)), "unknown key"),
    "an unknown key of its ties": (lambda: signal([3, 2], lasso([0, 2], ties=USABLE | MORE)), "unknown key"),
    "an unknown key of its inliers": (
        lambda: signal([3, 0], lasso([0]), lasso([0], rule="lasso-inliers", **MORE)),
        "unknown key",
    ),
    "an unknown key of its zero": (lambda: signal([3, 0], {"rule": "lasso-zero"} | MORE), "unknown key"),
    "an unknown key of a knot": (lambda: signal([3, 0], knot([], 0, **MORE)), "unknown key"),
    "lambda 0": (lambda: signal([3, 1], level="0"), "positive"),
    "no lambda": (lambda: signal([3, 1], lasso([0]), level=None), "no lambda"),
    "no steps": (lambda: signal([3, 1], steps=0), "from 1"),
    "a wrong sign": (lambda: signal([3, "0.999"], lasso([0, 2])), "wrong sign"),
    "an atom left out": (lambda: signal([3, "1.001"], lasso([0])), "exceeds lambda"),
    "the first atom left out": (lambda: signal(["1.001", 3], lasso([2]), atoms=MEAN[:2]), "atom 0 exceeds"),
    "a negative product left out": (lambda: signal([3, "-1.001"], lasso([0])), "atom 1 exceeds"),
    "a dependent support": (lambda: signal([3, 2], lasso([0, 2, 4])), "these atoms are dependent"),
    "a dependence that doubles miss": (
        lambda: signal([3, 2], lasso([0, 2, 4]), atoms=[["1/3", "5/7"], ["9/11", "1/5"], ["2/9", "7/13"]]),
        "these atoms are dependent",
    ),
    "an atom with both signs": (lambda: signal([3, 2], lasso([0, 1])), "dependent"),
    "a hidden tie": (lambda: signal([3, 2], lasso([0, 2])), "must say which"),
    "an extra atom that is not tight": (lambda: signal([3, 0], lasso([0], ties=USABLE)), "not allowed"),
    "an extra atom outside the span": (lambda: signal([3, 1], lasso([0], ties=USABLE)), "span of the support"),
    "a negative combination": (
        lambda: signal([3, 1], lasso([0], ties=USABLE | {"extra": [2, 4], "coefficients": ["-1", "2"]})),
        "must be positive",
    ),
    "a coefficient of zero": (
        lambda: signal([3, 1], lasso([0], ties=USABLE | {"coefficients": ["0"]})),
        "must be positive",
    ),
    "a vector that misses one idle atom": (
        lambda: signal([3, 1], lasso([0], ties=UNUSABLE), atoms=[*MEAN[:2], MEAN[0]]),
        "not positive",
    ),
    "a vector that meets the support": (
        lambda: signal([3, 2], lasso([0, 2], ties=UNUSABLE | {"pins": [4]})),
        "not orthogonal",
    ),
    "a vector of zeros": (lambda: signal([3, 2], lasso([0, 2], ties=UNUSABLE | {"pins": []})), "not positive"),
    "the inliers first": (lambda: signal([3, 2], {"rule": "lasso-inliers", "cell": [0, 2]}), "must come first"),
    "an outlier among the inliers": (
        lambda: signal([3, 2], lasso([0, 2], ties=USABLE), {"rule": "lasso-inliers", "cell": [0, 4]}),
        "atom 2 is not allowed",
    ),
    "a first knot below the top": (lambda: signal([3, 2], knot([], 2)), "exceeds lambda"),
    "a path that begins lower": (lambda: signal([3, 2], knot([0], 2)), "begins"),
    "a pivot at a negative lambda": (lambda: signal([3, 2], knot([], 1)), "positive lambda"),
    "a pivot in the cell": (lambda: signal([3, 2], knot([], 0), knot([0], 0)), "positive lambda"),
    "two pivots": (lambda: signal([3, 3], knot([], 0, 2)), "expected 1 items"),
    "a knot left out": (lambda: signal([3, 2], knot([], 0), knot([0, 2]), atoms=MEAN[:2]), "does not follow"),
    "a knot repeated": (lambda: signal([3, 2], knot([], 0), knot([], 0)), "does not follow"),
    "a knot after the end": (lambda: signal([3, 0], knot([], 0), knot([0]), knot([0])), "does not follow"),
    "an end that leaves a residual": (lambda: signal([3, 2], knot([], 0), knot([0])), "exceeds lambda"),
    "a tie hidden between knots": (lambda: signal([3, 2], knot([], 0), knot([0], 2), knot([0, 2])), "must say which"),
    "OMP past its steps": (lambda: signal([3, 2], {"rule": "omp-branch", "atoms": [0, 1]}, steps=1), "cannot select"),
    "OMP past lambda": (lambda: signal([3, 1], {"rule": "omp-branch", "atoms": [0, 1]}), "cannot select"),
    "OMP stopped early": (lambda: signal([3, 2], {"rule": "omp-branch", "atoms": [0]}), "does not stop"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_step_is_rejected(name):
    forge, reason = FORGERIES[name]
    with pytest.raises(Rejected, match=reason):
        forge()


@pytest.fixture(scope="module")
def clustered():
    points = [[4, 1, 0], [4, -1, 0], [1, 0, 4], [0, 1, 4]]
    return certify.cluster(points, list("aabb"), rows=True, lambda_="1/2", require="lambda_safe > 0").certificate()


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("question.lambda", "1/100"),
        ("question.lambda", None),
        ("question.labels", list("abab")),
        ("question.steps", 1),
        ("claims.lambda_windows", []),
        ("claims.values.lambda_safe.upper", "0.001"),
        ("claims.values.preserving_error.lower", "0.001"),
        ("claims.verdicts.ssc_bp", "holds"),
    ],
)
def test_an_edited_certificate_is_rejected(clustered, path, value):
    replay(clustered)
    put(forged := deepcopy(clustered), path, value)
    with pytest.raises(Rejected):
        replay(forged)


@pytest.mark.parametrize("claim", ["lambda_windows", "values"])
def test_a_path_that_is_cut_short_proves_no_window(clustered, claim):
    forged = deepcopy(clustered) | {"claims": {claim: clustered["claims"][claim]}}
    steps = forged["evidence"][0]["evidence"]
    del steps[[step["rule"] for step in steps].index("lasso-knot") + 1 :]
    with pytest.raises(Rejected, match="lambda_"):
        replay(forged)


def test_a_point_may_not_represent_itself(clustered):
    forged = clustered | {"claims": {}, "evidence": [{"rule": "lasso", "point": 0, "evidence": [lasso([0])]}]}
    with pytest.raises(Rejected, match="not allowed"):
        replay(forged)


@pytest.mark.parametrize(("change", "reason"), [({"point": 4}, "from 0 to 3"), (MORE, "unknown key")])
def test_a_malformed_group_is_rejected(clustered, change, reason):
    with pytest.raises(Rejected, match=reason):
        replay(clustered | {"claims": {}, "evidence": [{"rule": "lasso", "point": 0, "evidence": []} | change]})


@pytest.mark.parametrize("part", ["lambda", "steps"])
def test_stopped_omp_does_not_pass_for_the_full_pursuit(part):
    options = {"lambda_": 1} if part == "lambda" else {"steps": 1}
    forged = certify.pursue([[1, 0], [0, 1]], [3, 1], [0], only="omp", **options).certificate()
    assert forged["claims"]["verdicts"] == {"omp": "holds"}
    del forged["question"][part]
    with pytest.raises(Rejected):
        replay(forged)
