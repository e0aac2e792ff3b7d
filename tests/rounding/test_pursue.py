"""`pursue` on rounded atoms and signals."""

import json

import numpy as np
import pytest

import certify
from certify.exact.errors import InputError
from tests.rounding.support import FORMS, rotated, saved, union
from tests.support import assert_verifies, reread, run

ATOMS = union(0, 12, 12, 1, 20)
SPARSE = ATOMS[:, [2, 5]] @ [1.5, -0.25]


@pytest.mark.parametrize("signal", [[1e-10, 1e-10], "1e-10, 1.1e-10", "1000.5, 1e-20", "1, 1 + 1e-30"])
def test_short_signals_are_exact(signal):
    atoms = [[1, 0, 1], [0, 1, 1]]
    assert certify.pursue(atoms, signal, [0, 1]).claims == certify.pursue(atoms, signal, [0, 1], as_written=True).claims


def test_rank_moves_the_inliers():
    atoms = union(0, 9, 2, 2, 5)
    with pytest.raises(InputError, match=r"rank=2 .*as_written=True"):
        certify.pursue(atoms, "a0 + 2*a1", "0-4")
    result = certify.pursue(atoms, "a0 + 2*a1", "0-4", rank=2)
    assert (result.omp, result.bp) == ("holds", "holds")
    assert certify.verify(reread(result), against=atoms, signal="a0 + 2*a1", rank=2).valid


def test_recognize_restores_the_ties():
    atoms = rotated([[1, 0, 0.5**0.5], [0, 1, 0.5**0.5]], 0)
    assert certify.pursue(atoms, "2*a0 + a1", [0, 1], recognize=True).branch_count == 2
    with pytest.raises(InputError, match="recognize=True"):
        certify.pursue(atoms, [1, 2], recognize=True)


@pytest.mark.parametrize("seed", range(24))
def test_whatever_is_stated_of_a_rotated_copy_is_true_of_the_original(seed, tmp_path):
    rng = np.random.default_rng(seed)
    atoms = np.hstack([np.eye(4, dtype=int)[:, : 2 + seed % 3], rng.integers(-1, 2, (4, 4))])
    atoms, signal = atoms[:, atoms.any(0)], np.r_[1, rng.integers(-2, 3), 0, seed % 5 == 0]
    exact, moved = certify.pursue(atoms, signal, [0, 1]), rotated(np.column_stack([atoms, signal]), seed)
    result = certify.pursue(saved(moved[:, :-1], FORMS[seed % 4], tmp_path), moved[:, -1], [0, 1])
    for name in ("omp", "bp"):
        assert result.verdicts[name] == ("undecided" if name in result.within_rounding else exact.verdicts[name])
    for name in {"support", "unique", "selected", "branch_count", "in_span"} - set(result.within_rounding):
        assert result.claims[name] == exact.claims[name]


def test_verify_confirms_the_signal(tmp_path):
    atoms = [[1, 0, 1], [0, 1, 1]]
    result = certify.pursue(atoms, [2, 1])
    assert certify.verify(result, against=atoms, signal="a0 + a2").valid
    assert "another signal" in certify.verify(result, signal="2, sqrt(2)").reason
    assert "no signal" in certify.verify(certify.check(atoms, [0]), signal=[2, 1]).reason
    result.save(tmp_path / "c.json")
    assert run("verify", tmp_path / "c.json", "--signal", "2,2").returncode == 4


@pytest.mark.parametrize("kind", ["float64", "float32"])
def test_a_computed_signal_is_taken_to_lie_in_the_span_of_its_atoms(kind):
    atoms, signal = ATOMS.astype(kind), SPARSE.astype(kind)
    assert certify.pursue(atoms, signal, [2, 5], as_written=True).claims["verdicts"] == {"omp": "fails", "bp": "fails"}
    result = certify.pursue(atoms, signal, [2, 5])
    assert (result.omp, result.bp, result.support, result.selected) == ("holds", "holds", [2, 5], [2, 5])
    assert result.certificate()["question"]["signal"] == {"atoms": [2, 5], "coefficients": ["1.5", "-0.25"]}
    assert "that lies in the span of atoms 2, 5" in " ".join(repr(result).split())
    assert certify.verify(reread(result), atoms, [2, 5], signal=signal, require="omp and bp").required


@pytest.mark.parametrize("seed", range(6))
def test_a_signal_from_the_inliers_subspace_is_answered(seed):
    rng = np.random.default_rng(seed)
    basis = np.linalg.qr(rng.normal(size=(10, 3)))[0]
    atoms = np.hstack([basis @ rng.normal(size=(3, 8)), rng.normal(size=(10, 8))])
    result = certify.pursue(atoms, basis @ rng.normal(size=3), "0-7", rank=3)
    assert (result.decided, result.bp, len(result.support)) == (True, "holds", 3)
    assert_verifies(result)


def test_the_command_answers_without_inliers_too(tmp_path):
    np.savetxt(tmp_path / "y.txt", SPARSE)
    ask = ["pursue", saved(ATOMS, "float64", tmp_path), "--signal", tmp_path / "y.txt", "--json"]
    done = run(*ask)
    assert (done.returncode, json.loads(done.stdout)["support"]) == (0, [2, 5])
    assert len(json.loads(run(*ask, "--as-written").stdout)["support"]) == 12


def test_a_rounded_signal_has_a_tolerance_on_exact_atoms():
    atoms, signal = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 1]]).T, [0.1 + 0.2, 0.3, 0.0]
    assert (certify.pursue(atoms, signal, [1]).omp, certify.pursue(atoms, signal, [1], as_written=True).omp) == (
        "holds",
        "fails",
    )


def test_a_signal_is_in_the_span_or_clearly_outside_it():
    assert certify.pursue(ATOMS[:, :6], SPARSE).in_span
    outside = certify.pursue(ATOMS[:, :6], SPARSE + 1e-3 * ATOMS[:, 7])
    assert (outside.in_span, outside.support, outside.decided) == (False, [], True)


def test_a_coarse_signal_is_not_taken_for_a_sparse_one_by_accident():
    signals = np.random.default_rng(0).normal(size=(5, 12)).round(3)
    assert all("coordinates" in certify.pursue(ATOMS, y).certificate()["question"]["signal"] for y in signals)


@pytest.mark.parametrize("seed", range(4))
def test_a_generic_signal_gets_every_result(seed):
    signal = np.random.default_rng(seed).normal(size=12)
    near, literal = (certify.pursue(ATOMS, signal, [0, 1], as_written=flag).claims for flag in (False, True))
    assert near.pop("centre") == {"values": literal["values"]}
    assert near | {"values": None} == literal | {"values": None}
