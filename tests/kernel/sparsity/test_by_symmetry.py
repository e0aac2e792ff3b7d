"""A sweep on branches meets each of their supports. tests/kernel/symmetry tests the branches themselves."""

from itertools import combinations

import numpy as np
import pytest

from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.conditions import Counterexample
from certify.kernel.sparsity.sweep import Sweep
from tests.kernel.support import begin

RULES = [{"rule": "orbit-independent"}, {"rule": "orbit-sweep", "condition": "omp", "ties": True}]
# With no symmetry, the branches hold the supports with atoms 3 and 1, with 3 but not 1, and without 3.
BRANCHES = [{"symmetries": "", "atoms": [3]}, {"symmetries": "", "atoms": [1]}, None, None, None]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("support", list(combinations(range(5), 3)))
def test_a_lone_dependent_support_is_met_in_whichever_branch_it_lies(rule, support, monkeypatch):
    """Other supports fail `omp` too, so here only dependence counts."""
    atoms = np.eye(5, dtype=int)
    atoms[support[2]] = atoms[support[0]] + atoms[support[1]]
    monkeypatch.setattr(Sweep, "side", lambda work, row: 1 if work.dictionary.rank(row) < 3 else -1)
    with pytest.raises(Counterexample) as caught:
        begin(Sparsity, atoms, {}, rule | {"size": 3, "branches": BRANCHES})
    assert tuple(caught.value.atoms) == support
