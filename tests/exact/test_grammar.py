from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from certify.exact import grammar
from certify.exact.errors import InputError
from certify.exact.grammar import Operation, Parser, plain_number, quote


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.text("0123456789+-./eE", max_size=6))
def test_plain_numbers_are_those_of_the_standard_library(text):
    try:
        expected = fmpq(*Fraction(text).as_integer_ratio())
    except ZeroDivisionError:
        with pytest.raises(InputError, match="divides by zero"):
            plain_number(text)
    except ValueError:
        assert plain_number(text) is None
    else:
        assert plain_number(text) == expected


def test_long_numbers_pass_pythons_digit_limit():
    assert plain_number("+0." + "9" * 20_000) == 1 - fmpq(10) ** -20_000
    assert plain_number("-" + "6" * 20_000 + "/" + "3" * 20_000) == -2


def test_sums_and_products_are_flat():
    assert Parser("a - 2/b*3 + f(c)").parse() == Operation(
        "+", ("a", Operation("-", (Operation("*", (2, Operation("/", ("b",)), 3)),)), Operation("f", ("c",)))
    )


@pytest.mark.parametrize(
    "text",
    ["", ".", "1 2", "1,5", "1_000", "1D-3", "0x10", "1e", "2pi", "(1", "1)", "1+", "1//2", "1.2.3", "٣", "2²", "a<b"],
)
def test_malformed_text_is_refused(text):
    with pytest.raises(InputError, match="expected"):
        Parser(text).parse()


@pytest.mark.parametrize("text", ["(" * 1000 + "1" + ")" * 1000, "-" * 1000 + "1", "1**" * 1000 + "1", "f(" * 1000])
def test_deep_nesting_is_refused(text):
    with pytest.raises(InputError, match="nested"):
        Parser(text).parse()


def test_quoted_text_is_short_and_inert():
    quoted = quote("\x1b[2J\n" + "9" * 1000)
    assert quoted.isprintable() and len(quoted) < 60


def test_many_large_numbers_in_one_text_are_refused(monkeypatch):
    monkeypatch.setattr("certify.exact.grammar.MAX_TOTAL_BITS", 10_000)
    with pytest.raises(InputError, match="in all"):
        Parser("+".join(["1e999"] * 4)).parse()


def test_grammar_quotes_forty_characters_and_reads_the_minus_sign():
    assert [len(grammar.quote("x" * n)) for n in (39, 40, 41)] == [41, 42, 42] and "." not in grammar.quote("x" * 40)
    assert Parser("\N{MINUS SIGN}x").parse() == ("-", ("x",))
    assert grammar.plain_number("1" * 5000) == (fmpq(10) ** 5000 - 1) / 9
