"""Dictionaries given by coordinates or by a Gram matrix."""

import numpy as np
import pytest

from certify.exact.errors import InputError
from certify.exact.tiers import ARBS, FLOATS
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.sparsity.margins import Fit
from tests.kernel.support import approximately, dictionary


@pytest.mark.usefixtures("tiers")
@pytest.mark.parametrize(
    ("texts", "options", "reason"),
    [
        ([], {}, "at least one atom"),
        ([[]], {}, "at least one atom"),
        ([["1"], ["1", "2"]], {}, "same number"),
        ([["1", "2"], ["1"]], {}, "same number"),
        ([["1", "2"], ["1", "?"]], {}, "atom 1, entry 1"),
        ([["1"]], {"extra": ("?",)}, "signal, entry 0"),
        ([["?"]], {"extra": ("1",)}, "atom 0, entry 0"),
        ([["1", "1"]], {"is_gram": True}, "square"),
        ([["1"], ["1"]], {"is_gram": True}, "square"),
        ([["2", "1"], ["0", "2"]], {"is_gram": True}, r"entries \(0, 1\) and \(1, 0\) differ"),
    ],
)
def test_dictionary_of_the_wrong_shape(texts, options, reason):
    with pytest.raises(InputError, match=reason):
        Dictionary(texts, **options)


@pytest.mark.usefixtures("tiers")
def test_dictionary_normalises_a_gram_matrix_in_every_tier():
    d = dictionary([[4, -3], [-3, 9]], is_gram=True)
    assert FLOATS.run(d.gram, d.atoms, d.atoms).mid == pytest.approx(np.array([[1, -0.5], [-0.5, 1]]))
    assert ARBS.run(d.gram, d.atoms, d.atoms)[0, 1].contains(-0.5)
    assert approximately(d.coherence) == 0.5
    assert approximately(dictionary([[3]]).coherence) == 0


def test_dictionary_has_products_in_doubles_for_atoms_too_long_for_them():
    d = dictionary([["3e400", "4e400"], [1, 0]])
    assert d.gram(FLOATS, d.atoms, d.atoms).mid[0, 1] == pytest.approx(0.6)
    fit = Fit.of(FLOATS, d, lambda t, rows: d.gram(t, rows, d.atoms), np.array([[0]]))
    assert fit.x.mid[0, 0, 1] == pytest.approx(0.6)


def test_a_dictionary_may_be_written_in_parts():
    parts = {"parts": [{"atoms": [1, 0], "rows": [["1", "2"], ["3", "4"]]}], "normalize": True}
    assert Dictionary.from_json(Node(parts, "dictionary")).matrix[0].tolist() == [3, 4]
