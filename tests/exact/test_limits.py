"""Each limit on the size of numbers, from both sides."""

import pytest
from flint import arb, fmpq

from certify.exact import field, limits, surd
from certify.exact.angles import cosine_degree, with_angle
from certify.exact.bounded import bounded, reciprocal
from certify.exact.entries import Entries
from certify.exact.errors import InputError, Undecided
from certify.exact.real import ROUGH
from certify.exact.tiers import Constant
from tests.exact.support import entries_of, read


@pytest.fixture
def needs(monkeypatch):
    def check(limit, most, work, *arguments):
        """The work is done with the limit at `most`, and refused with it one lower."""
        monkeypatch.setattr(limits, limit, most - 1)
        with pytest.raises(InputError, match="limit"):
            work(*arguments)
        monkeypatch.setattr(limits, limit, most)
        work(*arguments)

    return check


def test_field_height_is_that_of_the_longest_integer():
    assert [field.height(x) for x in read("1000*sqrt(2)", "sqrt(2)/1000", "1/1000")] == [10, 10, 10]


def test_bounded_leaves_room_for_the_growth_of_the_next_step(needs):
    needs("MAX_BITS", 30, bounded, fmpq(1000), 3)


@pytest.mark.parametrize(("text", "growth"), [("1", 1), ("sqrt(2)", 2), ("cos(pi/128)", 128)])
def test_bounded_leaves_room_for_an_inverse(text, growth, needs):
    x = 1000 * read(text)[0]
    needs("MAX_BITS", growth * field.height(x), reciprocal, x)


@pytest.mark.parametrize(("text", "growth"), [("sqrt(2)", 1), ("2**(1/8)", 5)])
def test_entries_leave_room_for_the_minimal_polynomial_of_a_radicand(text, growth, needs):
    needs("MAX_BITS", growth * 12, entries_of(text).root, fmpq(2**11), 2)


def test_entries_count_each_coordinate_of_an_irrational_number(needs):
    """The text holds 10 + 2 bits, and its value two coordinates of up to 10."""
    needs("MAX_TOTAL_BITS", 12 + 2 * 10, read, "1000*sqrt(2)")


@pytest.mark.parametrize(("bits", "counted"), [(limits.LONG_BITS, 1), (limits.LONG_BITS + 1, 2)])
def test_entries_count_again_from_the_first_length_that_is_long(bits, counted, needs):
    needs("MAX_TOTAL_BITS", counted * bits, read, *[str(2 ** (bits - 1))] * 2)


def test_entries_read_later_swell_by_each_copy_of_each_long_number(needs):
    excess = limits.LONG_BITS + 1 - limits.BITS_A_CHARACTER * len("2**4096")
    texts = ["2**4096", "2**4095", "2**4096", "2**4097", str(2**5000)]
    needs("MAX_SWELLING", 3 * excess + 1, entries_of("1").numbers, texts)
    assert entries_of("1").numbers(texts) == [2**4096, 2**4095, 2**4096, 2**4097, 2**5000]


def test_entries_swell_from_the_first_bit_that_their_text_does_not_pay_for(needs):
    needs("MAX_SWELLING", 1, read, "2**4096".ljust(4096 // limits.BITS_A_CHARACTER))


def test_entries_take_the_root_of_higher_order_while_the_field_is_small(needs):
    """7 + 5√2 is a cube. After its square root, finding that out would need degree 12."""
    needs("MAX_WORKING_DEGREE", 6, read, "(7 + 5*sqrt(2))**(1/6)")


def test_entries_adjoin_the_finest_angle_first_however_they_are_ordered():
    texts = ["cos(pi/5)", "cos(pi/7)"]
    assert entries_of(*texts).angles == entries_of(*texts[::-1]).angles == [7, 5]


def test_entries_without_texts_are_the_rationals_for_good():
    with pytest.raises(InputError, match="does not lie in"):
        Entries().number("sqrt(2)")


def test_surd_products_at_the_limit_are_worked_out(monkeypatch):
    x = 1 + surd.sqrt(fmpq(2))
    monkeypatch.setattr(surd, "MOST_PRODUCTS", 4)
    assert surd.sign(x * x - 2 * x - 1) == 0
    monkeypatch.setattr(surd, "MOST_PRODUCTS", 3)
    with pytest.raises(Undecided):
        x * x


def test_tiers_raise_the_precision_of_a_constant_no_further_than_its_limit():
    used = []
    Constant(lambda t: used.append(t.bits) or t.lift([1]) * arb("nan"))(ROUGH)
    assert max(used) == 2**16


@pytest.mark.parametrize("text", ["sqrt(3)", "2**(1/3)", "cos(pi/7)"])
def test_a_root_that_is_plainly_outside_the_field_needs_no_working_degree(text, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORKING_DEGREE", 1)
    monkeypatch.setattr(limits, "MAX_DEGREE", 3)
    with pytest.raises(InputError, match="does not lie in"):
        entries_of("sqrt(2)").number(text)


def test_angles_are_refused_by_their_degree_before_any_is_adjoined(needs):
    assert [cosine_degree(q) for q in (4, 5, 6, 7)] == [2, 2, 2, 3]
    with pytest.raises(InputError, match="limit"):
        cosine_degree((2**521 - 1) * (2**607 - 1))  # far too hard to factor
    needs("MAX_DEGREE", 6, with_angle, [5], 7)
