"""Terms, their branches, and the points at which they may begin or cease to be zero."""

import pytest
from flint import fmpq

from certify.exact.errors import Undecided
from certify.kernel.family import terms
from certify.kernel.family.roots import Root
from tests.kernel.family.support import function, reader, root


def test_a_maximum_keeps_each_operand_once_and_only_the_largest_fraction():
    t = function("t", 0)
    assert t.larger(t, t).term is t.term and t.larger(2, 3).term.rational == 3
    assert t.larger(t.larger(3, t), t.larger(t, 2)).term.operands == ((t * 0 + 3).term, t.term)
    assert [x.term.rational for x in (t, 1 / (t + 1), t.larger(t, 0), t - t)] == [None, None, None, 0]


def test_the_branches_are_all_the_choices_that_are_defined_somewhere():
    t = function("t", 2)
    line, x = t.place.line, t.larger(t, 0)
    assert line.branches((1 / x).term) == [(1 / t).term]
    assert {*line.branches(t.larger(x + t.larger(-t, 1), 5).term)} == {
        y.term for y in (t * 0, t + 1, -t, t * 0 + 1, t * 0 + 5)
    }


def test_the_limit_on_branches(monkeypatch):
    monkeypatch.setattr(terms, "MOST_BRANCHES", 6)
    t = function("t", 2)
    line, two, three = t.place.line, t.larger(t, t * t), t.larger(t.larger(t, 5 * t), 9 * t)
    assert len(line.branches((two + three).term)) == 6
    assert len(line.branches(t.larger(three + 1, three + 2).term)) == 6
    for past in (three + three, t.larger(two + three, 1)):
        with pytest.raises(Undecided, match="too many cases"):
            line.branches(past.term)


def test_the_limit_on_nesting():
    x = function("t", 2)
    for _ in range(159):
        x = x.sqrt()
    with pytest.raises(Undecided, match="nested"):
        x.sqrt()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(t*t-2)*(t-7)/(t+4)", ["-sqrt(2)", "sqrt(2)"]),
        ("sqrt(t)-2", ["4"]),
        ("sqrt(t*t)-2", ["-2", "2"]),
        ("sqrt(t*t)+sqrt((t-1)**2)-4", ["-3/2", "5/2"]),
        ("sqrt(t)+sqrt(4*t)-2", ["4/9", "4"]),
        ("1/(sqrt(t*t)+t)-1", ["1/2"]),
    ],
)
def test_the_cuts_are_the_zeros_for_each_sign_of_the_roots(text, expected):
    x = function(text, 1, exactly=False)
    assert sorted({*x.place.line.cuts(x.term, fmpq(-5), fmpq(5))}) == [*map(root, expected)]


def test_past_the_degree_limit_a_term_has_a_sign_but_no_cuts():
    x = function("(t**256)**5-2", 1)
    assert x.sign() == -1
    with pytest.raises(Undecided, match="degree"):
        x.place.line.cuts(x.term, fmpq(0), fmpq(2))


def test_a_root_is_left_undone_when_there_is_no_room_or_no_quotient():
    t = function("t", 2)
    roots = [(t + k).root() for k in range(5)] + [t.larger(t, 1).root()]
    assert [float(x.ball()) ** 2 for x in roots] == pytest.approx([2, 3, 4, 5, 6, 2])
    assert [x.term.quotient is not None for x in roots] == [True] * 3 + [False] * 3
    assert t.place.line.cuts((roots[4] - 3).term, fmpq(0), fmpq(9)) == [Root(5)]


def test_an_echelon_form_past_the_limits_is_left_to_plain_elimination():
    x, y = reader(["t"], 1).numbers(["(t**256)**3", "t"])
    assert x.place.line.echelon(((x.term, y.term), (y.term, x.term))) is None


def test_the_cost_grows_with_branches_degree_roots_and_field():
    read = reader(["t", "sqrt(2)"], 2)
    t, cubic, rooted, two_roots = read.numbers(["t", "1/t**3", "sqrt(t)", "sqrt(t)+sqrt(t+1)"])
    line, either = t.place.line, t.larger(cubic, t.larger(t, two_roots))
    assert [line.size(x.term) for x in (cubic, rooted, either, (either * either).sqrt())] == [
        (1, 3, 0),
        (1, 0, 1),
        (3, 3, 2),
        (9, 6, 5),
    ]
    assert [line.cost(x.term) for x in (cubic, rooted, either)] == [8**2, 2**2, 3 * 16**2]


def test_the_deepest_operand_counts_and_only_a_square_root_adds_a_root():
    t = function("t", 2)
    x = t.sqrt()
    assert t.place.line.size(x.term) == (1, 1, 1)
    for _ in range(158):
        x = x + t
    with pytest.raises(Undecided, match="nested"):
        x + t
