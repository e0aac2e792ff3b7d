"""What is claimed about noise under a tolerance is true of its members; without one, rounded data is taken as read."""

from fractions import Fraction

import numpy as np
import pytest

import certify
from certify.exact.errors import InputError, OutOfTime
from tests import lasso_oracle as oracle
from tests.support import ROOT, assert_verifies

TOLERANCES = ("1e-4", "3e-3", "2e-2")


def corners(random, matrix, tolerance, count=6):
    """Members at corners of the box, where a bound is likeliest to break."""
    return [matrix + float(tolerance) * random.choice([-1, 1], np.shape(matrix)) for _ in range(count)]


def holds(value, number):
    return float(value.lower) - 1e-9 <= number <= float(value.upper) + 1e-9


@pytest.mark.parametrize("normalize", [True, False])
def test_the_gain_of_every_member_is_enclosed(normalize):
    random, enclosed = np.random.default_rng(0), 0
    for tolerance in TOLERANCES * 6:
        atoms = np.vstack([4 * np.eye(2, 4, dtype=int), random.integers(-1, 2, (2, 4)) + np.array([0, 0, 3, 0])])
        result = certify.check(atoms, [0, 1], rows=True, noise="1/2", tolerance=tolerance, normalize=normalize)
        for member in corners(random, atoms, tolerance) if "noise_gain" in result.values else ():
            gain = oracle.noise_gain(oracle.unit(member, normalize), [0, 1])
            assert holds(result.noise_gain, gain) and holds(result.lambda_safe, gain / 2)
            enclosed += float(result.noise_gain.upper) < 1.2 * gain
    assert enclosed > 50


@pytest.mark.parametrize("normalize", [True, False])
def test_each_claim_on_a_signal_is_true_of_every_member(normalize):
    random, seen = np.random.default_rng(1), set()
    for tolerance in TOLERANCES * 14:
        atoms, signal = random.integers(1, 4, (4, 3)) * random.choice([-1, 1], (4, 3)), random.integers(1, 5, 3)
        level, steps = random.choice([0.5, 1, 2]), [None, 1, 2][random.integers(3)]
        options = {"lambda_": level, "steps": steps, "tolerance": tolerance, "normalize": normalize}
        result = certify.pursue(atoms, signal, [0, 1], rows=True, **options)
        seen |= {*result.verdicts.items()}
        for member, y in zip(corners(random, atoms, tolerance), corners(random, signal, tolerance), strict=True):
            unit = oracle.unit(member, normalize)
            found, runs = oracle.stretches(unit, y), oracle.stopped_runs(unit, y, level, steps)
            true = {"lasso_support": oracle.in_use(found, level), "selected": sorted(set().union(*runs))}
            assert all(result.claims.get(key, atoms) == atoms for key, atoms in true.items())
            for name, used in zip(("lasso", "omp"), true.values(), strict=True):
                assert result.verdicts[name] in ("undecided", "holds" if {*used} <= {0, 1} else "fails")
            assert holds(result.lambda_trivial, found[0][3]) and holds(
                result.lambda_safe, oracle.lambda_safe(found, [2, 3])
            )
    assert len(seen) == 6


def test_each_claim_on_points_is_true_of_every_member():
    random, labels, seen = np.random.default_rng(2), [0, 0, 1, 1], set()
    for tolerance in TOLERANCES * 6:
        points, level = (
            random.integers(-2, 3, (4, 3)) + 5 * np.eye(3, dtype=int)[labels],
            random.choice([0.05, 0.4, 0.8]),
        )
        result = certify.cluster(points, labels, rows=True, lambda_=level, tolerance=tolerance)
        claimed = [point["verdicts"].get("ssc_lasso") for point in result.points]
        seen |= {*claimed}
        for member in corners(random, points, tolerance, 3):
            right = oracle.right(oracle.points(oracle.unit(member)), labels, level)
            assert all(own in (None, "holds" if true else "fails") for own, true in zip(claimed, right, strict=True))
            assert holds(result.preserving_share, np.mean(right))
    assert seen == {"holds", "fails", None}
    assert_verifies(result)


def test_a_verdict_at_the_threshold_is_withheld():
    result = certify.pursue([[1, 0], [0, 1]], [3, 1], [0], lambda_=1, tolerance="1e-9")
    assert result.verdicts == {"lasso": "undecided", "omp": "undecided"} and not result.decided
    assert {"lasso", "omp", "lasso_support"} <= {*result.within_rounding}
    assert result.satisfies("lasso or lasso_support == 1 or lambda_safe <= 1") == "undecided"
    assert_verifies(result)


def test_a_tie_among_inliers_leaves_the_verdict_but_not_the_support():
    result = certify.pursue([[1, 2, 1], [0, 0, 4]], [3, 0], [0, 1], lambda_=1, tolerance="1e-6")
    assert result.lasso == "holds" and not {"lasso_support", "lasso_unique"} & result.claims.keys()


def test_the_windows_are_not_carried_over():
    points = [[4, 1, 0], [4, -1, 0], [1, 0, 4], [0, 1, 4]]
    result = certify.cluster(points, list("aabb"), rows=True, only="lambda_safe,lambda_trivial", tolerance="1e-6")
    assert "lambda_windows" not in result.claims and not result.decided
    assert result.satisfies("lambda_safe < lambda_trivial") == "undecided"


@pytest.fixture(scope="module")
def planes():
    """Doubles of a hidden rank 2."""
    random = np.random.default_rng(3)
    return np.hstack([random.normal(size=(6, 2)) @ random.normal(size=(2, 5)) for _ in range(2)]), [0] * 5 + [1] * 5


def test_a_hidden_rank_is_refused_only_where_a_verdict_rests_on_it(planes):
    with pytest.raises(InputError, match=r"rank=2.*`lambda_`"):
        certify.cluster(*planes)
    with pytest.raises(InputError, match="rank=2"):
        certify.cluster(*planes, lambda_=0.1, require="ssc_bp")
    result = certify.cluster(*planes, lambda_=0.1)
    assert result.decided and result.tolerance is None and result.verdicts.keys() == {"ssc_lasso"}
    assert {step["rule"] for step in result.certificate()["evidence"]} == {"lasso"}
    assert "numbers exactly as they are written" in " ".join(repr(result).split())
    assert certify.cluster(*planes, lambda_=0.1, tolerance="1e-9").ssc_lasso == result.ssc_lasso
    assert certify.cluster(*planes, lambda_=0.1, rank=2, only="ssc_lasso,ssc_bp").tolerance is not None


def test_a_referee_gets_the_same_reading(planes):
    result, (points, labels) = certify.cluster(*planes, lambda_=0.1), planes
    own = {"against": points, "labels": labels, "lambda_": "1/10"}
    assert certify.verify(result, **own, require="preserving_share > 0").required == "holds"
    assert not certify.verify(result, **own, tolerance="1e-9")
    with pytest.raises(InputError, match="rank=2"):
        certify.verify(result, **own, require="ssc_bp")


def test_a_rounded_signal_is_not_taken_for_a_sum_of_atoms():
    signal = np.array([1 / 3, -1 / 7, 1e-17])
    for options in ({}, {"tolerance": "1e-9"}):
        result = certify.pursue(ROOT / "examples" / "three-lines.csv", signal, "0-2", lambda_=0.01, **options)
        assert Fraction(result.certificate()["question"]["signal"]["coordinates"][2]) == Fraction(1e-17)
        assert (result.tolerance is None) == (not options) and result.lasso == "holds"


def test_a_point_whose_search_was_cut_short_adds_no_claim(monkeypatch):
    def interrupted(*_):
        raise OutOfTime

    monkeypatch.setattr("certify.kernel.noise.signal.Lassos.accept", interrupted)
    points = [[1, 2, 0, 0], [0, 0, 1, 3]]
    result = certify.cluster(points, [0, 0, 1, 1], lambda_="1/2", tolerance="1e-6")
    monkeypatch.undo()
    assert result.claims["values"]["lambda_trivial"]["upper"] == "Infinity"
    assert_verifies(result)
