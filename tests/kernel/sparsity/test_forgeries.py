"""Each rule of `sparsity` must reject a forgery, and each pruning bound must be a bound."""

import math
from functools import partial
from itertools import combinations

import numpy as np
import pytest

import certify
from certify.exact import decide
from certify.exact.errors import Rejected
from certify.exact.tiers import ARBS, EXACT, FLOATS
from certify.kernel import workers
from certify.kernel.sparsity import spark, sweep
from certify.kernel.sparsity.babel import greatest
from certify.kernel.sparsity.duals import PatternSweep
from certify.kernel.sparsity.sweep import Sweep
from certify.search.sparsity.least_squares import offer_least_squares
from tests import oracle
from tests.kernel.sparsity.support import bp_atoms, proof_of
from tests.support import cases, reread

SEVEN = cases("sparsity")[3]["atoms"]  # omp to level 2, bp to level 3, spark 8


def rejected(certificate, why):
    checked = certify.verify(certificate)
    return checked.valid is False and why in checked.reason


@pytest.fixture(scope="module")
def genuine():
    return certify.sparsity(SEVEN, rows=True)


@pytest.fixture
def forged(genuine):
    return reread(genuine)


@pytest.mark.parametrize("name", ["theorem14", "babel", "prc", "drc", "omp", "bp", "unique"])
@pytest.mark.parametrize("change", [-1, 1])
def test_a_misstated_level(forged, name, change):
    forged["claims"]["levels"][name] += change
    assert rejected(forged, f"levels.{name}")


@pytest.mark.parametrize("spark", [7, 9, None, True])
def test_a_misstated_spark(forged, spark):
    forged["claims"]["spark"] = spark
    assert rejected(forged, "claims.spark")


@pytest.mark.parametrize("bounds", [{"lower": 3, "upper": 3}, {"lower": 0, "upper": 1}, {"lower": "0", "upper": 2}])
def test_bounds_that_are_too_narrow(forged, bounds):
    forged["claims"]["bounds"]["omp"] = bounds
    assert rejected(forged, "bounds.omp")


def test_weaker_claims_are_accepted(forged):
    claims = forged["claims"]
    claims["levels"]["omp"], claims["bounds"]["omp"] = None, {"lower": 1, "upper": 5}
    claims["bounds"]["spark"] = {"lower": 3, "upper": None}
    del claims["spark"]
    checked = certify.verify(forged)
    assert checked.valid and checked.levels["omp"] is None and "1 to 5" in repr(checked)


@pytest.mark.parametrize("rule", ["coherence", "babel", "support", "sweep"])
def test_claims_need_their_evidence(forged, rule):
    forged["evidence"] = [one for one in forged["evidence"] if one["rule"] != rule]
    forged["claims"]["levels"]["babel"] = 1
    assert rejected(forged, "claims")


def test_a_support_that_does_not_fail(forged):
    for one in forged["evidence"]:
        if one["rule"] == "support":
            one["evidence"] = one["evidence"][:1]
            one["atoms"] = one["evidence"][0]["atoms"] = [0, 1]
    assert rejected(forged, "claims")


def test_the_support_of_all_the_atoms_is_no_witness():
    with pytest.raises(Rejected, match="no outliers"):
        proof_of([[1, 0], [1, 1]]).accept({"rule": "support", "atoms": [0, 1], "evidence": []})


@pytest.mark.parametrize(
    "vector",
    [
        {"atoms": [0, 1, 2], "coefficients": ["1", "1", "1"]},
        {"atoms": [0, 1], "coefficients": ["0", "0"]},
        {"atoms": [0, 0], "coefficients": ["1", "-1"]},
        {"atoms": [], "coefficients": []},
        {"atoms": [0, 1, 2], "coefficients": ["1", "1", "-1-1e-40"]},
    ],
)
def test_a_wrong_null_vector(vector):
    proof = proof_of([[1, 0], [0, 1], [1, 1]])
    proof.accept({"rule": "null-vector", "atoms": [0, 1, 2], "coefficients": ["1", "1", "-1"]})
    with pytest.raises(Rejected):
        proof.accept({"rule": "null-vector", **vector})


@pytest.mark.parametrize("part", [0, 200, 2**22])
def test_every_dependent_set_is_met(part, monkeypatch):
    monkeypatch.setattr(spark, "PART", part)
    atoms = np.random.default_rng(1).integers(-1, 2, (11, 4)) + np.eye(11, 4, dtype=int) * 3
    d = proof_of(atoms).dictionary
    for size in (1, 2, 3, 4):
        p, images = spark.residues(d, size)
        find = partial(spark.suspects, partial(spark._eliminate, p=p), spark._zeros, images, 11)
        met = [tuple(one) for family in spark.families(11, size) for one in find(family)]
        assert sorted(met) == [s for s in combinations(range(11), size) if np.linalg.matrix_rank(atoms[list(s)]) < size]
    assert met
    with pytest.raises(Rejected, match="dependent"):
        proof_of(atoms).accept({"rule": "independent", "size": 4})


def test_a_set_that_vanishes_only_modulo_the_prime_is_independent(monkeypatch):
    monkeypatch.setattr(spark, "residues", lambda d, size: (7, np.zeros((d.count, size), np.int64)))
    proof = proof_of([[1, 0], [0, 1], [1, 1]])
    proof.accept({"rule": "independent", "size": 2})
    assert proof.spark_bounds() == (3, 3)


@pytest.mark.parametrize("size", range(1, 7))
def test_the_sweep_omits_no_support(size, monkeypatch):
    monkeypatch.setattr(sweep, "PART", 500)
    work = Sweep(proof_of([[1, j] for j in range(7)]).dictionary, "omp", size, FLOATS)
    monkeypatch.setattr(work, "unproved", lambda formula, rows, entries: np.ones(len(rows), bool))
    met = np.vstack([work(part) for part in work.parts()])
    assert list(map(tuple, met.tolist())) == list(combinations(range(7), size))


@pytest.mark.parametrize("floats_from", [0, math.inf])
@pytest.mark.parametrize("name", ["prc", "drc", "omp"])
def test_an_overstated_sweep(name, floats_from, monkeypatch):
    monkeypatch.setattr(decide, "FLOATS_FROM", floats_from)
    proof = proof_of(SEVEN)
    proof.accept({"rule": "sweep", "condition": name, "size": 2, "ties": False})
    for size in (3, 7, 8):
        with pytest.raises(Rejected):
            proof.accept({"rule": "sweep", "condition": name, "size": size, "ties": True})


def test_a_sweep_tells_a_tie_from_holding_and_from_dependence():
    proof, claim = (
        proof_of([[1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 1, 1]]),
        {"rule": "sweep", "condition": "omp", "size": 2},
    )
    proof.accept(claim | {"ties": True})
    assert proof.standing_at("omp", 2).verdict == "undecided"
    with pytest.raises(Rejected, match=r"support \[0, 1\]"):
        proof.accept(claim | {"ties": False})
    with pytest.raises(Rejected, match=r"support \[0, 1\]"):
        proof_of([[1, 0], [2, 0], [0, 1]]).accept(claim | {"ties": True})


def test_a_sweep_with_a_lost_part_proves_nothing():
    proof = proof_of(SEVEN)
    for claim in ({"rule": "sweep", "condition": "omp", "size": 3, "ties": False}, {"rule": "independent", "size": 3}):
        with workers.using(lambda work, parts: []), pytest.raises(certify.Undecided):
            proof.accept(claim)
    assert proof.evidence == []


def test_the_drc_passes_to_no_other_size():
    proof = proof_of(SEVEN)
    proof.accept({"rule": "sweep", "condition": "drc", "size": 2, "ties": False})
    assert [proof.level_bounds(name)[0] for name in ("prc", "drc", "omp", "bp", "unique")] == [0, 0, 2, 2, 2]


@pytest.mark.parametrize("name", ["prc", "omp", "bp"])
@pytest.mark.parametrize("normalize", [True, False])
def test_no_pruned_family_holds_a_failure(name, normalize):
    """The dictionaries range from all supports holding to most failing, so that some prefixes are near the limit."""
    random, pruned, failing = np.random.default_rng(2), 0, 0
    for noise in np.linspace(0.01, 0.16, 12):
        atoms = np.eye(9, 9 - (name == "bp")) * random.uniform(0.8, 1.2, (9, 1))
        atoms[8, :8] += (name == "bp") / 3
        atoms += noise * random.normal(size=atoms.shape) * random.uniform(0, 2, (9, 1))
        d = proof_of(np.rint(1000 * atoms).astype(int), normalize).dictionary
        size = 3 if name == "bp" else 4
        work = PatternSweep(d, list(range(8)), size) if name == "bp" else Sweep(d, name, size)
        supports = np.array(list(combinations(range(9), size)))
        fails = FLOATS.run(lambda t, w=work, s=supports: sweep.MARGINS.get(name, sweep.MARGINS["omp"])(t, w.fit(t, s)))
        for depth in range(1, size):
            prefixes = np.array(list(combinations(range(9), depth)))
            for prefix in prefixes[~work.unproved(work.bound, prefixes, 1)]:
                assert (fails.mid[np.isin(supports, prefix).sum(1) == depth] < 0).all()
                pruned += 1
        failing += (fails.mid >= 0).sum()
    assert pruned > 20 and failing > 20


def test_the_largest_entries_are_enclosed_in_every_tier():
    rows = EXACT.lift(np.array([[3, 9, 1, 9, 5], [0, 2, 7, 4, 6]]))
    for tier in (FLOATS, ARBS, EXACT):
        gaps = tier.run(
            lambda t: t.signs(t.abs(greatest(t, t.lift(rows), 3) - np.array([[9, 9, 5], [7, 6, 4]])) * 9 - 1)
        )
        assert (gaps == -1).all()
    lost = FLOATS.lift(np.array([[1, 2, 3]]))
    lost.mid[0, 0] = np.nan
    assert np.isnan(FLOATS.run(greatest, lost, 2).rad).all()


@pytest.fixture(scope="module")
def hinted():
    """A `bp-sweep` that needs its hints, and its dictionary."""
    atoms = certify.catalog("random", 10, 14).atoms
    proof = proof_of(atoms)
    offer_least_squares(proof, 2, ties=False)
    (made,) = proof.evidence
    assert made["rule"] == "bp-sweep" and made["patterns"]
    return atoms, made


def test_an_omitted_sign_pattern(hinted):
    atoms, made = hinted
    with pytest.raises(Rejected, match="bp is not proved for the sign pattern"):
        proof_of(atoms).accept(made | {"patterns": made["patterns"][4:], "cells": made["cells"][22:]})


@pytest.mark.parametrize(
    "forge",
    [
        lambda made: {"cells": bytes(range(0, 22, 2)).hex() + made["cells"][22:]},
        lambda made: {"cells": "00" * 11 + made["cells"][22:]},
        lambda made: {"cells": made["cells"][22:]},
        lambda made: {"basis": made["basis"][1:]},
        lambda made: {"size": 5, "patterns": "", "cells": ""},
    ],
)
def test_a_wrong_dual_vector(hinted, forge):
    atoms, made = hinted
    with pytest.raises(Rejected):
        proof_of(atoms).accept(made | forge(made))


def test_the_bound_from_single_atoms():
    proof = proof_of(SEVEN)
    proof.accept(made := bp_atoms(proof.dictionary, 3))
    assert made["size"] == proof.level_bounds("bp")[0] == oracle.sparsity(SEVEN)["levels"]["bp"]
    for forgery in ({"size": 4}, {"cells": bytes(range(0, 16, 2)).hex() * 8}, {"cells": "00" * 64}):
        with pytest.raises(Rejected):
            proof_of(SEVEN).accept(made | forgery)


def test_the_babel_bound_needs_unit_atoms():
    with pytest.raises(Rejected, match="normalised"):
        proof_of(SEVEN, normalize=False).accept({"rule": "babel"})


@pytest.mark.parametrize(("key", "claim"), [("verdicts", {"omp": "holds", "unique": "fails"}), ("ties", ["omp"])])
def test_a_misstated_verdict_or_tie(key, claim):
    certificate = reread(certify.sparsity(SEVEN, 3, rows=True, only="omp"))
    assert certify.verify(certificate).valid
    certificate["claims"][key] = claim
    assert rejected(certificate, "claims")
