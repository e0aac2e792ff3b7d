"""Each form of an entry against its value in doubles, each limit from both sides, and the field's own bookkeeping."""

import math
import operator
import pickle

import numpy as np
import pytest
from flint import arb, ctx, fmpq, fmpz_poly

from certify.exact import clock, field, grammar, limits, linalg, surd
from certify.exact.angles import cosine_degree
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError, OutOfTime
from certify.exact.grammar import Parser
from tests.mutation.support import read


@pytest.mark.parametrize(
    "text",
    [
        *[f"{name}({k}*pi/{q})" for name in ("cos", "sin", "tan", "cot", "sec", "csc") for k, q in ((-7, 5), (2, 3))],
        *[f"cos({angle})" for angle in ("0", "pi", "pi/2", "pi/3", "pi*3/7 + pi/7", "(1+2)*pi/2**3", "pi/4 + 2*3 - 6")],
        "cos((pi/5 + 1)*2 - 2) + cos(3*(pi/5 - 2) + 6) + cos(pi/5 + -(1) + 1)",
        "cos(pi/4) + cos(pi/5) + cos(3*pi/8) + sqrt(3)",
        "cos(pi/7)*sqrt(2) - cbrt(2)",
        "(3/2)**-3 + 0**0 + 0**(1/2) + 0**(1/3) + (-2)**3 + 64**(5/6) + (8/27)**(1/3)",
        "2**(3/4) + sqrt(2) + sqrt(1 + sqrt(2))",
        "cbrt(7 + 5*sqrt(2)) - cbrt(2*sqrt(2))",
        "abs(1 - sqrt(2)) + abs(-3) - +1/GoldenRatio",
    ],
)
def test_entries_have_their_values(text):
    names = vars(math) | {"GoldenRatio": (1 + 5**0.5) / 2, "cot": lambda x: 1 / math.tan(x)}
    names |= {"sec": lambda x: 1 / math.cos(x), "csc": lambda x: 1 / math.sin(x)}
    assert float(field.ball(read(text)[0])) == pytest.approx(eval(text, names), abs=1e-12)  # noqa: S307


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *[
            (f"cos({angle})", "rational multiple of pi")
            for angle in (
                "1",
                "e",
                "x",
                "pi*pi",
                "1/pi",
                "pi**2",
                "2**(pi + 1)*pi",
                "4**(1/2)*pi",
                "sqrt(4)*pi",
                "pi*(1 + pi) - pi",
            )
        ],
        ("2**sqrt(2)", "irrational"),
        ("(-1)**(1/2)", "negative number"),
        ("log(2)", "not an algebraic function"),
        ("tan(pi/2)", "divides by zero"),
        ("0**-1", "divides by zero"),
        ("1/0", "divides by zero"),
        ("i", "complex"),
        ("2i", "complex"),
        ("NaN", "not a finite"),
        ("pi", "transcendental"),
        ("x", "not a number"),
        ("é", "expected a number"),
        ("(1", "found nothing"),
        ("1 2", "found '2'"),
        ("cos(pi/1e30)", "limit of degree"),
    ],
)
def test_entries_that_are_refused(text, reason):
    with pytest.raises(InputError, match=reason):
        read(text)


@pytest.mark.parametrize(
    ("module", "limit", "most", "text"),
    [
        (limits, "MAX_DEGREE", 3, "8**(1/3)"),
        (limits, "MAX_DEGREE", 4, "sqrt(2) + sqrt(3)"),
        (limits, "MAX_DEGREE", 6, "cos(pi/7) + cos(pi/5)"),
        (limits, "MAX_DEGREE", 6, "sqrt(2) + cbrt(1 + sqrt(2))"),
        (limits, "MAX_WORKING_DEGREE", 6, "cbrt(7 + 5*sqrt(2))"),
        (limits, "MAX_EXPONENT", 5, "2**-5"),
        (limits, "MAX_BITS", 9, "16*16"),
        (limits, "MAX_TOTAL_BITS", 9, "256"),
        (limits, "MAX_TOTAL_BITS", 19, "16*16"),
        (grammar, "MAX_TOTAL_BITS", 10, "16*16"),
        (grammar, "MAX_EXPONENT", 5, "1e-5"),
        (grammar, "MAX_DIGITS", 700, "-" + "1" * 700),
        (grammar, "MAX_NESTING", 3, "-(1) + -(1)"),
        (grammar, "MAX_ENTRY_CHARACTERS", 3, "1+1"),
    ],
    ids=lambda x: x[:20] if isinstance(x, str) else "",
)
def test_entries_at_a_limit_are_read_and_those_past_it_refused(module, limit, most, text, monkeypatch):
    monkeypatch.setattr(module, limit, most)
    read(text)
    monkeypatch.setattr(module, limit, most - 1)
    with pytest.raises(InputError, match="limit"):
        read(text)


@pytest.mark.parametrize(("limit", "most"), [("MAX_SWELLING", 2 * (6644 - 8 * 6)), ("MAX_TOTAL_BITS", 2 * 6644 + 333)])
def test_entries_count_again_when_repeated_only_if_they_are_long(limit, most, monkeypatch):
    """10^2000 has 6,644 bits and 10^100 has 333."""
    monkeypatch.setattr(limits, limit, most)
    read(*["1e2000", "1e100"] * 2)
    monkeypatch.setattr(limits, limit, most - 1)
    with pytest.raises(InputError):
        read(*["1e2000", "1e100"] * 2)


def test_entries_read_later_must_lie_in_the_field():
    known, (x, y) = read_numbers(["sqrt(2)", "sqrt(5)"], str)
    assert known.number("cos(pi/4)") == x / 2 and known.number("cbrt(7 + 5*sqrt(2))") == 1 + x
    assert known.number("cos(pi/5)") == (1 + y) / 4 and known.number("sqrt(10)") == x * y
    for text in ("sqrt(3)", "cbrt(2)", "cbrt(1 + sqrt(2))", "cos(pi/6)", "cos(pi/7)"):
        with pytest.raises(InputError, match="does not lie in"):
            known.number(text)
    assert known.field.degree == 4 and known.angles == [] and [p for _, p in known.radicals] == [2, 2]
    assert read_numbers(["cos(pi/4)", "cos(pi/6)", "sin(pi/5)"], str)[0].angles == [60]


def test_grammar_quotes_forty_characters_and_reads_the_minus_sign():
    assert [len(grammar.quote("x" * n)) for n in (39, 40, 41)] == [41, 42, 42] and "." not in grammar.quote("x" * 40)
    assert Parser("\N{MINUS SIGN}x").parse() == ("-", ("x",))
    assert grammar.plain_number("1" * 5000) == (fmpq(10) ** 5000 - 1) / 9


@pytest.mark.parametrize("text", ["sqrt(2)", "2**(1/17)"])
def test_field_arithmetic_and_copies(text):
    (root,) = read(text)
    x, near = 3 - root / 2, 3 - float(field.ball(root)) / 2
    found = [1 / x, 5 / x, x**-2, x**0, x**5, x / root, -x, x - 1]
    expected = [1 / near, 5 / near, near**-2, 1, near**5, near / (6 - 2 * near), -near, near - 1]
    assert [float(field.ball(y)) for y in found] == pytest.approx(expected)
    assert pickle.loads(pickle.dumps(x)) == x and len({x, x + 0, x + 1}) == 2 and x != x + 1 and x != 3 and x != "x"
    for operation in (operator.add, operator.sub, operator.mul, operator.truediv, operator.pow):
        for operands in ((x, 0.5), (0.5, x)):
            with pytest.raises(TypeError):
                operation(*operands)


def test_field_is_fixed_by_its_polynomial_and_its_root():
    def around(coefficients, root):
        return field.field_of(fmpz_poly(coefficients), root)

    def near():
        return (2 + arb(10) ** -60).sqrt()

    plus, minus = around([-2, 0, 1], lambda: arb(2).sqrt()), around([-2, 0, 1], lambda: -arb(2).sqrt())
    other = fmpz_poly([-2 * 10**60 - 1, 0, 10**60])
    assert plus != minus and plus != field.field_of(other, near) and plus != 2
    assert field.field_of(other * fmpz_poly([-2, 0, 1]), near).modulus == other
    assert field.field_of(other * fmpz_poly([-2, 0, 1]), lambda: arb(2).sqrt()) == plus
    with ctx.workprec(3000):
        assert plus.root(2000).rel_accuracy_bits() >= 2000 and plus.root(2000).overlaps(arb(2).sqrt())
    with pytest.raises(TypeError):
        field.square_root(plus.generator, minus)
    assert [field.square_root(fmpq(*x), None) for x in ((-4,), (0,), (4, 3), (3, 4), (4, 9))] == [
        None,
        0,
        None,
        None,
        fmpq(2, 3),
    ]
    assert field.minimal_polynomial(fmpq(2, 3)) == fmpz_poly([-2, 3])


def test_field_leaves_surds_and_arrays_to_their_own_arithmetic():
    (x,) = read("sqrt(2)")
    three = surd.sqrt(fmpq(3))
    for operation in (operator.add, operator.sub, operator.mul, operator.truediv):
        assert float(surd.ball(operation(x, three))) == pytest.approx(operation(2**0.5, 3**0.5))
    assert (x == np.array([x, 1])).tolist() == [True, False]
    assert field.substitute(fmpz_poly([1, 0, 3]), x) == 7


def test_field_refines_a_root_whose_polynomial_cancels():
    close = field.field_of(fmpz_poly([10**200 - 2, -2 * 10**200, 10**200]), lambda: 1 + arb(2).sqrt() / 10**100)
    assert close.root(4000).rel_accuracy_bits() >= 4000


def test_entries_allow_a_large_denominator_of_a_small_degree():
    assert cosine_degree(525) == 120


def test_clock_stops_work_only_once_the_limit_has_passed(monkeypatch):
    monkeypatch.setattr(clock.time, "monotonic", lambda: 0)
    with clock.time_limit(0):
        clock.tick()
    with clock.time_limit(-0.5), pytest.raises(OutOfTime):
        clock.tick()


def test_linalg_gives_up_at_once_on_long_numbers_that_it_has_no_time_for(monkeypatch):
    monkeypatch.setattr(clock.time, "monotonic", lambda: 0)
    short, long = (np.array([[fmpq(2) ** bits, fmpq(1)], [fmpq(0), fmpq(1)]]) for bits in (9, 10**5))
    for work in (linalg.rank, linalg.echelon, lambda a: linalg.product(a, short), lambda b: linalg.solve(short, b)):
        with clock.time_limit(1e-5):
            work(short)
            with pytest.raises(OutOfTime):
                work(long)
