"""Lemma E21: the rank that every member keeps."""

import numpy as np
import pytest

from certify.kernel.tolerance.independent import spans_as_many
from tests.kernel.tolerance.support import around, moving, solved


@pytest.mark.parametrize("length", ["0.1", "0.3", "0.7", "1/3", "1/7", "9/11"])
def test_an_atom_that_can_just_reach_zero_spans_nothing(length):
    assert not spans_as_many(around(solved("geometry", [[length]]), length).members, np.array([0]))


@pytest.mark.parametrize(("error", "kept"), [(0.1, True), (0.8, False)])
def test_a_wrong_guess_at_the_factor_proves_nothing_false(monkeypatch, error, kept):
    members = moving("geometry", [[1], [0, 1]], [error] * 2).members
    monkeypatch.setattr(np.linalg, "cholesky", lambda a: np.eye(len(a)))
    assert spans_as_many(members, np.arange(2)) is kept
