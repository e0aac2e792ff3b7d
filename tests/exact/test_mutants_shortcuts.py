"""Caches and quick paths are really taken, and enclosures are as narrow as promised. Calls are counted, never time."""

import threading

import numpy as np
import pytest
from flint import arb, ctx, fmpq, fmpz_poly

from certify.exact import decide, entries, field, grammar, linalg, real, square_roots, surd
from certify.exact.balls import TINY, Balls
from certify.exact.field import Algebraic, Field
from certify.exact.real import ROUGH, Maximum, Real, largest, precision, smallest
from certify.exact.semidefinite import semidefinite
from certify.exact.tiers import ARBS, EXACT, FLOATS, Arbs, Constant
from certify.notation.decimals import enclosure
from tests.mutation.support import calls, field_of, never, read, watched


def test_balls_are_gathered_by_take():
    class Table(np.ndarray):
        pass

    x = Balls(np.arange(3.0).view(Table), np.ones(3))
    with calls(Table, "take") as taken:
        assert x[np.array([2, 0])].mid.tolist() == [2, 0]
    assert taken


@pytest.mark.parametrize(("size", "first"), [(decide.FLOATS_FROM - 1, ARBS), (decide.FLOATS_FROM, FLOATS)])
def test_decide_begins_with_doubles_once_they_are_worth_it(size, first):
    formula, used = watched(lambda t, rows: t.lift(rows + 1))
    assert decide.signs(formula, np.arange(1), size).tolist() == [1] and used == [first]


def test_decide_fills_the_caches_alone_and_starts_threads_only_for_many_parts():
    first, *later = decide.in_parts(lambda _: threading.get_ident(), range(20), 1, threads=True)
    assert first == threading.get_ident() and first not in later
    with never(decide, "ThreadPoolExecutor"):
        list(decide.in_parts(len, range(2), 1, threads=True))
        list(decide.in_parts(len, range(20), 1))


@pytest.mark.parametrize(("cores", "threads"), [(None, 1), (3, 3), (1000, decide.MOST_THREADS)])
def test_decide_starts_a_thread_for_each_core_up_to_a_limit(cores, threads, monkeypatch):
    monkeypatch.setattr(decide.os, "cpu_count", lambda: cores)
    with calls(decide, "ThreadPoolExecutor") as pools:
        assert sum(decide.in_parts(len, range(20), 1, threads=True)) == 20
    assert pools == [(threads,)]


def test_decide_makes_parts_shorter_as_entries_cost_more():
    tiers = (FLOATS, ARBS, Arbs(12288))
    doubles, short, long = (len(next(decide.evaluate(t, lambda _, rows: rows, range(10**6), 10))) for t in tiers)
    assert doubles > short > long > 1


def test_decide_stops_at_a_pivot_that_is_plainly_negative():
    matrix, used = watched(lambda t: t.lift(np.array([[1, 2], [2, 1]])))
    assert not semidefinite(matrix) and used == [ARBS]


def test_entries_read_a_plain_number_without_the_parser_and_grammar_a_short_one_without_flint():
    known = field_of("1")
    with never(entries, "Parser"), never(grammar, "fmpz"):
        assert known.number("-2/6") == fmpq(-1, 3)


def test_entries_adjoin_an_angle_once():
    known = field_of("cos(pi/7)")
    with never(entries, "_adjoin"):
        assert known.number("cos(pi/7) - cos(2*pi/7) + cos(3*pi/7)") == fmpq(1, 2)


def test_field_arithmetic_does_no_needless_work():
    (x,) = read("sqrt(2)")
    with never(field, "tick"), never(Field, "__eq__"), never(Algebraic, "_inverse"):
        assert x + x == 2 * x and x**0 == 1
        assert x.__rsub__("x") is x.__rtruediv__("x") is NotImplemented


def test_field_remembers_roots_and_hashes():
    (x,) = read("sqrt(2)")
    assert x.field.root(500) is x.field.root(500)
    known, x.poly = hash(x), None
    assert hash(x) == known


@pytest.mark.parametrize("bits", [64, 65, 100, 1000])
def test_field_encloses_its_root_to_the_bits_asked_for(bits):
    assert field_of("sqrt(2)").field.root(bits).rel_accuracy_bits() >= bits


def test_field_encloses_a_number_without_cancellation_at_the_first_try():
    (x,) = read("1 + sqrt(2)")
    with ctx.workprec(1000), calls(Field, "root") as tries:
        assert field.ball(x).rel_accuracy_bits() > 990
    assert len(tries) == 1


@pytest.mark.parametrize(("degree", "solves"), [(2, 0), (32, 1)])
def test_field_inverts_by_euclid_only_at_a_low_degree(degree, solves):
    (x,) = read(f"3 + 2**(1/{degree})")
    with calls(field, "multiplication_matrix") as made:
        assert 1 / x * x == 1
    assert len(made) == solves


def test_field_sees_most_non_squares_without_factoring():
    (x,) = read("sqrt(2)")
    with never(field, "minimal_polynomial"):
        assert not any(field.square_root(y, x.field) for y in (fmpq(3), fmpq(5, 7), 1 + x, 5 + x))
        with never(field, "_is_non_residue"):
            assert field.square_root(fmpq(-2), x.field) is field.square_root(fmpq(2), field.RATIONALS) is None


def test_field_takes_no_square_for_a_non_residue():
    """Some of these squares are −1 modulo a prime in use."""
    home = field_of("sqrt(2)").field
    assert not any(square_roots._is_non_residue(fmpq(2 * n * n), home) for n in range(1, 120))


def test_field_has_places_where_a_prime_divides_the_leading_coefficient():
    """Modulo 101 the first modulus is a constant, and the second has the simple root 1."""
    for coefficients, root in (
        ([-2, 0, 101], lambda: (arb(2) / 101).sqrt()),
        ([-1, 1, 101], lambda: (arb(405).sqrt() - 1) / 202),
    ):
        home = field.field_of(fmpz_poly(coefficients), root)
        assert not any(square_roots._is_non_residue((n + home.generator) ** 2, home) for n in range(20))


def test_field_checks_the_square_root_that_it_has_found(monkeypatch):
    home = field_of("sqrt(2)").field
    monkeypatch.setattr(square_roots, "substitute", lambda *_: fmpq(1))
    with pytest.raises(ArithmeticError, match="does not square"):
        field.square_root(fmpq(2), home)


def test_linalg_leaves_rational_matrices_to_flint():
    a = np.array([[fmpq(1, 2), 1], [0, 3]], object)
    for work, operands in ((linalg.product, (a, a)), (linalg.solve, (a, a)), (linalg.rank, (a,))):
        with calls(linalg, "to_flint") as converted, never(linalg, "echelon"):
            work(*operands)
        assert len(converted) == len(operands)


def test_real_evaluates_once_in_each_tier():
    formula, used = watched(lambda t: t.lift(fmpq(1, 3)))
    x = Real(formula)
    assert x.at(ARBS) is x.at(ARBS) and used == [ARBS]


@pytest.mark.parametrize(("agreement", "guess"), [(500, 0), (2000, 2500)])
def test_real_compares_close_numbers_without_exact_arithmetic(agreement, guess):
    formula, used = watched(lambda t: t.lift(fmpq(1, 3) + fmpq(1, 2**agreement)))
    assert Real(formula).compare(fmpq(1, 3), guess) == 1 and EXACT not in used


def test_real_precision_is_the_least_of_its_series_that_is_enough():
    assert [precision(bits).bits for bits in (1, 192, 193, 384, 385)] == [192, 192, 384, 384, 768]


def test_real_encloses_a_plain_number_with_one_evaluation_at_most():
    rough = Real.of(fmpq(1, 3)).at(ROUGH).rel_accuracy_bits()
    for bits, evaluations in ((rough, 0), (rough + 1, 1), (200, 1)):
        formula, used = watched(lambda t: t.lift(fmpq(1, 3)))
        with never(Real, "compare"):
            assert enclosure(Real(formula), bits).rel_accuracy_bits() >= bits
        assert len(used) == 1 + evaluations


def screened(balls, size):
    """The maximum of rows that tier 1 sees as these (middle, radius), and the rows that it passes on."""
    (mid, rad), passed = np.array(balls, float).T, []

    def formula(t, rows):
        if t is FLOATS:
            return Balls(mid[rows], rad[rows])
        passed.extend(rows.tolist())
        return t.lift(mid[rows].astype(int))

    found = Maximum(formula, len(balls), size)
    rough = found.at(ROUGH)
    found.at(ARBS)
    return rough, sorted(passed)


def test_real_maximum_passes_on_only_the_rows_that_may_be_largest():
    """Each part has one row."""
    rough, passed = screened([(1, 1), (7, 3), (9, 1)], 10**6)
    assert passed == [1, 2] and rough > 7.9 and rough < 10.1


@pytest.mark.parametrize(
    ("balls", "size", "held"),
    [([(9, 1), (1, 1), (2, 1)], 1000, 1), ([(9, 1), (5, 5), (2, 1), (3, 1), (1, 1), (4, 1)], 2**17, 2)],
    ids=["in one part", "in parts of two"],
)
def test_real_maximum_holds_no_row_that_is_already_beaten(balls, size, held, monkeypatch):
    monkeypatch.setattr(real, "MOST_CONTENDERS", held)
    assert screened(balls, size)[1] == list(range(held))


def test_real_extremes_evaluate_no_number_that_cannot_matter():
    formula, used = watched(lambda _: arb(2, 1))
    low = Real(formula)
    assert largest([low]) is smallest([low]) is low and not used
    largest([Real(lambda _: arb(5, 5)), low, Real(lambda _: arb(6, 1))]).at(ARBS)
    assert used == [ROUGH]


def test_surd_multiplies_plain_roots_in_one_pass():
    x = 1 + surd.sqrt(fmpq(2))
    with never(surd.Surd, "__rmul__"):
        square = x * x
    assert surd.sign(square - 2 * x - 1) == 0


@pytest.mark.parametrize(("rows", "inner", "columns", "converted"), [(1, 1, 1, 0), (3, 3, 3, 0), (1, 2, 500, 2)])
def test_tiers_convert_only_large_products_for_arb(rows, inner, columns, converted):
    with calls(linalg, "to_flint") as made:
        product = ARBS.dot(np.full((rows, inner), arb(1)), np.full((inner, columns), arb(1)))
    assert len(made) == converted and (product == inner).all()


@pytest.mark.parametrize(("left", "right"), [((2, 8, 8), (8, 8)), ((8, 8), (2, 8, 8)), ((2, 8, 8), (2, 8, 8))])
def test_tiers_multiply_large_batches_in_arb(left, right):
    assert (ARBS.dot(np.full(left, arb(1)), np.full(right, arb(1))) == np.full((2, 8, 8), 8)).all()


def test_tiers_lift_integers_to_doubles_exactly():
    assert FLOATS.lift(np.array([3, -(2**40)])).rad.tolist() == [TINY, TINY]


@pytest.mark.parametrize(("lost", "evaluations"), [(10, 1), (100, 2)])
def test_tiers_work_out_a_constant_again_if_it_has_lost_half_its_bits(lost, evaluations):
    formula, used = watched(lambda t: t.lift(np.array([2**lost + fmpq(1, 3)])) - 2**lost)
    assert Constant(formula)(ARBS)[0].rel_accuracy_bits() > 128 and len(used) == evaluations
