"""Whether two families have the same entries on a range."""

import pytest

from certify.exact.errors import Rejected, Undecided
from certify.kernel.certificate import replay
from certify.kernel.family.dictionary import Parametric
from certify.logic.family import shrinking
from certify.logic.family.identity import confirm_family
from tests.kernel.family.support import written


def compare(own, given, low, high):
    family = replay(written([[1, 0, 0], [2, 3, own]], low, high, []))[0]
    confirm_family(family, Parametric([["1", "0", "0"], ["2", "3", given]], False, True, "t"))


@pytest.mark.parametrize(
    ("own", "given", "same", "different", "reason"),
    [
        ("t", "abs(t)", ("0", "1"), ("-1/100", "1"), "atom 1 differs in entry 2"),
        ("t", "t*t", ("1", "1"), ("2", "2"), "differs"),
        ("t*t", "t", ("0", "0"), ("0", "1"), "differs"),
        ("1", "t/t", ("1", "2"), ("-1", "2"), "has none"),
        ("t/t", "1", ("1", "2"), ("0", "2"), "has none"),
        ("sqrt(t)", "sqrt(t)+(t-2+abs(t-2))", ("-1", "2"), ("-1", "3"), "differs"),
        ("sin(t)", "abs(sin(t))", ("0", "3.141592653"), ("0", "3.141592654"), "differs"),
        ("cos(t)", "-abs(1-2*sin(t/2)**2)", ("2", "4"), ("2", "5"), "differs"),
    ],
)
def test_families_that_agree_on_one_range_only(own, given, same, different, reason):
    compare(own, given, *same)
    with pytest.raises(Rejected, match=reason):
        compare(own, given, *different)


@pytest.mark.parametrize(
    ("texts", "gram", "name", "reason"),
    [
        ([["1", "t"], ["t", "1"]], True, "t", "size or kind"),
        ([["1", "t"]], False, "t", "size or kind"),
        ([["1"], ["t"]], False, "t", "size or kind"),
        ([["1", "s"], ["s", "1"]], False, "s", "question.parameter"),
        ([["1", "u"], ["u", "1"]], False, "u", "question.parameter"),
        ([["1", "cos(t)"], ["0", "1"]], False, "t", "same parameter"),
    ],
)
def test_a_family_of_another_form(texts, gram, name, reason):
    with pytest.raises(Rejected, match=reason):
        confirm_family(replay(written([[1, "t"], ["t", 1]], "0", "1", []))[0], Parametric(texts, gram, True, name))


@pytest.mark.parametrize("normalize", [True, False])
def test_only_one_is_normalised(normalize):
    family = replay(written([[1], ["t"]], "0", "1", [], normalize=normalize))[0]
    with pytest.raises(Rejected, match="normalised in only one"):
        confirm_family(family, Parametric([["1"], ["t"]], False, not normalize, "t"))


def test_a_part_that_is_not_reached_leaves_it_undecided_unless_the_texts_are_the_same(monkeypatch):
    monkeypatch.setattr(shrinking, "MOST_SPLITS", 0)
    compare("abs(t)", "abs(t)", "-1", "3")
    with pytest.raises(Undecided, match="not compared on all"):
        compare("abs(t)", "sqrt(t*t)", "-1", "3")


def test_an_end_that_only_one_family_can_read_is_no_difference():
    with pytest.raises(Undecided, match="an end of the range"):
        compare("cos(t)", "1-2*sin(t/2)**2", "0", "acos(1/3)")


def test_a_family_of_one_atom():
    family = replay(written([["t", 1]], "0", "1", [], inliers=[0]))[0]
    confirm_family(family, Parametric([["abs(t)", "1"]], False, True, "t"))
    with pytest.raises(Rejected, match="differs in entry 1"):
        confirm_family(family, Parametric([["t", "2"]], False, True, "t"))
