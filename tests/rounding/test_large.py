"""Large data gets the answers that the same points get in few coordinates, with a certificate of about its size."""

import pickle

import numpy as np
import pytest

import certify

LABELS = [0] * 5 + [1] * 5


def points(seed, width=3400):
    """Two planes that share a line for odd seeds, in R^4 and in a large space."""
    random = np.random.default_rng(seed)
    planes = np.eye(4)[:, :2], np.eye(4)[:, 1:3] if seed % 2 else np.eye(4)[:, 2:] + 0.1
    small = np.hstack([plane @ random.standard_normal((2, 5)) for plane in planes])
    return small, np.linalg.qr(random.standard_normal((width, 4)))[0] @ small


@pytest.mark.parametrize("seed", [0, 1])
def test_cluster_does_not_depend_on_the_coordinates(seed, tmp_path):
    small, large = (certify.cluster(data, LABELS, rank=2, as_written=True) for data in points(seed))
    assert large.verdicts == small.verdicts
    assert "undecided" not in large.verdicts.values()
    assert large.proof.dictionary.rank(np.arange(10)) == 4 - seed
    for ours, theirs in zip(large.subspaces, small.subspaces, strict=True):
        assert float(ours.dual_coherence) == pytest.approx(float(theirs.dual_coherence))
    assert certify.verify(large.certificate()).valid


@pytest.mark.parametrize("kind", ["float64", "float32", "decimals", "pixels"])
def test_a_tolerance_on_large_data_is_verified_against_it(kind, tmp_path):
    data = points(0)[1]
    data = {"decimals": np.round(data, 6), "pixels": np.rint(data * 1e5).astype(int)}.get(kind, data)
    data = data.astype(kind) if kind.startswith("float") else data
    result = certify.cluster(data, LABELS, rank=2, output=tmp_path / "c.json")
    assert result.ssc_bp == "holds"
    assert (tmp_path / "c.json").stat().st_size < 2.5 * 8 * data.size
    assert certify.verify(tmp_path / "c.json", against=data, labels=LABELS, rank=2).valid
    forged = result.certificate()
    forged["tolerance"]["entries"] = "1e-19"
    assert "not proved to lie within the tolerance" in repr(certify.verify(forged))
    forged = result.certificate()
    forged["rounding"]["distance"] = "1e-19"
    assert "not proved to lie this close" in repr(certify.verify(forged))


def test_outliers_stay_as_they_are_and_a_result_can_be_pickled():
    small, large = points(0)
    result = certify.check(large[:, :5], outliers=large[:, 5:], rank=2)
    assert result.proof.dictionary.texts[7] == result.distance.read.texts[7]
    assert pickle.loads(pickle.dumps(result)).verdicts == certify.check(small, range(5), rank=2).verdicts


def test_a_computed_signal_is_recovered():
    atoms = np.random.default_rng(0).standard_normal((30, 1100))
    result = certify.pursue(atoms, signal=atoms[:, [5, 700]] @ [1, -0.7])
    assert result.support == [5, 700]
    assert certify.verify(result.certificate()).valid


def test_many_points_get_their_verdicts_from_bounds_and_the_rest_when_it_is_named(monkeypatch):
    monkeypatch.setattr("certify.search.cluster.MANY_POINTS", 20)
    random = np.random.default_rng(0)
    data = np.hstack([random.standard_normal((30, 2)) @ random.standard_normal((2, 14)) for _ in range(2)])
    result = certify.cluster(data, [0] * 14 + [1] * 14, rank=2)
    assert set(result.verdicts.values()) == {"holds"}
    assert "support" not in result.points[0]
    assert "only what the verdicts need" in " ".join(result.notes)
    assert certify.verify(result.certificate()).valid
    assert "selected" in certify.cluster(data, [0] * 14 + [1] * 14, rank=2, only="connected").points[0]
