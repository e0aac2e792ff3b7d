"""Closed forms, minimal polynomials, values in Python, and reports that are cut short."""

import json
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from flint import fmpq, fmpz_poly
from hypothesis import given, settings

import certify
from certify.exact.errors import OutOfTime
from certify.kernel.proof import Value
from certify.notation import checked
from certify.notation.digits import telling_digits
from certify.questions import partition_result
from certify.report import pages
from certify.runtime.interruption import deferring
from tests.report.support import THREE_LINES, example
from tests.support import partitions, run


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(3)/2",
        "cos(pi/14)",
        "tan(pi/7)",
        "cos(pi/8)/sqrt(2)",
        "sqrt((5 + 2*sqrt(5))/15)",
        "(sqrt(2) + sqrt(6))/2",
        "sqrt(7 + sqrt(2))/3",
        "549/sqrt(708205)",
        "sqrt(10007/10009)",
    ],
)
def test_a_value_comes_back_as_a_person_wrote_it(text):
    assert certify.geometry([[text]], normalize=False).inradius.exact == text


def test_a_near_miss_gets_no_closed_form_and_no_polynomial():
    value = certify.geometry([["sqrt(3)/2 + 1e-400"]], normalize=False, as_written=True).inradius
    assert (value.exact, value.polynomial) == (None, None)


def test_a_polynomial_is_shown_only_once_it_is_proved(monkeypatch):
    monkeypatch.setattr(checked, "likely_polynomial", lambda *_: fmpz_poly([-4, 9]))
    assert checked.short_polynomial(Value.point(fmpq(2, 3))) == "3*x - 2"
    assert checked.short_polynomial(Value.point(fmpq(2, 3) + fmpq(1, 10**100))) is None


def test_a_long_closed_form_gives_way_to_its_minimal_polynomial():
    result, text = example("geometry"), "82561*x**8 - 52680*x**6 + 11590*x**4 - 1000*x**2 + 25"
    assert (result.inradius.exact, result.inradius.polynomial) == (None, text)
    assert f"a root of {text}" in repr(result) and "82561x^{8}" in result.latex()
    assert certify.verify(result).to_json()["values"]["inradius"]["polynomial"] == text
    assert "polynomial" not in json.dumps(result.certificate())
    x = result.inradius.expr.evalf(80)
    assert abs(82561 * x**8 - 52680 * x**6 + 11590 * x**4 - 1000 * x**2 + 25) < 1e-70


@settings(max_examples=15)
@given(partitions())
def test_expressions_lie_in_their_intervals(case):
    atoms, inliers = case
    for value in certify.check(atoms, inliers, rows=True).values.values():
        number = Fraction(str(value.expr.evalf(60)))
        assert Fraction(value.lower) - Fraction(1, 10**55) <= number <= Fraction(value.upper) + Fraction(1, 10**55)


def test_ten_thousand_digits_reach_sympy_and_mpmath():
    value = certify.check(THREE_LINES, "0-2", digits=10_000).inradius
    assert value.expr == sympy.sqrt(3) / 2 and len(value.lower) == 10_002
    with mpmath.workdps(10_100):
        lower, upper = map(mpmath.mp.make_mpf, value.interval._mpi_)
        assert lower < mpmath.sqrt(3) / 2 < upper and upper - lower < mpmath.mpf(10) ** -9_999


def test_an_expression_may_have_ten_thousand_digits():
    value = certify.geometry([["1" + "0" * 9_999 + "/7"]], normalize=False).inradius
    assert value.exact is None and value.expr == sympy.Rational(10**9_999, 7)
    assert value.interval.a > mpmath.mpf(10) ** 9_998


def test_bounds_alone_have_an_interval_and_no_expression():
    value = example("undecided").omp_ratio
    assert value.expr is None and (value.interval.a, value.interval.b) == (0, mpmath.inf)


def test_bounds_that_a_certificate_gives_as_fractions_can_be_shown():
    certificate = example("three lines").certificate()
    certificate["claims"]["values"]["inradius"] = {"lower": "2/3", "upper": "8/9", "exact": None}
    valid = certify.verify(certificate)
    assert repr(valid.inradius) == "[0.666666, 0.888889]" and "[0.666666, 0.888889]" in valid.latex()


def test_digits_are_added_until_two_bounds_are_seen_apart():
    left, right = {"lower": "0.70710678", "upper": "0.70710679"}, {"lower": "0.70710681", "upper": "1"}
    assert telling_digits(left, right) == 9


@pytest.mark.parametrize("stop", [OutOfTime, KeyboardInterrupt])
def test_a_report_that_cannot_be_finished_still_has_the_verdicts(monkeypatch, stop):
    def slow(_):
        raise stop

    monkeypatch.setattr(pages, "findings", slow)
    with deferring():
        text = " ".join(repr(example("three lines")).split())
    assert "drc not met (tie) omp fails (tie) bp holds" in text and "sqrt(3)/2" in text and "no time" in text


@pytest.mark.parametrize("stop", [OutOfTime, KeyboardInterrupt])
def test_a_list_streams_and_says_when_it_is_cut_short(monkeypatch, stop):
    lines = []

    def tick():
        if len(lines) > 3:
            raise stop

    result = certify.geometry(np.eye(5, dtype=int), list=True)
    monkeypatch.setattr(partition_result, "tick", tick)
    with deferring():
        result.write(lambda text: lines.append(text) or True)
    assert len(lines) == 5 and "cut short at 3 of 32 dual points" in lines[-1] and not result.decided
    with deferring():
        answer = result.to_json()
    assert (answer["points"], answer["points_complete"]) == ([], False)


def test_a_list_ends_when_no_one_reads_it():
    result, lines = certify.geometry(np.eye(5, dtype=int), list=True), []
    result.write(lambda text: lines.append(text) or len(lines) < 3)
    assert len(lines) == 3 and result.decided


def test_a_whole_list_is_decided():
    done = run("geometry", THREE_LINES, "--inliers", "0-2", "--list")
    assert (done.returncode, done.stdout.count("  cell ")) == (0, 6)
