"""The rules for the constants: each sweep meets every support above its bound, and each rule rejects a forgery."""

import pickle
from itertools import combinations

import numpy as np
import pytest
from flint import fmpq

import certify
from certify.exact.errors import Rejected
from certify.exact.tiers import EXACT, Arbs
from certify.kernel import workers
from certify.kernel.cells import sign_vectors
from certify.kernel.sparsity import alike, erc, ric, span
from certify.kernel.sparsity.alike import Kinds
from certify.kernel.sparsity.eigenvalues import Stretch
from certify.kernel.sparsity.shares import Tree
from certify.search.precision import DOUBLES
from certify.search.sparsity.constants import ConstantSearch
from certify.search.sparsity.patterns import solve
from tests import oracle
from tests.kernel.sparsity.support import in_doubles, proof_of, spanned, within
from tests.support import reread

ATOMS = np.random.default_rng(0).integers(-9, 10, (12, 7))


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_every_pattern_with_a_share_above_the_bound_is_left_open(size):
    space = spanned(ATOMS).fact(span.SPAN)
    supports = np.array(list(combinations(range(12), size)))
    patterns = (2 * supports[:, None] + (sign_vectors(size) < 0)).reshape(-1, size)
    shares = DOUBLES.run(lambda p: solve(p, space, patterns))[1]
    for bound in np.quantile(shares, [0.5, 0.99]):
        left = set(map(tuple, space.open_patterns(size, fmpq(*bound.as_integer_ratio())).tolist()))
        assert set(map(tuple, patterns[shares >= bound].tolist())) <= left
        assert left <= set(map(tuple, patterns[shares > 0.9 * bound].tolist()))
    tails = Tree(space.shares, size, 0).tails[size]
    firsts = np.argsort(space.shares.order)[patterns >> 1].min(1)
    assert (shares <= tails[firsts]).all()


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 6])
def test_exactly_the_supports_with_an_eigenvalue_beyond_the_bound_are_left(size, side, monkeypatch):
    monkeypatch.setattr(ric, "PART", 500)
    monkeypatch.setattr(ric, "BATCH", 200)
    supports, scaled = np.array(list(combinations(range(12), size))), ATOMS * fmpq(1, 14)
    gram = (scaled @ scaled.T).astype(float)[supports[:, :, None], supports[:, None]]
    stretches = np.linalg.eigvalsh(side * gram)[:, -1] - side
    bound = np.quantile(stretches, 0.9) + 1e-9
    work = ric.Definite(proof_of(scaled, False).dictionary, size, side, fmpq(*bound.as_integer_ratio()))
    left = np.vstack([work(part) for part in work.parts()])
    assert sorted(left.tolist()) == supports[stretches > bound].tolist()


@pytest.mark.parametrize("name", ["erc", "ric_lower", "ric_upper"])
def test_a_poor_witness_and_a_low_bound_give_the_true_constant(name):
    proof = proof_of(ATOMS[:8])
    rule = (
        {"rule": "erc", "size": 3, "supports": []}
        if name == "erc"
        else {"rule": "ric", "side": name, "support": [0, 1, 2]}
    )
    proof.accept(rule | {"bound": "1/100"})
    assert in_doubles(proof.constant(name, 3)) == pytest.approx(
        [float(oracle.constant(name, ATOMS[:8].tolist(), 3))] * 2
    )


def test_pruning_for_erc_keeps_every_support_above_the_bound():
    atoms = (
        np.eye(14, dtype=int) * 60 + np.random.default_rng(1).integers(-3, 4, (14, 14)) * np.arange(14)[:, None] // 9
    )
    units, supports = atoms / np.linalg.norm(atoms, axis=1, keepdims=True), list(combinations(range(14), 4))
    ratios = [abs(np.linalg.pinv(units[list(s)].T) @ np.delete(units, s, 0).T).sum(0).max() for s in supports]
    work = erc.Ratios(proof_of(atoms).dictionary, 4, str(fmpq(*(bound := max(ratios) * 0.9).as_integer_ratio())))
    left = np.vstack([work(part) for part in work.parts()]).tolist()
    assert left == [list(s) for s, ratio in zip(supports, ratios, strict=True) if ratio > bound]


def test_a_bound_that_too_many_supports_exceed_is_rejected(monkeypatch):
    monkeypatch.setattr(alike, "MOST_KINDS", 50)
    with pytest.raises(Rejected, match="too many supports"):
        proof_of(ATOMS).accept({"rule": "ric", "side": "ric_upper", "support": [0, 1, 2], "bound": "1/100"})


def test_a_dependent_support_must_be_listed():
    with pytest.raises(Rejected, match=r"support \[0, 1\] is dependent"):
        proof_of([[1, 0], [2, 0], [1, 1]]).accept({"rule": "erc", "size": 2, "bound": "9", "supports": []})


def test_too_many_dependent_supports_are_rejected_without_a_list():
    atoms = [[k, 0] for k in range(1, 50)] + [[0, 1]]
    with pytest.raises(Rejected, match="too many supports are dependent"):
        proof_of(atoms).accept({"rule": "erc", "size": 2, "bound": "9", "supports": []})


def test_only_lists_with_one_gram_matrix_are_of_one_kind():
    atoms = np.random.default_rng(2).integers(-1, 2, (9, 4)) + np.eye(9, 4, dtype=int) * 2
    kinds, rows = Kinds(proof_of(atoms).dictionary), np.array(list(combinations(range(9), 3)))
    kinds.add(rows)

    def spectra(some):
        return {tuple(np.linalg.eigvalsh(atoms[row] @ atoms[row].T).round(9) + 0) for row in some}

    assert len(kinds.rows) < len(rows) and spectra(kinds.rows) == spectra(rows)


@pytest.mark.parametrize(("side", "exact"), [(1, 1), (-1, fmpq(1, 3))])
def test_a_repeated_eigenvalue_is_enclosed_to_every_digit(side, exact):
    simplex = proof_of([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]).dictionary
    stretch = Stretch(simplex, np.arange(4), -side)
    ball = stretch.at(Arbs(768))
    assert stretch.at(EXACT) == exact and ball.rel_accuracy_bits() > 700
    assert Arbs(999).run(lambda t: ball.overlaps(t.lift(exact)))


@pytest.fixture(scope="module")
def genuine():
    return certify.sparsity(ATOMS, 3, rows=True, only="babel_function,erc,nsc,ric")


def last(certificate, rule):
    return [step for step in certificate["evidence"] if step["rule"] == rule][-1]


def reason(certificate):
    checked = certify.verify(certificate, time_limit=0, memory_limit=0)
    return checked.valid is False and checked.reason


@pytest.mark.parametrize("name", ["babel_function", "erc", "nsc", "ric", "ric_lower", "ric_upper"])
@pytest.mark.parametrize(("end", "factor"), [("lower", 1 + 1e-12), ("upper", 1 - 1e-12)])
def test_a_misstated_constant(genuine, name, end, factor):
    forged = reread(genuine)
    claim = forged["claims"]["values"].pop(name) | {"exact": None}
    claim[end] = repr(float(claim[end]) * factor)
    forged["claims"]["constants"] = {name: {"3": claim}}
    assert f"constants.{name}.3.{end}" in reason(forged)


@pytest.mark.parametrize("size", ["0", "03", "13", "2", "4"])
def test_a_constant_claimed_at_another_size(genuine, size):
    forged = reread(genuine)
    forged["claims"]["constants"] = {"nsc": {size: forged["claims"]["values"]["nsc"]}}
    assert "claims.constants.nsc" in reason(forged)


@pytest.mark.parametrize(
    ("rule", "forge", "why"),
    [
        ("span", lambda step: {"basis": step["basis"][1:]}, "do not span"),
        ("nsc", lambda step: {"patterns": step["patterns"][6:], "cells": step["cells"][16:]}, "needs a cell"),
        ("nsc", lambda step: {"cells": bytes(range(0, 16, 2)).hex() + step["cells"][16:]}, "values.nsc"),
        ("nsc", lambda step: {"cells": "00" * 8 + step["cells"][16:]}, "dependent"),
        ("nsc", lambda step: {"patterns": "000002" + step["patterns"][6:]}, "ascend"),
        ("nsc", lambda step: {"bound": "-1"}, "from 0"),
        ("nsc", lambda step: {"bound": "99/100"}, "values.nsc"),
        ("nsc", lambda step: {"bound": None}, "values.nsc"),
        ("erc", lambda step: {"bound": "1000"}, "values.erc"),
        ("erc", lambda step: {"size": 2}, "expected 2 atoms"),
        ("erc", lambda step: {"supports": [step["supports"][0] | {"evidence": []}]}, "values.erc"),
        ("ric", lambda step: {"bound": "2"}, "values.ric"),
        ("ric", lambda step: {"support": step["support"][1:]}, "values.ric"),
        ("ric", lambda step: {"support": []}, "needs a support"),
        ("ric", lambda step: {"side": "ric"}, "ric_lower, ric_upper"),
    ],
)
def test_a_forged_step(genuine, rule, forge, why):
    forged = reread(genuine)
    step = last(forged, rule)
    step |= forge(step)
    assert why in reason(forged)


def test_nsc_needs_the_span_once():
    with pytest.raises(Rejected, match="must come first"):
        proof_of(ATOMS).accept({"rule": "nsc", "size": 1, "bound": "1", "patterns": "", "cells": ""})
    with pytest.raises(Rejected, match="already fixed"):
        (proof := spanned(ATOMS)).accept(proof.evidence[0])


def test_a_sweep_that_leaves_too_much_proves_nothing(monkeypatch):
    monkeypatch.setattr(span, "MOST_OPEN", 5)
    with pytest.raises(Rejected, match="over 5 sign patterns"):
        spanned(ATOMS).accept({"rule": "nsc", "size": 2, "bound": "1/100", "patterns": "", "cells": ""})


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("name", ["nsc", "ric_lower", "ric_upper"])
def test_what_one_size_says_of_the_others_is_true(name, normalize):
    atoms = (ATOMS[:7, :5] * fmpq(1, 12)).astype(str).tolist()
    proof = certify.sparsity(atoms, 3, rows=True, only=name, normalize=normalize).proof
    for size in range(1, 8):
        (lower, upper), true = in_doubles(proof.constant(name, size)), oracle.constant(name, atoms, size, normalize)
        assert lower - 1e-12 <= true <= upper + 1e-12


def test_every_sweep_can_be_sent_to_a_worker():
    sent = set()

    def far_away(work, parts):
        sent.add(type(work.args[0]))
        copy = pickle.loads(pickle.dumps(work))
        return [pickle.loads(pickle.dumps(copy(pickle.loads(pickle.dumps(part))))) for part in parts]

    centre = spanned(ATOMS)
    nearby = within("1e-9", centre)
    with workers.using(far_away):
        ConstantSearch(centre, {(name, 3): 9 for name in ("erc", "nsc", "ric")}).run()
        nearby.accept({"rule": "sweep", "condition": "omp", "size": 1, "ties": False})
        nearby.accept({"rule": "independent", "size": 5})
    assert len(sent) == 5
    assert all(centre.constant(name, 3).exact for name in ("erc", "nsc", "ric"))
