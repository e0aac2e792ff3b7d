"""A large table of floats is read as its cells would be one by one."""

import numpy as np
import pytest

from certify.read import Layout, load

RANDOM = np.random.default_rng(0)
GAUSSIAN = RANDOM.standard_normal((20, 1700)) * 10.0 ** RANDOM.integers(-3, 4, 1700)
ARRAYS = {
    "doubles": GAUSSIAN,
    "big-endian": GAUSSIAN.astype(">f8"),
    "float32": GAUSSIAN.astype(np.float32),
    "float32 in doubles": GAUSSIAN.astype(np.float32).astype(float),
    "float16": GAUSSIAN.astype(np.float16),
    "integers": np.rint(GAUSSIAN),
    "large integers": np.rint(GAUSSIAN * 1e18),
    "short decimals": np.round(GAUSSIAN, 3),
    "plain fractions": RANDOM.integers(-9, 9, (20, 1700)) / 2.0**40,
}


@pytest.mark.parametrize("name", ARRAYS)
def test_the_whole_is_read_as_a_small_piece_is(name):
    whole, piece = load(ARRAYS[name]), load(ARRAYS[name][:, :200])
    assert whole.atoms[:200] == piece.atoms
    assert (whole.exactness, whole.notes, whole.tolerances[:200]) == (piece.exactness, piece.notes, piece.tolerances)


def test_atoms_may_be_the_rows():
    assert load(GAUSSIAN.T, Layout(rows=True)).atoms == load(GAUSSIAN).atoms


def test_a_bad_entry_is_named():
    bad = GAUSSIAN.copy()
    bad[3, 1500] = np.inf
    with pytest.raises(ValueError, match="row 3, column 1500"):
        load(bad)
