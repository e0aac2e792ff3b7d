"""Signs of functions at points and on intervals, against values that are known."""

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from certify.exact.errors import Undecided
from certify.kernel.claims import read_closed_form
from certify.kernel.family import ring
from certify.kernel.family.dictionary import Parametric
from certify.kernel.family.places import Cell, Interval
from certify.kernel.family.probes import Probe
from certify.kernel.family.roots import Root
from certify.logic.family.shrinking import cover
from tests.kernel.family.support import function, root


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


class Watched(Interval):
    """An interval that notes the cells on which it seeks exact cuts."""

    def __init__(self, low, high):
        family = Parametric([["t"]], False, True, "t")
        super().__init__(family.line, root(low), root(high))
        self.reader, self.asked = family.reader(self, 0), []

    def exact_cuts(self, cell, term):
        self.asked.append(cell.ends)
        return super().exact_cuts(cell, term)

    def of(self, text):
        return self.reader.numbers([text])[0]


@pytest.mark.parametrize("cell", [Cell(0, 0), Cell(-3, 2), Cell(5, -7), Cell(3**200, -300)])
def test_the_halves_and_the_ball_of_a_cell_are_just_the_cell(cell):
    (low, high), line = cell.ends, Watched(0, 1).line
    assert [half.ends for half in cell.halves] == [(low, (low + high) / 2), ((low + high) / 2, high)]
    ball = line.probe(cell).look(line.u)[1]
    assert ball.mid().fmpq() == (low + high) / 2 and 1 <= 2 * ball.rad().fmpq() / (high - low) < fmpq(101, 100)


@pytest.mark.parametrize("power", [1, 41], ids=["cheap", "dear"])
@pytest.mark.parametrize(
    ("low", "zero", "high"),
    [
        ("0.89", "0.9", "0.91"),
        ("-1001", "-1000.01", "-1000"),
        ("1/3", "700", "701"),
        ("-1", "1e29", "1e30"),
        ("-1e-9", "1e-30", "1e-9"),
        ("7", "8+1e-60", "8+sqrt(2)*1e-60"),
        ("8-sqrt(2)*1e-60", "8-1e-60", "9"),
    ],
)
def test_a_zero_is_found_wherever_it_lies(low, zero, high, power):
    text = f"(t-({zero}))*(1+t**{power - 1})"
    with pytest.raises(Undecided, match="may change"):
        sign(text, low, high)
    assert (sign(text, low, zero), sign(text, zero, high)) == (-1, 1)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("middle", [fmpq(1, 7), fmpq(29, 7)])
def test_a_function_that_is_zero_but_for_a_narrow_bump(middle, side):
    def bump(height):
        t = function("t", 0, 5)
        return side * t.larger(0, height - (t - middle) * (t - middle))

    assert bump(0).sign() == 0
    with pytest.raises(Undecided):
        bump(fmpq(1, 10**9)).sign()


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("zero", [0, 1, fmpq(1, 3)])
def test_a_function_that_touches_zero_from_one_side(zero, side):
    t = function("t", -1, 9)
    for x in ((t - zero).size(), (t - zero).size().sqrt(), ((t - zero) * (t - zero)).sqrt(), t.larger(0, t - zero)):
        with pytest.raises(Undecided):
            (x + 0 if side > 0 else x * -1 + 0).sign()


def test_a_function_that_is_zero_throughout_may_have_cuts_and_factors_that_change_sign():
    assert sign("(t*t-2)*(sqrt(t)*sqrt(t+1)-sqrt(t**2+t))", 0, 5) == 0
    t = function("t", 0, 5)
    assert (t.larger(t - 1, -1) * 0).sign() == 0


def test_the_sign_of_one_operand_says_nothing_of_a_sum_nor_if_it_is_zero_of_a_maximum():
    t = function("t", 0, 5)
    assert (t.sign(), (0 * t).sign()) == (1, 0)
    for x in (t + t.larger(-1, -t - 1), t.larger(0, t - 4)):
        with pytest.raises(Undecided):
            x.sign()


@pytest.mark.parametrize("side", [1, -1])
def test_a_sign_that_follows_from_others_needs_no_cuts(side):
    place = Watched(0, 1)
    t, x = place.of("t"), place.of("1-t")
    assert (t.sign(), x.sign()) == (1, 1)
    place.asked.clear()
    found = [t.sqrt() * x * side, 1 / x.sqrt(), t.larger(x, t - 1), 0 * t]
    assert [y.sign() for y in found] == [side, 1, 1, 0] and place.asked == []


@pytest.mark.parametrize(
    ("text", "low", "high", "expected"),
    [
        ("t**100+t*t-t+1", 0, 1, 1),
        ("t-t*t-t**100-1", 0, 1, -1),
        ("(t**100+t*t-t+1)/10**9", 0, 1, 1),
        ("(t-3)**40+1/10", "2.75", "3.25", 1),
        ("t**40-2", 0, "1.017479692102", -1),
        ("t**40-2", "1.017479692103", 2, 1),
        ("t**40-2", "-1.017479692102", 0, -1),
        ("t**40-2", 0, 1, -1),
        ("t**40-2", -1, 0, -1),
        ("1/t**40", 0, 1, 1),
    ],
)
def test_exact_cuts_are_not_sought_where_balls_will_do(text, low, high, expected):
    place = Watched(low, high)
    x = place.of(text)
    place.asked.clear()
    assert (x.sign(), place.asked) == (expected, [])


def test_cells_are_halved_only_while_that_may_save_work():
    widths = []
    for text in ("t*t-2", "t**38*(t*t-2)", "(t**256+1)**2*(t*t-2)"):
        place = Watched(1, "sqrt(2)")
        assert place.of(text).sign() == -1
        widths.append(max(high - low for low, high in place.asked))
    assert widths[0] >= fmpq(1, 2) > widths[1] > widths[2]


@pytest.mark.parametrize("side", [1, -1])
def test_the_change_that_is_nearest_the_sample_is_found_first(side):
    place = Watched(0, 16)
    with pytest.raises(Undecided, match=f"near u = {place.sample.rational + side}"):
        place.of(f"((t-{place.sample.rational})*{side}-1)*((t-{place.sample.rational})*{side}+5)*(1+t**80)").sign()


def test_past_the_limits_a_sign_is_given_only_where_balls_show_it(monkeypatch):
    monkeypatch.setattr(ring, "MOST_DEGREE", 8)
    text = "t**12-2"  # its zero is 1.05946309…
    assert (sign(text, 0, "1.059463"), sign(text, "1.059464", 2)) == (-1, 1)
    with pytest.raises(Undecided, match=r"past the limits, near u = 1\.05946"):
        sign(text, 0, 2)


@pytest.mark.parametrize("side", [1, -1])
def test_a_ball_that_ends_at_zero_shows_no_sign(side, monkeypatch):
    """Arb rounds such a ball outwards, so here it is trimmed to the side on which the function lies."""
    x, look = function(f"{side}*(3*t-1)**2", 0, 1), Probe.look

    def trimmed(probe, term):
        same, ball = look(probe, term)
        return same, ball.nonnegative_part() if side > 0 else (-ball).nonnegative_part().neg(exact=True)

    monkeypatch.setattr(Probe, "look", trimmed)
    with pytest.raises(Undecided):
        x.sign()
