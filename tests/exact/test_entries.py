import math
import random

import mpmath
import pytest
import sympy
from flint import arb, ctx, fmpq, fmpz_poly

from certify.exact import field, grammar, limits
from certify.exact.angles import cosine_degree
from certify.exact.entries import as_fraction, read_numbers
from certify.exact.errors import InputError
from certify.exact.field import ball, minimal_polynomial
from certify.exact.limits import MAX_NESTING
from certify.notation.entry_text import entry_text
from tests.exact.support import read as read_all


def read(*texts):
    return read_numbers(texts, lambda i: f"entry {i}")


@pytest.mark.parametrize(
    ("left", "right", "degree"),
    [
        ("-2**2 + 2^-1 + 2**3**2", "508.5", 1),
        ("1/2/4 - 1 - 1", " \N{MINUS SIGN}15/8 ", 1),
        ("cos(0*pi/3) + cos(0) + tan(pi/4) + sin(-pi/6) + sqrt(0)", "+5/2", 1),
        ("(27/8)**(-2/3) * 4**.5", "8/9", 1),
        ("+".join(["1"] * 5000), "5e3", 1),
        ("abs(2-1/" * (MAX_NESTING - 1) + "1" + ")**1" * (MAX_NESTING - 2) + ")", "1", 1),
        ("sin(pi/3)", "sqrt(1 - cos(pi/3)**2)", 2),
        ("sqrt(3+2*sqrt(2))", "1+sqrt(2)", 2),
        ("sqrt((1-sqrt(2))**2)", "tan(pi/8)", 2),
        ("cbrt(7+5*sqrt(2))", "cot(pi/8)", 2),
        ("2*cos(-11*pi/5)", "GoldenRatio", 2),
        ("2**(1/3) * 4**(1/3)", "2", 3),
        ("cos(pi/7) - cos(2*pi/7) + cos(3*pi/7)", "1/2", 3),
        ("sqrt(5+2*sqrt(6))", "Abs(-sqrt(2)-sqrt(3))", 4),
        ("sin(pi/5)", "sqrt(5/8 - sqrt(5)/8)", 4),
        ("sec(pi/5)*cos(pi/7)", "csc(3*pi/10)*cos(pi*(1 + 6/7))", 6),
        ("2*cos(pi/2**5)", "sqrt(2+sqrt(2+sqrt(2+sqrt(2))))", 16),
        ("2*cos(pi/256)**2 - 1 + sqrt(2)", "cos(pi/128) + 2*sin(pi/4)", 128),
    ],
    ids=lambda value: str(value)[:30],
)
def test_identities_hold_in_the_smallest_field(left, right, degree):
    entries, (a, b) = read(left, right)
    assert (a, entries.field.degree) == (b, degree)


def test_clustered_conjugates_are_told_apart():
    _, (tiny, large, close) = read("sqrt(13e-1001)", "sqrt(3)", "sqrt(3 + 1e-1000)")
    with ctx.workprec(5000):
        assert ball(tiny).overlaps(arb(fmpq(13, 10**1001)).sqrt())
        assert 0 < ball(close - large) < arb("1e-1000")


def random_expression(rng, leaves, depth):
    """A text with its value by mpmath."""
    if depth == 0:
        return rng.choice(leaves)
    (s, x), (t, y) = (random_expression(rng, leaves, depth - 1) for _ in range(2))
    choices = [(f"({s}+{t})", x + y), (f"({s}-{t})", x - y), (f"({s}*{t})", x * y)]
    return rng.choice([*choices, (f"({s}/(1+({t})**2))", x / (1 + y * y))])


def random_leaves(rng):
    n, k, q = rng.randint(2, 12), rng.randint(-30, 30), rng.choice([3, 4, 5, 6, 7, 8, 9, 10, 12])
    name, order = rng.choice(["cos", "sin"]), rng.choice([2, 2, 3])
    leaves = [
        (f"{name}({k}*pi/{q})", getattr(mpmath, name)(k * mpmath.pi / q)),
        (f"({n}/{q})**(1/{order})", mpmath.root(mpmath.mpf(n) / q, order)),
        (f"tan({k}*pi/3)", mpmath.tan(k * mpmath.pi / 3)),
    ]
    leaves = rng.sample(leaves, 2)
    text, x = leaves[0]
    if rng.random() < 0.5:
        leaves.append((f"sqrt({n}+{text})", mpmath.sqrt(n + x)))
    return [*leaves, (f"{n}.25", n + mpmath.mpf(1) / 4)]


@pytest.mark.parametrize("seed", range(60))
def test_random_expressions_agree_with_mpmath_and_are_written_back(seed):
    rng = random.Random(seed)
    with mpmath.workdps(120), ctx.workprec(400):
        leaves = random_leaves(rng)
        texts, expected = zip(*(random_expression(rng, leaves, 2) for _ in range(3)), strict=True)
        entries, values = read(*texts)
        for x, wanted in zip(values, expected, strict=True):
            assert abs(ball(x) - arb(str(wanted))) < arb("1e-90")
            assert entries.number(entry_text(x, entries)) == x
        by_sympy = sympy.sympify(entry_text(values[0], entries))
        assert abs(mpmath.mpf(by_sympy.evalf(120)) - expected[0]) < 1e-90


@pytest.mark.parametrize(
    "texts",
    [
        ["cos(pi/128)", "sqrt(2)"],
        ["cos(pi/15)", "cos(pi/7)"],
        ["sin(pi/12)", "sqrt(5/8)"],
        ["2**(1/12)", "sqrt(3)"],
        ["sqrt(8)", "sqrt(1/3)", "sqrt(10)", "sqrt(7)", "sqrt(11)"],
        ["cbrt(1+sqrt(2))", "sqrt(cbrt(1+sqrt(2)) - 1)"],
    ],
)
def test_every_element_of_a_field_is_written_back(texts):
    entries, _ = read(*texts)
    rng = random.Random(0)
    x = entries.field.from_coordinates([fmpq(rng.randint(-9, 9), 6) for _ in range(entries.field.degree)])
    assert entries.number(entry_text(x, entries)) == x


@pytest.mark.parametrize(
    "text",
    ["-3/4", "(1 + sqrt(5))/2", "3 - 2*sqrt(2)", "2*cos(pi/7)", "-cos(3*pi/7)/3", "sin(pi/7)", "1 + 2**(2/3)"],
)
def test_familiar_numbers_are_written_as_people_write_them(text):
    entries, (x,) = read(text)
    assert entry_text(x, entries) == text


@pytest.mark.parametrize(
    "text", ["tan(3*pi/7)", "tan(5*pi/14)", "cos(pi/20)", "1/(1+2**(1/3))", "sin(pi/12)**-3", "sqrt(2)/10**30"]
)
def test_what_sympy_prints_is_read(text):
    _, (a, b) = read(text, str(sympy.sympify(text)))
    assert a == b


def test_more_texts_are_read_into_the_same_field():
    entries, (two, three) = read("sqrt(2)", "sqrt(3)")
    assert entries.number("4*cos(pi/12)") == two * three + two
    assert entries.number("cbrt(sqrt(8))") == two
    for text in ("sqrt(5)", "cos(pi/5)", "cos(pi/7)", "cbrt(2)", "cbrt(1+sqrt(2))"):
        with pytest.raises(InputError, match="does not lie in"):
            entries.number(text)
    assert entries.field.degree == 4
    assert minimal_polynomial(two + three) == fmpz_poly([1, 0, -10, 0, 1])


@pytest.mark.parametrize(
    ("cause", "texts"),
    [
        ("transcendental", ["pi", "2*e"]),
        ("not an algebraic function", ["log(2)", "exp(1)", "__import__(1)"]),
        ("not a finite number", ["nan", "-inf", "NaN"]),
        ("not a number", ["x"]),
        ("complex", ["sqrt(-1)", "(-8)**(1/3)", "sqrt(1-sqrt(2))"]),
        ("divides by zero", ["1/0", "0**-1", "tan(pi/2)", "cos(pi/0)", "1/(sqrt(2)*sqrt(3)-sqrt(6))"]),
        ("multiple of pi", ["cos(1)", "cos(pi*pi)", "cos(1/pi)", "cos(pi**2)", "sin(sqrt(2)*pi)", "cos(pi+1)"]),
        ("irrational", ["2**sqrt(2)"]),
        ("exponent", ["10**10**10", "1e999999999", "1e-" + "9" * 5000, "2**0.3333", "cos(pi/10**10**10)"]),
        ("bits", ["((9**999)**999)**999", "*".join(["9**9999"] * 99), "1/(cos(pi/256)+10**2000)"]),
        ("digits", ["1" * 100_001]),
        ("characters", ["1+" * 500_000 + "1"]),
        ("degree", ["cos(pi/1000)", "cos(pi/10**999)", "2**(1/127)+sqrt(3)", "cos(pi/64)+cos(pi/63)"]),
    ],
)
def test_bad_entries_are_refused_with_their_place_and_cause(cause, texts):
    for text in texts:
        with pytest.raises(InputError, match=f"^entry 2: cannot read .*: .*{cause}") as refusal:
            read("1", "1", text, text)
        assert len(str(refusal.value)) < 300


def test_many_large_entries_are_refused_together(monkeypatch):
    monkeypatch.setattr("certify.exact.limits.MAX_TOTAL_BITS", 10_000)
    for form in ("{}e999", "{}*10**999", "{}*1e999*0"):
        with pytest.raises(InputError, match=r"entry [23].*in all"):
            read(*(form.format(k) for k in range(1, 9)))


def test_as_fraction_takes_plain_numbers_only():
    assert [as_fraction(text) for text in (".5", "1.", "-6/4", "1e-3")] == [fmpq(1, 2), 1, fmpq(-3, 2), fmpq(1, 1000)]
    for text in ("sqrt(4)", "1/0", "1e999999999", ""):
        with pytest.raises(InputError, match="cannot read"):
            as_fraction(text)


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
    assert float(field.ball(read_all(text)[0])) == pytest.approx(eval(text, names), abs=1e-12)  # noqa: S307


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
        ("i", "not a number"),
        ("2i", "expected an operator"),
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
        read_all(text)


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
    read_all(text)
    monkeypatch.setattr(module, limit, most - 1)
    with pytest.raises(InputError, match="limit"):
        read_all(text)


@pytest.mark.parametrize(("limit", "most"), [("MAX_SWELLING", 2 * (6644 - 8 * 6)), ("MAX_TOTAL_BITS", 2 * 6644 + 333)])
def test_entries_count_again_when_repeated_only_if_they_are_long(limit, most, monkeypatch):
    """10^2000 has 6,644 bits and 10^100 has 333."""
    monkeypatch.setattr(limits, limit, most)
    read_all(*["1e2000", "1e100"] * 2)
    monkeypatch.setattr(limits, limit, most - 1)
    with pytest.raises(InputError):
        read_all(*["1e2000", "1e100"] * 2)


def test_entries_read_later_must_lie_in_the_field():
    known, (x, y) = read_numbers(["sqrt(2)", "sqrt(5)"], str)
    assert known.number("cos(pi/4)") == x / 2 and known.number("cbrt(7 + 5*sqrt(2))") == 1 + x
    assert known.number("cos(pi/5)") == (1 + y) / 4 and known.number("sqrt(10)") == x * y
    for text in ("sqrt(3)", "cbrt(2)", "cbrt(1 + sqrt(2))", "cos(pi/6)", "cos(pi/7)"):
        with pytest.raises(InputError, match="does not lie in"):
            known.number(text)
    assert known.field.degree == 4 and known.angles == [] and [p for _, p in known.radicals] == [2, 2]
    assert read_numbers(["cos(pi/4)", "cos(pi/6)", "sin(pi/5)"], str)[0].angles == [60]


def test_entries_allow_a_large_denominator_of_a_small_degree():
    assert cosine_degree(525) == 120


def test_the_size_of_zero():
    assert read_all("abs(1 - 1)") == [0]


def test_one_entry_may_use_every_trigonometric_function():
    text = "cos(pi/5)*sec(pi/5) + sin(pi/6)*csc(pi/6) + tan(pi/4)*cot(pi/4)"
    root, three, again = read_all("sqrt(2)", text, "2/sqrt(2)")
    assert three == 3 and root == again
