"""A short run of the campaigns on what `verify` says, and planted faults that they must find."""

from collections import Counter

import pytest

from certify.logic import conjecture
from certify.questions import against, inclusion
from certify.questions.family import against as family
from tests.campaign import conjectures, impostors
from tests.campaign.trials import faults


def tally(module, numbers):
    outcomes = Counter()
    assert next(faults(module.campaign, 0, numbers, outcomes), None) is None
    return outcomes


def test_no_impostor_meets_a_requirement_that_is_false():
    outcomes = tally(impostors, range(2 * len(impostors.TURNS)))
    assert {outcome.partition(":")[0] for outcome in outcomes} >= {*impostors.TURNS}
    assert min(sum(n for outcome, n in outcomes.items() if word in outcome) for word in ("true", "not met")) > 5


def test_an_edited_conjecture_is_rejected_or_true():
    outcomes = tally(conjectures, range(conjectures.EACH))
    assert min(outcomes["check: accepted, and true"], outcomes["check: rejected"]) > 5


def nothing(*_):
    return []


def real_atoms_only(certified, given, confirm=inclusion.confirm_dictionary):
    return None if certified.is_complex else confirm(certified, given)


def written_out_only(certified, given, confirm=inclusion.confirm_dictionary):
    return None if hasattr(given, "parts") else confirm(certified, given)


def truth_as_stated(proof, statement, truth, confirm=conjecture._confirm):
    return confirm(proof, statement, truth) if statement.place.endswith("where") else None


def any_premise(proof, statement, truth, confirm=conjecture._confirm):
    return None if statement.place.endswith("where") else confirm(proof, statement, truth)


# Each with the kind of trial that must find it, and the first that does.
PLANTED = {
    "dictionaries are not compared": ((inclusion, "confirm_dictionary", nothing), "plain", 340),
    "complex atoms are not compared": ((inclusion, "confirm_dictionary", real_atoms_only), "complex", 82),
    "parts are not compared": ((inclusion, "confirm_dictionary", written_out_only), "parts", 53),
    "any lambda will do": ((against, "confirm_parts", nothing), "noise", 7),
    "the noise may go unnamed": ((against, "unnamed_parts", nothing), "noise", 104),
    "a signal may lose its noise": ((against, "may_be_sparse", lambda *_: True), "noise", 21),
    "noisy inliers keep their rank": ((against, "confirm_any_rank", nothing), "noise", 307),
    "a constant needs no level": ((against, "_without_argument", lambda *_: False), "constants", 536),
    "a radius ignores lengths": ((against.Own, "has_entries", lambda *_: True), "radius", 48),
    "families are not compared": ((family, "confirm_family", nothing), "family", 89),
    "any range will do": ((family.OwnFamily, "_confirm_range", nothing), "family", 9),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_lenient_verify_is_caught(monkeypatch, name):
    fault, kind, first = PLANTED[name]
    monkeypatch.setattr(*fault)
    numbers = (n for n in range(first, first + 3000) if impostors.TURNS[n % len(impostors.TURNS)] == kind)
    assert any("false for the referee" in text for text in faults(impostors.campaign, 0, numbers, Counter()))


@pytest.mark.parametrize("lenient", [truth_as_stated, any_premise])
def test_a_conjecture_that_is_taken_on_trust_is_caught(monkeypatch, lenient):
    monkeypatch.setattr(conjecture, "_confirm", lenient)
    found = faults(conjectures.campaign, 0, range(conjectures.EACH), Counter())
    assert any("but the oracle finds" in text for text in found)
