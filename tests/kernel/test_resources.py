"""A short certificate cannot ask for unbounded memory, or for one call that outlasts the time limit."""

import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from flint import arb, arb_mat, fmpq

import certify
from certify.exact import clock, linalg, real
from certify.exact.errors import OutOfTime
from certify.exact.real import Maximum, Real, largest
from certify.exact.tiers import FLOATS, Arbs
from certify.kernel.partition import feasible, sign_tree
from certify.kernel.partition.points import CellPoints
from certify.search import relaxation
from tests.kernel.support import SKEW, signal, start, written

LEMMA2 = {"rule": "lemma2"}


@pytest.fixture
def stopped_clock(monkeypatch):
    """Time can then run out only by a call being declined."""
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: 0.0))


def identity(size):
    return np.eye(size, dtype=int).tolist()


def basis(size):
    return {"rule": "basis", "atoms": list(range(size))}


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def closed_form(text):
    claim = {"values": {"inradius": {"lower": "0", "upper": "1", "exact": text}}}
    return written([[1]], 1, [basis(1), LEMMA2], claim)


def test_a_declined_call_ends_only_the_nearest_limit(stopped_clock):
    clock.afford(1e30, 64)
    with clock.time_limit(100):
        with clock.time_limit(1):
            clock.afford(1e8, 64)
            for late in (lambda: clock.afford(1e10, 64), clock.tick):
                with pytest.raises(OutOfTime):
                    late()
        assert clock.remaining() == 100


@pytest.mark.parametrize(
    "hostile", [written([["1/(cos(pi/256)+10**800)"]], 1, []), closed_form("1+cos(pi/256)*1e-9000")]
)
def test_long_work_in_a_large_field_is_not_begun(stopped_clock, hostile):
    assert certify.verify(hostile, time_limit=2).valid is None


def test_long_matrix_work_is_not_begun(stopped_clock):
    small = np.random.default_rng(0).integers(1, 99, (30, 30))
    long = np.frompyfunc(lambda x: fmpq(x + 2) ** 20_000, 1, 1)(small)
    fine = Arbs(2**18)
    for work in (
        lambda: linalg.rank(long),
        lambda: linalg.echelon(long),
        lambda: linalg.solve(long, long),
        lambda: linalg.product(long, long),
        lambda: fine.run(lambda t: t.solve(t.lift(small), t.lift(small))),
        lambda: fine.run(lambda t: t.dot(t.lift(small), t.lift(small))),
    ):
        with pytest.raises(OutOfTime), clock.time_limit(2):
            work()


def test_copies_of_a_long_entry_count_towards_the_limit():
    for text in ("1e99999", "10**99999"):
        assert "outgrow their texts" in certify.verify(written([[text]] * 4000, 1, [])).reason
        assert certify.verify(written([[text]] * 4, 1, [])).valid


def test_too_many_ties_end_in_no_conclusion(monkeypatch):
    monkeypatch.setattr(real, "MOST_CONTENDERS", 2**12)
    checked = certify.verify(written(identity(32), 32, [basis(32), LEMMA2]))
    assert checked.valid is None
    assert "memory" in checked.reason


def test_ties_below_the_maximum_are_not_kept(monkeypatch):
    monkeypatch.setattr(real, "MOST_CONTENDERS", 100)
    best = Maximum(lambda t, rows: t.lift((rows == 3).astype(int)), 1000, 2**13)
    assert (best.row, best.compare(1)) == (3, 0)


def test_repeated_steps_keep_nothing_more():
    proof = start(SKEW, 3, [0, 1, 2])
    tree = relaxation.sign_tree(proof.subspace())[0]
    for step in (tree, tree, LEMMA2, LEMMA2, tree):
        proof.accept(step)
    assert len(proof.found("inradius")) == 3  # from the basis, one tree and one list
    assert proof.facts()["dual_points"] == 8


def test_the_largest_of_many_bounds_takes_linear_work(monkeypatch):
    numbers, looks, at = [Real.of(k) for k in range(300)], [], Real.at
    monkeypatch.setattr(Real, "at", lambda self, tier: looks.append(tier) or at(self, tier))
    assert largest(numbers) is numbers[-1]
    assert len(looks) <= 600


def test_a_signal_on_many_atoms_needs_no_gram_matrix():
    proof = start([[1]] * 3001, 3000)
    proof.accept(signal("omp-signal", [0], [1]))
    one = proof.found("omp_ratio")[0].witness
    many = type(one)(proof.dictionary, proof.inliers, np.full(3000, fmpq(1)))
    assert peak_bytes(lambda: FLOATS.run(many.correlations, proof.inliers)) < 8 * 10**6  # the matrix takes 144 MB
    assert set(FLOATS.run(many.correlations, proof.inliers).mid[0]) == {3000}


def test_doubts_about_a_cover_are_settled_in_parts(monkeypatch):
    """Doubles cannot tell these atoms apart, so every atom is in doubt at nearly every point."""
    count, sizes = 2000, []
    proof = start([[1, f"{i}e-40"] for i in range(count - 1)] + [[0, 1]], count, [0, count - 1])

    def settle(points, rows, looks, codes, node):
        sizes.append(len(rows) * len(codes))
        return np.zeros((len(rows), len(codes)), bool)

    monkeypatch.setattr(feasible, "_tight_atoms", settle)
    ring = np.array([[2 * i, 2 * i + 2] for i in range(count - 1)])
    feasible.tight_sets(CellPoints(proof.subspace(), ring), proof.inliers, None)
    assert sum(sizes) > 3 * max(sizes)


def test_a_tree_that_prunes_nothing_keeps_a_small_stack():
    leaves = sign_tree._leaves(np.zeros((300, 300), np.int64), 0)
    assert peak_bytes(lambda: next(leaves)) < 2 * 10**8


@pytest.mark.parametrize("size", [2, 30, 70])
def test_what_is_assumed_of_arb(size):
    nan, one = arb("nan"), arb(1)
    assert not any(x.is_finite() for x in (nan.max(one), one.max(nan), nan.nonnegative_part(), abs(nan), nan * 0))
    assert (float(arb(2) ** 2000), float(arb(0, arb(2) ** 2000).rad())) == (np.inf, np.inf)
    singular = arb_mat(size, size, [1] * size**2).solve(arb_mat(size, 1), nonstop=True)
    assert not any(x.is_finite() for x in singular.entries())
    unknown = arb_mat(size, size, [nan] * size + [0] * (size**2 - size))
    assert not any(x.is_finite() for x in (unknown * arb_mat(size, size, 1)).tolist()[0])


def test_short_coefficients_cannot_hold_vast_numbers():
    vast = [f"({500 + k}/{977 - k})**80000" for k in range(40)]
    step = {"rule": "omp-signal", "atoms": list(range(40)), "coefficients": vast}
    assert "outgrow their texts" in certify.verify(written([["1", str(k)] for k in range(41)], 40, [step])).reason
