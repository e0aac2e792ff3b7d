"""A fault in the code that writes numbers can hide a closed form, but cannot show a wrong one."""

import json

import numpy as np
import pytest
import sympy

import certify
from certify.notation import closed_forms
from tests.report.support import THREE_LINES

ROOTS = [[1, 0, "sqrt(2)", 1], [0, 1, "sqrt(3)", 1], [0, 0, 0, 1]]


@pytest.fixture(params=["every text", "one root"])
def planted(request, monkeypatch):
    """A wrong factor of 977, in a number as a whole or deep inside it."""
    text, square_free = closed_forms.exact_text, closed_forms._square_free
    if request.param == "every text":
        monkeypatch.setattr(closed_forms, "exact_text", lambda x, entries: f"977*({text(x, entries)})" if x else "0")
    else:
        monkeypatch.setattr(closed_forms, "_square_free", lambda x: (977 * square_free(x)[0], square_free(x)[1]))
    return request.param


def test_a_wrong_closed_form_is_no_expression(planted):
    value = certify.geometry([[1, 0], [0, 1]]).inradius
    assert value.expr is None or value.expr == sympy.sqrt(2) / 2
    assert certify.geometry([[3, 1, 0], [0, 7, 1], [1, 0, 5]]).inradius.expr is None


def test_a_wrong_dual_point_is_not_listed(planted):
    result = certify.geometry([[1, 1], [0, 1]], list=True)
    with pytest.raises(certify.Undecided, match="not confirmed"):
        list(result.points())
    assert "cut short at 0 of 4" in repr(result) and not result.decided


def test_a_wrong_vector_of_a_pursuit_gives_way_to_its_enclosure(planted):
    coefficients = certify.pursue([[1, 0, 1], [0, 1, 1]], [1, 1]).minimiser.coefficients
    with pytest.raises(certify.Undecided):
        _ = coefficients.expr
    assert repr(coefficients) == "(0, 0, 1.41421...)"


@pytest.mark.parametrize(
    "ask",
    [
        lambda: certify.check(THREE_LINES, "0-2"),
        lambda: certify.check(ROOTS, [0, 1]),
        lambda: certify.geometry(ROOTS, list=True),
        lambda: certify.sparsity(ROOTS, jobs=1),
        lambda: certify.pursue(ROOTS, "a0 + 2*a3", [0, 1]),
        lambda: certify.cluster([[1, 0, 1, 0, 0], [0, 1, 1, 0, 0], [0, 0, 0, 1, 2]], list("aaabb")),
    ],
)
def test_no_page_shows_the_wrong_factor(planted, ask):
    result = ask()
    pages = [repr(result), result.latex(), result.latex(explain=True), result._repr_markdown_()]
    for page in [*pages, json.dumps(result.to_json())]:
        assert not any(sign in page for sign in ("977*", "977\\", "{977", "977/"))


def test_a_wrongly_written_polynomial_is_not_shown(monkeypatch):
    monkeypatch.setattr(closed_forms, "polynomial_text", lambda _: "4*x**2 - 1")
    assert certify.geometry([[1, 0], [0, 1]]).inradius.polynomial is None


@pytest.mark.parametrize("count", [3, 7])
def test_the_long_form_of_ordinary_doubles_is_confirmed(count):
    value = certify.geometry(np.random.default_rng(0).standard_normal((9, count)), as_written=True).inradius
    assert float(value.expr) == pytest.approx(float(value), rel=1e-12)
