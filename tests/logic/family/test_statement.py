"""Statements about every value of the parameter."""

from contextlib import suppress
from itertools import count
from types import SimpleNamespace

import pytest
from flint import fmpq

import certify
from certify.exact import clock
from certify.exact.errors import OutOfTime
from certify.kernel.certificate import replay
from certify.kernel.family.proof import Family
from certify.logic.family.statement import ForAll
from tests.kernel.family.support import EQUICORRELATED, TILT, ask, point, root, step, written

BASIS, COHERENCE = [{"rule": "basis", "atoms": [0]}], [{"rule": "coherence"}]
HOLDS = {"omp": "holds"}
# On [0, 4], an atom is zero at 0, OMP has a tie at 2, and there is no evidence past 3.
LEANING = [[1, 0], ["t", "t*(t-2)"]]
STEPS = [
    step("0", None, None),
    step("0", "2", COHERENCE, values={"coherence": "1/sqrt(1+(t-2)**2)"}),
    step("0", "2", BASIS, HOLDS),
    step("2", None, BASIS + COHERENCE, {"omp": "fails"}),
    step("2", "3", BASIS + COHERENCE),
    step("3", None, BASIS + COHERENCE, HOLDS),
]


def bound(statement, low="0", high="3", steps=STEPS, atoms=LEANING, **question):
    return ForAll(statement).about(replay(written(atoms, low, high, steps, **question or {"inliers": [0]}))[0])


@pytest.mark.parametrize(
    ("statement", "truth"),
    [
        ("0 < t < 2 or t == 3 implies omp", True),
        ("(t != 2 or not omp) and (defined or 0 >= t)", True),
        ("t > 2 implies omp", None),  # no step states it
        ("t > 2 implies omp and 1 < 2", True),  # but a comparison has the evidence replayed
        ("defined implies (tie(omp) implies t == 2) and (t == 2 implies tie(omp))", True),
        ("defined implies coherence**2 * (1 + (t-2)**2) == 1 and atoms == 2", True),
        ("defined implies dual_coherence >= 0", True),
        ("defined implies dual_coherence <= 1/100", None),
        ("t*t >= 0 or prc", True),
        ("1/t > 0", None),
        ("t == 0 or 1/t > 0", True),
        ("t > 0 implies t*t > sqrt(2) - sqrt(3)", True),
        ("defined implies prc", None),
    ],
)
def test_what_the_evidence_shows(statement, truth):
    assert bound(statement).everywhere() == (truth, None, False)


@pytest.mark.parametrize(
    ("statement", "low", "high", "undefined"),
    [
        ("defined", "0", "0", False),
        ("prc", "0", "0", True),
        ("t > 0 or tie(prc)", "0", "0", True),
        ("t*t >= 0 and coherence >= 0*t", "0", "0", True),
        ("omp", "2", "2", False),
        ("t <= 1 or t >= 5", "1", "3", False),
        ("2 > t or t > 2", "2", "2", False),
        ("t*t != 2", "sqrt(2)", "sqrt(2)", False),
        ("t*t != 2 and t*t != 9", "3", "3", False),
        ("t*t < 8", "sqrt(8)", "3", False),
        ("defined implies coherence != 1/sqrt(2) or t > 2", "1", "1", False),
    ],
)
def test_where_a_statement_is_false(statement, low, high, undefined):
    answer = bound(statement).everywhere()
    assert (answer.truth, answer.undefined) == (False, undefined)
    assert (answer.span.low.u, answer.span.high.u) == (root(low), root(high))


@pytest.mark.parametrize(
    ("low", "high", "steps", "truth"),
    [("3", "3", STEPS, True), ("3", "4", STEPS, None), ("1", "2", STEPS[1:3], None), ("1/2", "1", STEPS, True)],
)
def test_the_evidence_must_cover_the_range_and_may_reach_past_it(low, high, steps, truth):
    assert bound("omp and t*t > 1/5", low, high, steps, inliers=[0]).everywhere().truth is truth


def test_an_angle_in_radians_is_a_threshold_and_a_counterexample():
    atoms, steps = [[1, 0], ["cos(t)", "sin(t)"]], [step("-1/2", "1/2", COHERENCE, chart=1)]
    assert bound("coherence == -cos(t) and dimension == 2", "3", "4", steps, atoms).everywhere().truth
    assert bound("t != 7/2 and atoms == 2", "3", "4", [], atoms, level=1).everywhere().span.low.radians == (
        fmpq(7, 2),
        0,
    )


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("tie(t > 1)", "tie takes the name of a verdict"),
        ("tie(t)", "not a verdict"),
        ("t < 9 or spark", "not a verdict"),
        ("t < 9 or spark > 1", "not a number"),
        ("t < 9 or cos(t) > 1", "cannot be written"),
    ],
)
def test_a_statement_is_refused_before_it_is_decided(statement, reason):
    with pytest.raises(certify.InputError, match=reason):
        bound(statement)


def test_a_true_statement_is_not_false_whenever_the_time_runs_out(monkeypatch):
    found = set()
    for ticks in range(0, 60, 3):
        statement = bound("cos(t) < 2 or prc", "0", "0", STEPS[:1], [[1], ["sin(t)"]])
        monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=count().__next__))
        with suppress(OutOfTime), clock.time_limit(ticks):
            found.add(statement.everywhere().truth)
    assert found - {None} == {True}


@pytest.mark.parametrize(
    ("statement", "counterexample"),
    [
        ("t > pi/4 implies prc", None),
        ("pi/4 <= t implies prc", "pi/4"),
        ("t > 0.7854 implies prc", None),
        ("cos(t) < 1/3 implies theorem14", None),
        ("tie(prc) implies t == pi/4", None),
        ("not tie(theorem14)", "acos(1/3)"),
        ("t != 1 or not omp", "1"),
        ("omp_ratio == cos(t) and inradius == sqrt(2)/2 and rank == 2", None),
        ("omp_ratio != 1/2", "pi/3"),
        ("sqrt(rank) * inradius == 1", None),
        ("bp_ratio == 0", "0"),
        ("t > pi/4 implies theorem14", "pi/3"),
    ],
)
def test_an_angle(statement, counterexample):
    result = ask(TILT, [0, 1], 0, "pi/2", only="prc", require=statement)
    assert result.required == ("holds" if counterexample is None else "fails")
    assert (result.counterexample and result.counterexample.exact) == counterexample


@pytest.mark.parametrize(
    ("statement", "truth"),
    [
        ("t < 1 implies t <= -1/5 or omp", "holds"),
        ("defined implies coherence == abs(t)", "holds"),
        ("defined implies dimension == 6 or t == 1 or t == -1/5", "holds"),
        ("5*t >= -1 implies defined", "holds"),
        ("5*t >= -1 implies coherence <= 1", "holds"),
        ("prc or not prc", "fails"),
        ("coherence <= 1", "fails"),
        ("defined implies 1/coherence > 0", "undecided"),
    ],
)
def test_where_there_is_no_dictionary(statement, truth):
    assert ask(EQUICORRELATED, [0, 1, 2], -1, 1, gram=True, only="omp", require=statement).required == truth


def test_what_was_not_asked_is_undecided():
    result = ask(TILT, [0, 1], 0, "pi/2", only="theorem14")
    assert (result.satisfies("t > 0 implies bp"), result.satisfies("t > 1.3 implies theorem14")) == (
        "undecided",
        "holds",
    )


@pytest.mark.parametrize("statement", ["t + 1 > 2", "cos(t/2) > 0", "s > 0", "level(omp) > 1"])
def test_what_cannot_be_decided_is_refused(statement):
    with pytest.raises(certify.InputError):
        ask(TILT, [0, 1], 0, 1, require=statement)


def test_a_counterexample_in_a_narrow_interval_is_exact():
    found = ask(TILT, [0, 1], 0, 1, only="prc", require="t > 0.785398163397 implies prc").counterexample
    assert found.exact is not None and 0.785398163397 < float(found) <= 0.7853981633974484


def test_the_root_of_a_square_is_not_negative():
    result = ask([[1, 0], ["t", 1]], [0], -3, "-1/2", only="omp", require="sqrt(t**2) != 21/20")
    assert (result.required, result.counterexample.exact) == ("fails", "-21/20")


def test_a_parameter_does_not_take_the_name_of_a_result_in_any_case():
    with pytest.raises(certify.InputError, match="both the parameter and a result"):
        ask([[1, 0], ["Coherence", 1]], [0], 2, 3, parameter="Coherence", require="Coherence > 1")


@pytest.mark.parametrize(("u", "tie"), [("1", True), ("2", False)])
def test_a_verdict_that_fails_may_or_may_not_be_a_tie(u, tie):
    steps = [step(u, None, BASIS, {"omp": "fails"})]
    family = replay(written([[1, 0], ["t", 1]], u, u, steps, normalize=False, inliers=[0]))[0]
    assert ForAll("tie(omp)").about(family).everywhere().truth is tie


@pytest.mark.parametrize(
    ("statement", "truth"),
    [
        ("t > coherence", True),
        ("t > sqrt(2)*t - 1 and t*t > 1/sqrt(2)", True),
        ("coherence >= 0 and bp_ratio >= 0", True),
        ("coherence < 1", None),
        ("coherence < 9", True),
        ("sqrt(coherence + 1) < t + 1", True),
        ("bp_ratio < 9 or omp_ratio < 9", None),
        ("coherence > 0", None),
        ("sqrt(2) > 1 or prc", True),
    ],
)
def test_a_value_that_is_only_bounded(statement, truth):
    steps = [step("1/2", "2", COHERENCE if statement == "t > coherence" else [])]
    assert bound(statement, "1", "3/2", steps).everywhere().truth is truth


def test_a_statement_on_an_interval_from_the_end_of_a_chart():
    steps = [step("1", "0", [], chart=1) | {"from": point("1")}]
    assert bound("cos(t) < 0", "2", "3", steps, [[1, 0], ["cos(t)", 1]]).everywhere().truth


def test_a_threshold_with_every_inverse_function():
    assert bound("t <= acos(0) + 0*asin(0) + 0*atan(0)", "0", "1", [], [[1], ["cos(t)"]]).everywhere().truth


def test_a_step_is_replayed_only_if_that_is_needed(monkeypatch):
    replayed, sound = [], Family.replayed
    formula = step("0", "2", COHERENCE, values={"coherence": "1/sqrt(1+(t-2)**2)"})
    steps = [formula, step("0", "1", BASIS, HOLDS), step("1/4", "1", []), step("0", "1/8", COHERENCE * 2)]
    steps += [step("5", "6", COHERENCE * 3)]
    near, far = bound("t*t < 9", "1/2", "3/4", steps), bound("t*t < 9 and coherence > 0", "1/2", "3/2", steps)
    settled = bound("omp or t*t < 9", "1/2", "3/4", steps[1:2])
    monkeypatch.setattr(Family, "replayed", lambda *given: replayed.append(given[-1].value) or sound(*given))
    assert settled.everywhere().truth and replayed == []
    assert near.everywhere().truth and {str(x) for x in replayed} == {str(BASIS), "[]"}
    assert far.everywhere().truth
