"""Statements about every value of the parameter."""

import pytest

import certify
from tests.kernel.family.support import EQUICORRELATED, TILT, ask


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
