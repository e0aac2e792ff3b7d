"""`check` and `geometry` against known answers, the oracle, and the symmetries of the problem."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.exact import decide
from certify.kernel.conditions import LADDER
from certify.kernel.partition.signal_rules import Signal
from certify.search import double_description, partition
from tests import oracle
from tests.support import assert_verifies, cases, encloses, narrow, partitions

needs_cdd = pytest.mark.skipif(not double_description.installed(), reason="pycddlib is not installed")


def check(atoms, inliers, **options):
    return certify.check(atoms, inliers, rows=True, **options)


def assert_agrees(result, expected):
    claims = result.claims
    assert (claims["rank"], claims["dual_points"]) == (expected["rank"], expected["dual_points"])
    assert claims.get("verdicts") == expected.get("verdicts")
    assert set(claims.get("ties", ())) == set(expected.get("ties", ()))
    assert not claims.get("ties_undecided")
    for name, number in expected["values"].items():
        assert narrow(claims["values"][name]), name
        if isinstance(number, str):  # a known answer has 60 digits
            assert abs(Fraction(claims["values"][name]["lower"]) - Fraction(number)) < max(1, Fraction(number)) / 10**28
        else:
            assert encloses(claims["values"][name], number), name


@pytest.mark.parametrize("engine", ["auto", "walk"])
@pytest.mark.parametrize("case", cases("check") + cases("geometry"), ids=lambda case: case["name"])
def test_known_answers(case, engine):
    result = getattr(certify, case["command"])(case["atoms"], case.get("inliers"), rows=True, engine=engine)
    assert_agrees(result, case["expect"])
    assert_verifies(result)


@settings(max_examples=150)
@given(st.one_of(partitions(), partitions(nudged=True)), st.booleans(), st.sampled_from(["auto", "walk"]))
def test_agrees_with_the_oracle(problem, normalize, engine):
    result = check(*problem, normalize=normalize, engine=engine)
    assert_agrees(result, oracle.check(*problem, normalize))
    assert_verifies(result)
    assert repr(result).endswith(".")


@needs_cdd
@settings(max_examples=60)
@given(st.one_of(partitions(), partitions(nudged=True)))
def test_both_engines_agree(problem):
    by_cdd, by_walk = (check(*problem, engine=engine) for engine in ("cdd", "walk"))
    assert (by_cdd.method, by_walk.method) == ("pycddlib", "the walk")
    assert by_cdd.claims == by_walk.claims


@settings(max_examples=60)
@given(st.one_of(partitions(), partitions(nudged=True)))
def test_tier_1_changes_nothing(problem):
    claims = []
    for threshold in (0, 10**30):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(decide, "FLOATS_FROM", threshold)
            claims.append(check(*problem, engine="walk").claims)
    assert claims[0] == claims[1]


@settings(max_examples=100)
@given(st.one_of(partitions(), partitions(nudged=True)), st.booleans())
def test_bounds_and_witnesses_alone_never_contradict_the_oracle(problem, enumerate_after):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(partition, "AT_ONCE", -1)
        patch.setattr(partition.Enumeration, "within_reach", enumerate_after)
        result = check(*problem, verdicts_only=True)
    expected = oracle.check(*problem)
    for name, verdict in result.verdicts.items():
        assert verdict == expected["verdicts"][name] or (
            verdict == "undecided" and name != "omp" and not enumerate_after
        )
    assert all(encloses(claim, expected["values"][name]) for name, claim in result.claims["values"].items())
    assert_verifies(result)


@settings(max_examples=60)
@given(partitions())
def test_verdicts_obey_the_ladder(problem):
    holding = [bool(check(*problem, only=name).verdicts[name]) for name in ("theorem14", *LADDER)]
    assert holding == sorted(holding)


@settings(max_examples=50)
@given(partitions(), st.randoms(use_true_random=False))
def test_scaling_signs_order_and_rotation_change_nothing(problem, random):
    atoms, inliers = problem
    order = random.sample(range(len(atoms)), len(atoms))
    moved = [[x * Fraction(k, 7) for x in atoms[j]] for j in order for k in [random.choice([-9, -1, 2, 30])]]
    for _ in range(3):
        i, j = random.sample(range(len(atoms[0])), 2)
        c, s = random.choice([(Fraction(3, 5), Fraction(4, 5)), (Fraction(5, 13), Fraction(-12, 13))])
        for atom in moved:
            atom[i], atom[j] = c * atom[i] - s * atom[j], s * atom[i] + c * atom[j]
    assert check(moved, [order.index(j) for j in inliers]).claims == check(atoms, inliers).claims


@settings(max_examples=30)
@given(partitions())
def test_the_gram_matrix_gives_the_same_answers(problem):
    atoms, inliers = problem
    gram = [[sum(x * y for x, y in zip(a, b, strict=True)) for b in atoms] for a in atoms]
    result = certify.check(gram, inliers, gram=True)
    assert result.claims == check(atoms, inliers).claims
    assert repr(result).startswith(f"{len(atoms)} atom")


def signal_of(result, value):
    (*_, last) = (found.witness for found in result.proof.found(value) if isinstance(found.witness, Signal))
    return [str(x) for x in last.row]


@settings(max_examples=120)
@given(partitions(), st.booleans())
def test_each_failure_has_a_signal_that_really_goes_wrong(problem, verdicts_only):
    atoms, inliers = problem
    result = check(atoms, inliers, verdicts_only=verdicts_only)
    if not result.omp:
        firsts = {branch[0] for branch in oracle.omp_branches(atoms, signal_of(result, "omp_ratio"))}
        assert firsts - set(inliers)
        assert result.omp.tie is not False or not firsts & set(inliers)
    if not result.bp:
        assert set(oracle.bp_minimisers(atoms, signal_of(result, "bp_ratio"))["used"]) - set(inliers)
