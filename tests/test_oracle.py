"""The oracle against the known answers in cases/, and against examples worked from the definitions."""

import json
from fractions import Fraction
from math import comb
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from tests import oracle
from tests.oracle import number, tied

CASES = [
    json.loads(line)
    for path in sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]
E1, E2, E3 = [1, 0, 0], [0, 1, 0], [0, 0, 1]
VECTOR = st.lists(st.integers(-2, 2), min_size=3, max_size=3).filter(any)
ATOMS = st.lists(VECTOR, min_size=3, max_size=6)


def is_small(case):
    return case["command"] != "geometry" or comb(len(case["atoms"]), case["expect"]["rank"]) < 1000


def assert_matches(expected, found, key=""):
    if key == "values":
        for name, digits in expected.items():
            assert abs(number(digits) - found[name]) < 1e-55 * max(1, found[name]), name
    elif key == "ties":
        assert set(found) == set(expected)
    elif key == "subspaces":
        for pair in zip(expected, found, strict=True):
            assert_matches(*pair)
    elif isinstance(expected, dict):
        for name, value in expected.items():
            assert_matches(value, found[name], name)
    else:
        assert found == expected, key


@pytest.mark.parametrize("case", [*filter(is_small, CASES)], ids=lambda case: f"{case['command']}-{case['name']}")
def test_known_answers(case):
    arguments = {key: case[key] for key in ("atoms", "inliers", "labels") if key in case}
    assert_matches(case["expect"], getattr(oracle, case["command"])(**arguments))


@pytest.mark.parametrize(
    ("name", "near", "far"),
    [("strongest-none-tie-bp-dependent-1-nudged+1", 1, 3), ("strongest-none-tie-bp-independent-1-nudged-1", 2, 4)],
)
def test_a_coefficient_of_1e_minus_40_can_make_bp_fail(name, near, far):
    """One outlier is within 1e-39 of S, so a trace of another brings it into S, and BP prefers that pair."""
    [case] = [case for case in CASES if case["name"] == name]
    atoms = np.array([[Fraction(x) for x in atom] for atom in case["atoms"]])
    heights = atoms @ np.cross(*atoms[case["inliers"][:2]])
    assert not heights[case["inliers"]].any()
    signal = atoms[near] - heights[near] / heights[far] * atoms[far]
    by_inliers = oracle.bp_minimisers(atoms[case["inliers"]], signal)["value"]
    assert oracle.less(oracle.bp_minimisers(atoms[[near, far]], signal)["value"], by_inliers)
    assert case["expect"]["verdicts"]["bp"] == "fails"


def test_entries_of_every_kind_keep_their_precision():
    assert tied(number("0.1") * 10, 1)
    assert tied(number(Fraction(1, 3)) * 3, 1)
    assert tied(number("0.1*2**(1/3)") ** 3 * 500, 1)
    assert not tied(number(0.1) * 10, 1)


def test_given_lengths_matter_only_without_normalising():
    atoms = [[2, 0], [3, 4]]
    assert tied(oracle.check(atoms, [0])["values"]["omp_ratio"], number("3/5"))
    raw = oracle.check(atoms, [0], normalize=False)
    assert tied(raw["values"]["omp_ratio"], number("3/2"))
    assert raw["verdicts"] == {"prc": "fails", "drc": "fails", "omp": "fails", "bp": "holds"}


def test_a_singular_gram_matrix_gives_atoms_in_its_rank():
    atoms = oracle.from_gram([[2, -1, -1], [-1, 2, -1], [-1, -1, 2]])
    assert len(atoms[0]) == 2
    assert tied(oracle.geometry(atoms)["values"]["inradius"], number("sqrt(3)/2"))


def test_an_orthogonal_basis_reaches_every_level():
    found = oracle.sparsity([E1, E2, E3])
    assert found["spark"] is None
    assert set(found["levels"].values()) == {3}


def test_a_repeated_atom_reaches_no_level():
    found = oracle.sparsity([E1, E2, [-2, 0, 0]])
    assert found["spark"] == 2
    assert set(found["levels"].values()) == {0}


def test_a_dependent_support_fails_although_it_has_no_outliers():
    assert set(oracle.level_verdicts([E1, E2, [1, 1, 0]], 3).values()) == {"fails"}


def test_a_dual_direction_need_not_be_a_vertex():
    inliers = oracle.vectors([E1, E2, E3, [1, 0, 1], [0, 1, 1]])
    assert all(map(tied, oracle.dual_direction(inliers, [1, 1, 0]), [1, 1, 0]))


def test_a_class_of_one_point_has_no_values():
    found = oracle.cluster([E1, E1, E2], ["a", "a", "b"])
    assert set(found["verdicts"].values()) == {"fails"}
    assert [bool(subspace["values"]) for subspace in found["subspaces"]] == [True, False]


def test_omp_follows_every_tie():
    assert oracle.omp_branches([E1, E2], [1, -1, 5]) == [(0, 1), (1, 0)]
    assert oracle.omp_branches([E1, E2, [1, 1, 1]], [1, 1, 0]) == [(2, 0, 1), (2, 1, 0)]
    assert oracle.omp_branches([E1], [0, 0, 0]) == [()]


def test_bp_finds_every_minimiser():
    found = oracle.bp_minimisers([E1, E2, [-3, 0, 0], E3], [2, 1, 0])
    assert tied(found["value"], 3)
    assert (found["used"], found["unique"]) == ([0, 1, 2], False)
    found = oracle.bp_minimisers([E1, E2, [3, 4, 0]], [3, 4, 0])
    assert tied(found["value"], 5)
    assert (found["used"], found["unique"]) == ([2], True)
    assert oracle.bp_minimisers([E1, E2], E3) is None


@settings(max_examples=40)
@given(ATOMS, VECTOR)
def test_bp_agrees_with_a_linear_program(atoms, signal):
    matrix = np.array(atoms).T / np.linalg.norm(atoms, axis=1)
    program = linprog(np.ones(2 * len(atoms)), A_eq=np.hstack([matrix, -matrix]), b_eq=signal)
    found = oracle.bp_minimisers(atoms, signal)
    assert (found is not None) == program.success
    if found:
        assert float(found["value"]) == pytest.approx(program.fun)


@settings(max_examples=60)
@given(ATOMS, st.integers(1, 3))
def test_verdicts_obey_the_ladder_and_predict_omp(atoms, count):
    verdicts = oracle.check(atoms, range(count))["verdicts"]
    holds = [verdict == "holds" for verdict in verdicts.values()]
    assert holds == sorted(holds)
    signals = oracle.dual_points(oracle.vectors(atoms[:count]))
    selected = {j for signal in signals for order in oracle.omp_branches(atoms, signal) for j in order}
    assert (max(selected) < count) == (verdicts["omp"] == "holds")
