"""Signs of batches that are split into parts."""

import threading

import numpy as np
import pytest
from flint import fmpq

from certify.exact import decide, tiers
from certify.exact.semidefinite import semidefinite
from certify.exact.tiers import ARBS, EXACT


@pytest.mark.parametrize("threads", [False, True])
@pytest.mark.parametrize("count", [1, 6, 7, 9, 600])
def test_decide_meets_each_row_once_and_in_order(count, threads):
    for rows in (range(count), np.arange(count)):
        assert np.concatenate(list(decide.in_parts(lambda part: part, rows, 2, threads))).tolist() == list(range(count))


def test_decide_keeps_arb_and_exact_work_on_one_thread():
    """Arb's precision is global."""
    for tier in (ARBS, tiers.Arbs(3072), EXACT):
        used = set(decide.evaluate(tier, lambda *_: threading.get_ident(), range(9), 2**20))
        assert used == {threading.get_ident()}
    assert [part.tolist() for part in decide.evaluate(ARBS, lambda _, rows: rows, range(2), 0)] == [[0, 1]]


def test_decide_passes_on_a_row_with_one_doubtful_entry():
    x = np.array([[fmpq(1, 3), fmpq(1)], [fmpq(1, 3) - fmpq(1, 10**99), fmpq(0)]])
    found = decide.signs(lambda t, rows: t.lift(x[rows]) * 3 - 1, np.arange(2), 1000)
    assert found.tolist() == [[0, 1], [-1, -1]]


def test_decide_waits_for_a_hidden_zero_beside_a_zero_pivot():
    thirds, ones = np.array([[0, fmpq(1, 3)], [fmpq(1, 3), 1]], object), np.array([[0, 1], [1, 0]])
    assert semidefinite(lambda t: t.lift(thirds) * 3 - ones)


def test_a_row_that_is_doubtful_throughout_is_passed_on():
    assert decide.signs(lambda t, rows: t.lift(np.array([fmpq(1, 3)])[rows]) * 3 - 1, np.arange(1), 1).tolist() == [0]


def test_a_singular_matrix_is_named_by_its_place_in_the_whole_list():
    batch = EXACT.lift(np.array([1, 2, 3, 0]).reshape(4, 1, 1))
    with pytest.raises(tiers.Singular) as caught:
        list(decide.evaluate(EXACT, lambda t, rows: t.solve(batch[rows], batch[0]), np.array([1, 3]), 1))
    assert caught.value.row == 3


def test_threads_work_where_the_number_of_cores_is_unknown(monkeypatch):
    monkeypatch.setattr(decide.os, "cpu_count", lambda: None)
    assert list(decide.in_parts(len, range(5), 1, threads=True)) == [1] * 5


def test_the_first_part_fills_the_caches_before_any_thread_starts():
    first, *later = decide.in_parts(lambda _: threading.get_ident(), range(5), 1, threads=True)
    assert first == threading.get_ident() and first not in later
