"""Branches hold an image of every support, the sweeps on them agree with the plain ones, and forgeries are rejected."""

import pickle
from itertools import combinations

import numpy as np
import pytest

import certify
from certify.exact.errors import Rejected
from certify.kernel import workers
from certify.kernel.node import Node
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.conditions import Counterexample
from certify.kernel.sparsity.sweep import Sweep
from certify.kernel.symmetry.branches import leaves
from certify.search.sparsity import costs
from certify.search.symmetry import sweeps
from tests import oracle
from tests.kernel.support import begin, cells, dictionary
from tests.support import assert_verifies
from tests.symmetric import disguised, members, named, symmetry_group, ternary

DICTIONARIES = {
    "spikes and Hadamard": disguised(named("spikes-hadamard 8"), 1)[0],
    "equiangular": disguised(named("etf 6 16"), 2)[0],
    "three orbits of atoms": disguised(ternary(3), 3)[0],
    "irrational": disguised(named("dodecahedron"), 4)[0],
}


@pytest.fixture(autouse=True)
def _split_everything(monkeypatch):
    monkeypatch.setattr(sweeps, "WORTH", 0)
    monkeypatch.setattr(sweeps, "CHEAP", 0)
    monkeypatch.setattr(sweeps, "SECONDS_A_BRANCH", 0)


def by_symmetry(d, plain):
    search = sweeps.SymmetricSweeps(d)
    search.seconds(plain.get("condition", "spark"), plain["size"], 1.0)
    return search.step(plain)


@pytest.mark.parametrize("size", [3, 4, 5])
@pytest.mark.parametrize("name", ["equiangular", "three orbits of atoms"])
def test_every_support_has_an_image_in_a_branch(name, size):
    d = dictionary(DICTIONARIES[name])
    tree = Node(by_symmetry(d, {"rule": "independent", "size": size})["branches"], "tree")
    held = [
        (*chosen, *more) for chosen, free in leaves(d, size, tree) for more in combinations(free, size - len(chosen))
    ]
    group = members(symmetry_group(DICTIONARIES[name]))[:, ::2] >> 1
    images = {mask for support in held for mask in (1 << group[:, support]).sum(1).tolist()}
    assert images == {sum(1 << j for j in support) for support in combinations(range(d.count), size)}
    assert len(held) < len(images) / 2


def test_a_sweep_visits_exactly_the_supports_of_its_branches(monkeypatch):
    proof, visited = begin(Sparsity, DICTIONARIES["equiangular"], {}), []
    step = by_symmetry(proof.dictionary, {"rule": "sweep", "condition": "omp", "size": 5, "ties": False})

    def margin(_, t, supports):
        visited.extend(map(sorted, supports.tolist()))
        return t.lift(np.full(len(supports), -1))

    monkeypatch.setattr(Sweep, "margin", margin)
    monkeypatch.setattr(Sweep, "bound", lambda _, t, prefixes: t.lift(np.ones(len(prefixes), int)))
    proof.accept(step)
    branches = leaves(proof.dictionary, 5, Node(step["branches"], "tree"))
    held = [sorted(chosen + more) for chosen, free in branches for more in combinations(free, 5 - len(chosen))]
    assert sorted(visited) == sorted(held)


@pytest.mark.parametrize("size", [0, 4])
@pytest.mark.parametrize(
    "step", [{"rule": "orbit-independent"}, {"rule": "orbit-sweep", "condition": "omp", "ties": False}]
)
def test_a_size_out_of_range(step, size):
    with pytest.raises(Rejected, match="an integer from 1 to 3"):
        begin(Sparsity, ATOMS, {}, step | {"size": size, "branches": [None]})


def outcome(proof, step):
    try:
        return proof.examine(step)
    except Counterexample:
        return None


@pytest.mark.parametrize("name", DICTIONARIES)
def test_each_sweep_ends_as_the_plain_one_does(name):
    proof, ends = begin(Sparsity, DICTIONARIES[name], {}), set()
    sizes = range(2, min(proof.dictionary.dimension, 6) + 1)
    steps = [{"rule": "independent", "size": size} for size in sizes]
    for condition in ("prc", "drc", "omp"):
        steps += [{"rule": "sweep", "condition": condition, "size": size, "ties": False} for size in sizes[:3]]
    for plain in steps:
        step = by_symmetry(proof.dictionary, plain)
        assert step["rule"].startswith("orbit-")
        found = outcome(proof, step)
        assert found == outcome(proof, plain)
        ends.add(found is None)
    assert ends == {False, True}


def test_a_disguised_dictionary_has_the_oracles_levels(monkeypatch):
    monkeypatch.setattr(costs, "AT_ONCE", 0)
    atoms = disguised(
        [[*atom, "3"] for atom in named("icosahedron")] + [[*atom, "-3"] for atom in named("icosahedron")], 5
    )[0]
    result, expected = certify.sparsity(atoms, rows=True), oracle.sparsity(atoms)
    assert any(step["rule"].startswith("orbit-") for step in result.certificate()["evidence"])
    assert (result.claims["levels"], result.claims["spark"]) == (expected["levels"], expected["spark"])
    assert_verifies(result)


def test_the_parts_can_be_sent_to_workers():
    def elsewhere(work, parts):
        return (pickle.loads(pickle.dumps(work))(pickle.loads(pickle.dumps(part))) for part in parts)

    proof = begin(Sparsity, DICTIONARIES["spikes and Hadamard"], {})
    with workers.using(elsewhere):
        for plain in ({"rule": "independent"}, {"rule": "sweep", "condition": "omp", "ties": False}):
            assert outcome(proof, by_symmetry(proof.dictionary, plain | {"size": 2}))
            assert outcome(proof, by_symmetry(proof.dictionary, plain | {"size": 6})) is None


# Atoms 0, 1 and 3 are dependent, and so are their images 0, 2 and 4 under MIRROR.
ATOMS = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1]]
MIRROR = cells("+0 +2 +1 +4 +3")


def split(symmetries, *atoms):
    return {"symmetries": symmetries, "atoms": list(atoms)}


@pytest.mark.parametrize(
    ("branches", "reason"),
    [
        ([None], "are dependent"),
        ([split(MIRROR, 3), None, None], r"atoms \[0, 1, 3\] are dependent"),
        ([split(MIRROR, 4, 3), None, None, None], r"atoms \[0, 2, 4\] are dependent"),
        ([split(cells("+1 +2 +3 +4 +0"), 0), None, None], "changes an inner product"),
        ([split(cells("+0 +0 +2 +3 +4"), 0), None, None], "not a permutation"),
        ([split("", 1), split(MIRROR, 3), None, None, None], "does not keep the chosen atoms"),
        ([split("", 1), None, split(MIRROR, 3), None, None], "or the free ones"),
        ([split(MIRROR, 1), None, split("", 2), None, None], "atom 2 is not allowed here"),
        ([split("", 0), split("", 1), split("", 2)], "lacks only one atom"),
        ([split(MIRROR, 3), None], "not accounted for"),
        ([split("") | {"stray": 0}, None], "unknown key"),
        ([], "not accounted for"),
        ([None, None], "already accounted for"),
    ],
)
def test_forged_branches(branches, reason):
    with pytest.raises(Rejected, match=reason):
        begin(Sparsity, ATOMS, {}, {"rule": "orbit-independent", "size": 3, "branches": branches})


def test_a_repeated_atom_is_refused():
    with pytest.raises(Rejected, match="none may repeat another"):
        begin(Sparsity, [*ATOMS, [2, 0, 0]], {}, {"rule": "orbit-independent", "size": 2, "branches": [None]})


def test_the_limit_on_atoms(monkeypatch):
    step = {"rule": "orbit-independent", "size": 2, "branches": [None]}
    monkeypatch.setattr("certify.kernel.symmetry.branches.MOST_ATOMS", 5)
    begin(Sparsity, ATOMS, {}, step)
    with pytest.raises(Rejected, match="at most 5 atoms"):
        begin(Sparsity, [*ATOMS, [1, 2, 3]], {}, step)


def test_a_failing_support_is_named_by_its_own_atoms():
    step = {"rule": "orbit-sweep", "condition": "omp", "size": 2, "ties": True}
    with pytest.raises(Counterexample) as caught:
        begin(Sparsity, ATOMS, {}, step | {"branches": [split(MIRROR, 4), None, None]})
    assert 4 in caught.value.atoms and np.all(np.diff(caught.value.atoms) > 0)
    assert oracle.check(ATOMS, caught.value.atoms.tolist())["verdicts"]["omp"] == "fails"
