"""Signs of functions at points and on intervals, against values that are known."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certify.exact.errors import Undecided
from certify.kernel.claims import read_closed_form
from certify.kernel.family.dictionary import Parametric
from certify.kernel.family.roots import Root
from certify.logic.family.shrinking import cover
from tests.kernel.family.support import function


def sign(text, low, high=None, exactly=True):
    return function(text, low, high, exactly).sign()


@pytest.mark.parametrize("exactly", [True, False], ids=["roots in the ring", "roots left undone"])
@pytest.mark.parametrize(
    ("text", "at", "expected"),
    [
        ("sqrt(1+t**2)-sqrt(3)", "sqrt(2)", 0),
        ("sqrt(1+t**2)+sqrt(3)", "sqrt(2)", 1),  # its conjugate is zero
        ("sqrt(1+t**2)-sqrt(3)-1e-400", "sqrt(2)", -1),
        ("t-2**(1/3)", "2**(1/3)", 0),
        ("t-2**(1/3)+1e-400", "2**(1/3)", 1),
        ("t+sqrt(2)", "sqrt(2)", 1),
        ("sqrt(t+sqrt(t+2))-2", "2", 0),
        ("sqrt((t-3)**2*(t+1))-sqrt(3)", "2", 0),
        ("sqrt(t-sqrt(2))", "sqrt(2)", 0),
    ],
)
def test_the_sign_at_a_point(text, at, expected, exactly):
    assert sign(text, at, exactly=exactly) == expected


@pytest.mark.parametrize("exactly", [True, False], ids=["roots in the ring", "roots left undone"])
@pytest.mark.parametrize(
    ("text", "low", "high", "expected"),
    [
        ("t**2-2", "0", "sqrt(2)", -1),
        ("sqrt(t)*sqrt(t+1)-sqrt(t**2+t)", "0", "5", 0),  # zero, although it does not look so
        ("(sqrt(t)*sqrt(t+1)+sqrt(t**2+t))*(t-7)", "0", "5", -1),  # its norm is the zero polynomial
        ("sqrt(1+t**2)+t", "-100", "100", 1),
        ("(3*t-1)**2+1e-50", "0", "1", 1),
        ("sqrt(2)*t+1", "0", "1", 1),  # its conjugate has a root
    ],
)
def test_a_constant_sign_on_an_interval(text, low, high, expected, exactly):
    assert sign(text, low, high, exactly) == expected


@pytest.mark.parametrize("exactly", [True, False], ids=["roots in the ring", "roots left undone"])
@pytest.mark.parametrize(
    "text",
    [
        "(t**2-2)**2",
        "t-2",  # zero at the sample
        "t-1",  # and on the edge of two cells
        "(sqrt(t)*sqrt(t+1)+sqrt(t**2+t))*(3*t-1)",
        "sqrt(t)*sqrt(t+1)*(3*t-1)+sqrt(t**2+t)*(3*t-1)**3",
        "sqrt(t)+sqrt(t+1)-sqrt(3*t+2)",
    ],
)
def test_no_sign_is_given_where_it_changes(text, exactly):
    with pytest.raises(Undecided):
        sign(text, "0", "5", exactly)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("text", ["sqrt(t**2)-21/20", "sqrt(t**2*(1+t**2))-21/20*sqrt(1+t**2)", "1/sqrt(t**2)-20/21"])
def test_the_root_of_a_square_has_either_sign(text, side):
    with pytest.raises(Undecided):
        sign(text, *sorted([f"{side}/2", f"{3 * side}"], key=read_closed_form), exactly=False)


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1, max_size=4))
def test_a_maximum_is_cut_only_where_its_sign_changes(lines):
    family = Parametric([["t"]], False, True, "t")

    def of_maximum(place):
        t = family.reader(place, 0).u
        best = 0 * t - 100
        for a, b in lines:
            best = t.larger(best, a * t + b)
        return best.sign()

    def truth(x):
        top = max(a * x + b for a, b in lines)
        return 1 if top > 0 else -1 if top < 0 else 0

    found = sorted(cover(family.line, Root(-4), Root(4), of_maximum))
    assert [Root(-4), *(high for _, high, _ in found)] == [*(low for low, _, _ in found), Root(4)]
    for low, high, side in found:
        assert {truth(low.number + (high.number - low.number) * k / 64) for k in range(1, 64)} == {side}
        assert high == Root(4) or truth(high.number) == 0
