"""The time limit, and the forecasts of calls that nothing can interrupt."""

from math import log2

import numpy as np
import pytest
from flint import arb, fmpq, fmpq_mat

from certify.exact import clock, field, linalg, surd, tiers
from certify.exact.errors import OutOfTime
from certify.exact.tiers import ARBS, Constant
from tests.exact.support import calls, read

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


@pytest.mark.usefixtures("stopped_clock")
def test_clock_admits_a_call_that_fits_and_declines_one_with_more_or_longer_products():
    with clock.time_limit(0):
        clock.afford(0, 64)
    for products, bits in ((10**10, 64), (10**6, 64_000)):
        with clock.time_limit(1):
            clock.afford(10**6, 64)
            with pytest.raises(OutOfTime):
                clock.afford(products, bits)


@pytest.mark.usefixtures("stopped_clock")
def test_linalg_forecasts_the_length_of_what_it_works_out():
    square, wide = long_matrix(3, 3), long_matrix(3, 6)
    minor = fmpq_mat(square.tolist()).det().height_bits()
    assert forecast(linalg, linalg.rank, square)[1] == pytest.approx(minor, rel=0.01)
    assert forecast(linalg, linalg.rank, wide)[1] == pytest.approx(minor, rel=0.01)
    term = linalg.product(square, wide)[0, 0].height_bits()
    assert forecast(linalg, linalg.product, square, wide)[1] == pytest.approx(term, rel=0.01)
    identity = np.eye(3, dtype=int).astype(object)
    assert forecast(linalg, linalg.solve, identity, wide)[1] == pytest.approx(LONG, rel=0.01)


@pytest.mark.usefixtures("stopped_clock")
@pytest.mark.parametrize("work", [linalg.product, linalg.solve])
def test_linalg_forecasts_work_for_each_column(work):
    assert order(lambda n: forecast(linalg, work, long_matrix(2, 2), long_matrix(2, n))[0], 2) == 1


@pytest.mark.usefixtures("stopped_clock")
@pytest.mark.parametrize("work", [linalg.rank, linalg.echelon])
def test_linalg_forecasts_work_for_each_entry_of_an_elimination(work):
    assert order(lambda n: forecast(linalg, work, long_matrix(n, n))[0], 2) == 2


@pytest.mark.usefixtures("stopped_clock")
def test_tiers_forecast_a_product_and_a_solve_as_the_same_cubic_work():
    def cost(work, n, columns):
        products, bits = forecast(tiers, work, ones(n, n), ones(n, columns))
        assert bits == ARBS.bits
        return products

    assert order(lambda n: cost(ARBS.dot, n, n), 8) == 3 and order(lambda n: cost(ARBS.dot, 8, n), 8) == 1
    assert cost(ARBS.solve, 8, 8) == cost(ARBS.dot, 8, 8)


@pytest.mark.usefixtures("stopped_clock")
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


@pytest.mark.usefixtures("stopped_clock")
@pytest.mark.parametrize(("work", "growth"), [(lambda x: 1 / x, 1), (field.minimal_polynomial, 2)])
def test_field_forecasts_grow_with_the_degree_and_give_the_length_of_the_norm(work, growth):
    def cost(degree):
        (x,) = read(f"2**200 + 2**(1/{degree})")
        products, bits = forecast(field, work, x)
        assert bits == pytest.approx(field.multiplication_matrix(x, x.field).det().height_bits(), rel=0.05)
        return products

    assert order(cost, 2) == growth


@pytest.mark.usefixtures("stopped_clock")
def test_a_declined_call_ends_the_time_of_its_limit():
    with clock.time_limit(1):
        with pytest.raises(OutOfTime):
            clock.afford(10**10, 64)
        assert clock.remaining() < 0


def test_reading_plain_numbers_looks_at_the_clock():
    with clock.time_limit(-1), pytest.raises(OutOfTime):
        read("1")


def test_adding_to_a_long_sum_of_roots_looks_at_the_clock():
    long = sum(surd.sqrt(fmpq(4 * k + 2)) for k in range(70))
    with clock.time_limit(-1), pytest.raises(OutOfTime):
        long + 1
