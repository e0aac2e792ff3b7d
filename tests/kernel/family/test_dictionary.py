"""A family's texts, and the dictionary that they give on a place."""

import pickle

import pytest

from certify.exact.errors import InputError
from certify.exact.tiers import EXACT
from certify.kernel.family.dictionary import Parametric, Undefined
from certify.kernel.family.places import Place
from certify.kernel.family.roots import Root


def member(texts, u, gram=False, normalize=True, with_zeros=False, chart=0):
    family = Parametric(texts, gram, normalize, "t")
    return family.on(Place(family.line, Root(u)), chart, with_zeros)


@pytest.mark.parametrize(
    ("texts", "gram", "name", "reason"),
    [
        ([], False, "t", "from 1 to 128 atoms"),
        ([[]], False, "t", "from 1 to 128 atoms"),
        ([["t"]] * 129, False, "t", "from 1 to 128 atoms"),
        ([["t"], ["1", "2"]], False, "t", "same number"),
        ([["1", "2"], ["t"]], False, "t", "same number"),
        ([["t"], ["1"]], True, "t", "square"),
        ([["t", "1"]], True, "t", "square"),
        ([["1"]], False, "2t", "cannot name"),
        ([["1"]], False, "holds", "cannot name"),
        ([["1", "t+s"], ["s", "1"]], False, "t", "atom 0, entry 1: cannot read"),
        ([["1", "t"], ["cos(t)", "t"]], False, "t", "atom 0, entry 1: t stands by itself.*atom 1, entry 0"),
        ([["cos(-65*t)"]], False, "t", "past the limit"),
        ([["cos(t/65)"]], False, "t", "past the limit"),
        ([["cos(t/2)", "cos(33*t)"]], False, "t", "past the limit"),
    ],
)
def test_what_is_no_family(texts, gram, name, reason):
    with pytest.raises(InputError, match=reason):
        Parametric(texts, gram, True, name)


def test_a_family_at_the_limits_is_kept_as_written():
    texts = [["cos(s/64)"]] * 128
    family = pickle.loads(pickle.dumps(Parametric(texts, False, False, "s")))
    assert (family.to_json(), family.parameter.unit) == ({"atoms": texts, "normalize": False}, 64)
    assert Parametric([["t"]], True, True, "t").to_json() == {"gram": [["t"]], "normalize": True}


@pytest.mark.parametrize(
    ("texts", "options", "reason"),
    [
        ([["1", "1/t"]], {}, "an entry has no value"),
        ([["1", "0"], ["t", "0"], ["0", "1"]], {}, "atom 1 is zero"),
        ([["t", "0"], ["t", "t"]], {"with_zeros": True}, "atom 0 is zero"),
        ([["1", "2+t"], ["2+t", "1"]], {"gram": True}, "not a Gram matrix"),
        ([["1", "t"], ["1/2", "1"]], {"gram": True}, "not a Gram matrix"),
    ],
)
def test_where_there_is_no_dictionary(texts, options, reason):
    with pytest.raises(Undefined, match=reason):
        member(texts, 0, **options)


def test_some_atoms_may_be_zero_if_the_question_allows_it():
    assert member([["0", "1"], ["t", "0"], ["1", "0"]], 0, with_zeros=True).zeros == [1]
    assert not member([["0", "1"]], 0).takes_zeros


def test_entries_and_lengths_are_quotients():
    texts = [[f"sqrt(t+{k})", f"(t+{k + 3})**(1/2)", f"(t+{k + 6})**.5", f"t+{k}"] for k in range(3)]
    found = member(texts, 1)
    assert all(x.term.quotient for x in (*found.matrix.flat, *found.norms(EXACT)))
    assert member([["t", "1"]], 1, normalize=False).matrix[0, 0].place.line.ring.radicands == []


def test_a_coefficient_is_an_entry_in_the_coordinate():
    found = member([["cos(t)", "sin(t)"]], 1, chart=1)
    x, y = found.entries.numbers(["u+2", "sqrt(u+3)"])
    assert (found.matrix[0, 1], x, y) == (-1, 3, 2) and y.term.quotient
