"""Hunts for the largest and the least value of an expression."""

import json
import shlex
from itertools import combinations, product

import numpy as np
import pytest

import certify
from tests.support import reread, run

LINES = {"question": "sparsity", "atoms": 3, "dimension": 2}


def hunt(statement=None, **options):
    return certify.hunt(statement, **{"jobs": 1, "time_limit": 0} | options)


def test_a_supremum_is_approached_from_within_the_statement():
    """Two inliers are at best orthogonal, and an outlier along one of them then has the ratio √2."""
    found = hunt("drc", maximize="subspace_coherence/inradius", atoms=3, inliers=2, rank=2, dimension=3)
    assert 1.41 < float(found.value["lower"]) <= float(found.value["upper"]) < 2**0.5
    assert found.drc
    assert "not proved to be the best" in repr(found)
    stated = certify.verify(reread(found)).conjecture
    assert stated["where"] == "drc"
    assert stated["statement"].startswith("subspace_coherence/inradius >= 1.41")


def test_an_infimum_is_approached():
    assert 0.5 < float(hunt(minimize="coherence", **LINES).value["upper"]) < 0.501


@pytest.mark.parametrize("option", ["maximize", "minimize"])
def test_a_sweep_proves_the_best_value_in_its_box(option):
    atoms = [atom for atom in product(range(4), range(-3, 4)) if atom > (0, 0) and np.gcd(*atom) == 1]
    units = np.array(atoms) / np.linalg.norm(atoms, axis=1, keepdims=True)
    values = [max(abs(a @ b) for a, b in combinations(three, 2)) - 1 for three in combinations(units, 3)]
    found = hunt(**{option: "coherence - 1"}, exhaustive=True, max_entry=3, **LINES)
    best = max(values) if option == "maximize" else min(values)
    assert float(found.value["lower"]) == pytest.approx(best) == float(found.value["upper"])
    assert found.bound == found.value["exact"]
    assert certify.verify(reread(found)).conjecture["statement"] == f"coherence - 1 == {found.bound}"


def test_a_sweep_goes_beyond_what_the_screen_can_estimate():
    """A function hides from the screen which candidates will do, so the brief search starts from a poor one."""
    found = hunt(lambda result: result.coherence < 0.9, maximize="coherence", exhaustive=True, max_entry=2, **LINES)
    assert found.bound == "2*sqrt(5)/5"


def test_degenerate_examples_count_only_if_they_are_allowed():
    assert hunt(maximize="coherence", exhaustive=True, max_entry=1, degenerate=True, **LINES).bound == "1"
    assert hunt(maximize="coherence", exhaustive=True, max_entry=1, **LINES).bound == "sqrt(2)/2"


def test_a_division_by_zero_spoils_the_proof_of_a_bound():
    found = hunt(maximize="1/coherence", exhaustive=True, question="sparsity", atoms=2, max_entry=1)
    assert found.bound is None
    assert "could not be compared" in repr(found)


def test_a_level_can_be_maximised():
    assert hunt(maximize="level(bp) - level(omp)", atoms=5, dimension=4, max_entry=3).value["exact"] == "1"


def test_the_command_repeats_it():
    found = hunt(minimize="-coherence", max_entry=4, shrink=1, **LINES)
    assert json.loads(run(*shlex.split(found.command)[1:], "--json").stdout)["matrix"] == found.matrix.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"maximize": "inradius > 1"}, "takes a number"),
        ({"maximize": "1) > 0 or (1"}, "takes a number"),
        ({"minimize": ""}, "takes a number"),
        ({"minimize": 3}, "takes a number"),
        ({"maximize": "inradios"}, "not a number here"),
        ({"maximize": "inradius", "minimize": "coherence"}, "different hunts"),
        ({"maximize": "inradius", "counterexample": True}, "Say what to hunt"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(certify.InputError, match=message):
        hunt(**options)
