"""Forecasts of library calls that nothing can interrupt, and where the clock is read. The clock stands still."""

from math import log2

import numpy as np
import pytest
from flint import arb, fmpq, fmpq_mat

from certify.exact import clock, entries, field, linalg, surd, tiers
from certify.exact.errors import OutOfTime
from certify.exact.limits import LONG_BITS
from certify.exact.tiers import ARBS, Constant
from tests.mutation.support import calls, never, read, stopped_clock  # noqa: F401

pytestmark = pytest.mark.usefixtures("stopped_clock")
LONG = 10_000  # bits


def forecast(module, work, *arguments):
    """The products and bits of the work's last forecast, once it is seen that this can decline the work."""
    with calls(module, "afford") as made:
        work(*arguments)
    with clock.time_limit(0), calls(module, "afford") as declined, pytest.raises(OutOfTime):
        work(*arguments)
    assert declined
    return made[-1]


def order(cost, size):
    """The k for which a cost grows like size^k."""
    return round(log2(cost(2 * size) / cost(size)))


def long_matrix(rows, columns):
    """Entries of about LONG bits, in general position."""
    return np.array([[fmpq(2**LONG // (2 + (i + 1) ** (j + 2) + j)) for j in range(columns)] for i in range(rows)])


def ones(rows, columns):
    return np.full((rows, columns), arb(1))


def test_clock_admits_a_call_that_fits_and_declines_one_with_more_or_longer_products():
    with clock.time_limit(0):
        clock.afford(0, 64)
    for products, bits in ((10**10, 64), (10**6, 64_000)):
        with clock.time_limit(1):
            clock.afford(10**6, 64)
            with pytest.raises(OutOfTime):
                clock.afford(products, bits)


def test_linalg_counts_only_the_long_entries():
    at, past = fmpq(2) ** (LONG_BITS - 1), fmpq(2) ** LONG_BITS
    assert linalg._long_bits(np.array([at, 1], object)) == 0
    assert linalg._long_bits(np.array([at, past, fmpq(1)]), np.array([1 / past])) == 2 * (LONG_BITS + 1)


def test_linalg_forecasts_the_length_of_what_it_works_out():
    square, wide = long_matrix(3, 3), long_matrix(3, 6)
    minor = fmpq_mat(square.tolist()).det().height_bits()
    assert forecast(linalg, linalg.rank, square)[1] == pytest.approx(minor, rel=0.01)
    assert forecast(linalg, linalg.rank, wide)[1] == pytest.approx(minor, rel=0.01)
    term = linalg.product(square, wide)[0, 0].height_bits()
    assert forecast(linalg, linalg.product, square, wide)[1] == pytest.approx(term, rel=0.01)
    identity = np.eye(3, dtype=int).astype(object)
    assert forecast(linalg, linalg.solve, identity, wide)[1] == pytest.approx(LONG, rel=0.01)


@pytest.mark.parametrize("work", [linalg.product, linalg.solve])
def test_linalg_forecasts_work_for_each_column(work):
    assert order(lambda n: forecast(linalg, work, long_matrix(2, 2), long_matrix(2, n))[0], 2) == 1


@pytest.mark.parametrize("work", [linalg.rank, linalg.echelon])
def test_linalg_forecasts_work_for_each_entry_of_an_elimination(work):
    assert order(lambda n: forecast(linalg, work, long_matrix(n, n))[0], 2) == 2


def test_tiers_forecast_a_product_and_a_solve_as_the_same_cubic_work():
    def cost(work, n, columns):
        products, bits = forecast(tiers, work, ones(n, n), ones(n, columns))
        assert bits == ARBS.bits
        return products

    assert order(lambda n: cost(ARBS.dot, n, n), 8) == 3 and order(lambda n: cost(ARBS.dot, 8, n), 8) == 1
    assert cost(ARBS.solve, 8, 8) == cost(ARBS.dot, 8, 8)


def test_tiers_forecast_a_constant_at_the_precision_that_it_is_about_to_use():
    def cost(size):
        def formula(t):
            used.append(t.bits)
            return np.full(size, arb(1, 0.5 if t == ARBS else 0))

        used = []
        products, bits = forecast(tiers, lambda: Constant(formula)(ARBS))
        assert bits == used[1]
        return products

    assert order(cost, 4) == 1


@pytest.mark.parametrize(("work", "growth"), [(lambda x: 1 / x, 1), (field.minimal_polynomial, 2)])
def test_field_forecasts_grow_with_the_degree_and_give_the_length_of_the_norm(work, growth):
    def cost(degree):
        (x,) = read(f"2**200 + 2**(1/{degree})")
        products, bits = forecast(field, work, x)
        assert bits == pytest.approx(field.multiplication_matrix(x, x.field).det().height_bits(), rel=0.05)
        return products

    assert order(cost, 2) == growth


def test_field_forecasts_the_factoring_for_a_square_root():
    def cost(degree):
        (x,) = read(f"(2 + 2**(1/{degree}))**2")
        with calls(field, "afford") as made:
            field.square_root(x, x.field)
        return next(products for products, bits in made if bits == field.minimal_polynomial(x).height_bits())

    assert order(cost, 2) == 2


def test_entries_forecast_the_system_that_adjoins_a_root():
    """It has a row for each power of θ + √3 below the degree. The last of them holds a multiple of 2^200."""

    def cost(degree):
        (theta,) = read(f"2**(1/{degree})")
        lower = [fmpq(-3 * 2**200), fmpq(0)]
        products, bits = forecast(entries, entries._adjoin, theta.field, lower, lambda: arb(3 * 2**200).sqrt())
        assert bits > 200 * degree
        return products

    assert order(cost, 2) == 1


def test_entries_read_the_clock_at_the_start_and_then_now_and_again():
    with clock.time_limit(-1), pytest.raises(OutOfTime):
        read("1")
    with calls(entries, "tick") as ticks:
        read(*map(str, range(2000)))
    assert 2 < len(ticks) < 100


def test_surd_sums_read_the_clock_only_when_they_are_long():
    roots = [surd.sqrt(fmpq(n * n + 1)) for n in range(1, 100)]
    long = sum(roots)
    with never(surd, "tick"):
        sum(roots[:3])
    with clock.time_limit(-1), pytest.raises(OutOfTime):
        long + 1
