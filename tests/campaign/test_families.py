"""A short run of the campaign on families, and a planted fault that it must find."""

from collections import Counter

from certify.kernel.family.places import Interval
from certify.kernel.family.proof import Family
from tests.campaign import families, lies
from tests.campaign.trials import faults


def test_families_agree_with_the_oracle():
    outcomes = Counter()
    assert list(faults(families.campaign, 0, range(8), outcomes)) == []
    assert outcomes["decided throughout"] == 8
    assert min(outcomes["thresholds"], outcomes["isolated values"]) > 0


def test_a_sign_that_is_taken_from_the_sample_is_caught(monkeypatch):
    monkeypatch.setattr(Interval, "_confirm", lambda *_: None)
    assert "the oracle disagrees" in next(faults(families.campaign, 0, range(10), Counter()))


def test_a_formula_that_is_taken_from_a_lying_search_is_caught(monkeypatch):
    monkeypatch.setattr(Family, "has_formula", lambda *_: True)
    numbers = (n for n in range(2000) if lies.TURNS[n % len(lies.TURNS)] == "family")
    assert any("the oracle disagrees" in text for text in faults(lies.campaign, 0, numbers, Counter()))
