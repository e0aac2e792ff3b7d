"""Each check of the section `tolerance`, of its rules and of its claims rejects a certificate that breaks it."""

from copy import deepcopy
from functools import cache

import pytest

import certify
from certify.exact.errors import Rejected
from certify.kernel.certificate import replay
from tests.kernel.support import put
from tests.support import reread

ATOMS = [[1, 0, 0], [0, 1, 0], [1, 2, 0], [0, 1, 5], [0, 2, 10]]
QUESTIONS = {
    "check": ("check", ATOMS, {"inliers": [0, 1, 2]}),
    "geometry": ("geometry", ATOMS[:3], {}),
    "tie": ("check", [[1, 0], [0, 1], [3, 4], [6, 8]], {"inliers": [0, 1, 2]}),
    "repeats": ("geometry", [[1, 0], [2, 0], [0, 1]], {}),
    "moved": ("check", [[1, 0, 0], [0, 1, 0], [1, 2, "1/1000"], ATOMS[3]], {"inliers": [0, 1, 2], "rank": 2}),
    "gram": ("pursue", [[2, 1], [1, 2]], {"gram": True, "signal": "a0"}),
    "cluster": ("cluster", ATOMS, {"labels": list("aaabb")}),
    "pursue": ("pursue", ATOMS, {"inliers": [0, 1, 2], "signal": [2, 1, 0]}),
    "zeros": ("pursue", [[1, 0], [0, 0]], {"inliers": [0], "signal": "a0", "tolerance": "0"}),
    "sparse zeros": ("sparsity", [[1, 0], [0, 0]], {"tolerance": "0"}),
}
SIGNAL = {"read": ["2", "1", "0"], "entries": "0.1"}


@cache
def honest(name):
    command, atoms, options = QUESTIONS[name]
    certificate = reread(getattr(certify, command)(atoms, rows=True, **{"tolerance": "0.001"} | options))
    replay(certificate)
    return {"tolerance": {"entries": "0", "evidence": []}} | certificate


def complement(*atoms):
    return [{"rule": "complement", "atoms": list(atoms)}]


def inliers(*basis):
    return [{"rule": "inliers", "basis": list(basis)}]


FORGERIES = {
    "no object": ("check", {"tolerance": "0.001"}, "expected an object"),
    "no entries": ("check", {"tolerance": {"evidence": []}}, "'entries' is missing"),
    "no evidence": ("check", {"tolerance": {"entries": "0"}}, "'evidence' is missing"),
    "a negative tolerance": ("check", {"tolerance.entries": "-0.001"}, "a tolerance of at least 0"),
    "one negative tolerance": ("check", {"tolerance.entries": ["0"] * 4 + ["-1"]}, "a tolerance of at least 0"),
    "a tolerance that is no text": ("check", {"tolerance.entries": 0.001}, "expected a string"),
    "too few tolerances": ("check", {"tolerance.entries": ["0.001"] * 4}, "expected 5 items"),
    "a signal in check": ("check", {"tolerance.signal": SIGNAL}, "unknown key 'signal'"),
    "a centre outside the box": ("moved", {"tolerance.entries": "1e-9"}, "centre is not proved to lie within"),
    "a zero atom that moves": ("zeros", {"tolerance.entries": ["0", "1e-9"]}, "atom 1 is zero"),
    "a Gram matrix with a rounding": (
        "gram",
        {
            "rounding": {
                "method": "recognize",
                "distance": "1",
                "read": {"gram": [["2", "1"], ["1", "2"]], "normalize": True},
            }
        },
        "goes with no rounding",
    ),
    "a signal for a Gram matrix": ("gram", {"tolerance.signal": SIGNAL}, "a Gram matrix has no coordinates"),
    "a signal that is too short": ("pursue", {"tolerance.signal.read": ["2", "1"]}, "expected 3 items"),
    "a signal that is no number": ("pursue", {"tolerance.signal.read": ["2", "1", "x"]}, "tolerance.signal"),
    "a signal with another key": ("pursue", {"tolerance.signal.home": [0]}, "unknown key 'home'"),
    "a signal's negative tolerance": ("pursue", {"tolerance.signal.entries": "-1"}, "a tolerance of at least 0"),
    "a signal far from the centre's": (
        "pursue",
        {"tolerance.signal.read": ["2", "1", "1"]},
        "not proved to lie within",
    ),
    "a rule of the centre": ("check", {"tolerance.evidence": [{"rule": "coherence"}]}, "one of complement"),
    "a rule of pursue in check": ("check", {"tolerance.evidence": inliers(0, 1)}, "one of complement"),
    "a rule of check in pursue": ("pursue", {"tolerance.evidence": complement(3)}, "one of inliers"),
    "a rule in cluster": ("cluster", {"tolerance.evidence": complement(3)}, "found 'complement'"),
    "T1 before a basis": ("check", {"evidence": []}, "'basis' must come first"),
    "T1 with another key": ("check", {"tolerance.evidence": [complement(3)[0] | {"m": "0"}]}, "unknown key 'm'"),
    "T1 with an inlier": ("check", {"tolerance.evidence": complement(2)}, "atom 2 is not allowed"),
    "T1 with a repeat": ("check", {"tolerance.evidence": complement(3, 3)}, "an index is repeated"),
    "T1 with dependent outliers": ("check", {"tolerance.evidence": complement(3, 4)}, "independent of the basis"),
    "T1 with no outlier": ("geometry", {"tolerance.evidence": complement()}, "there must be outliers"),
    "T2 with another key": ("pursue", {"tolerance.evidence": [inliers(0, 1)[0] | {"rank": 1}]}, "unknown key 'rank'"),
    "T2 twice": ("pursue", {"tolerance.evidence": inliers(0, 1) * 2}, "occurs once"),
    "T2 with no inliers": ("gram", {"tolerance.evidence": inliers(0, 1)}, "needs inliers"),
    "T2 with a zero atom": ("zeros", {"tolerance.evidence": inliers(0)}, "no zero atom"),
    "T2 with too low a rank": ("pursue", {"tolerance.evidence": inliers(0)}, "do not span the inliers"),
    "T2 with too high a rank": ("pursue", {"tolerance.evidence": inliers(0, 1, 2)}, "not independent"),
    "T2 with an outlier": ("pursue", {"tolerance.evidence": inliers(0, 3)}, "atom 3 is not allowed"),
    "a wider tolerance for check": ("check", {"tolerance.entries": "0.002"}, "does not prove this"),
    "a wider tolerance for cluster": ("cluster", {"tolerance.entries": "0.002"}, "does not prove this"),
    "a wider tolerance for the signal": ("pursue", {"tolerance.signal.entries": "0.01"}, "does not prove this"),
    "the centre's verdict": ("tie", {"claims.verdicts.omp": "fails", "claims.ties_undecided": ["omp"]}, "undecided"),
    "the centre's count": ("repeats", {"claims.dual_points": 4}, "proves None, not 4"),
    "the centre's closed form": ("check", {"claims.values.inradius.exact": "sqrt(2)/2"}, "this closed form"),
    "a false count of the centre": ("repeats", {"claims.centre.dual_points": 6}, "proves 4, not 6"),
    "a rule beside a zero atom": ("sparse zeros", {"tolerance.evidence": [{"rule": "babel"}]}, "an atom is zero"),
    "a verdict on the centre": ("tie", {"claims.centre.verdicts": {"omp": "fails"}}, "unknown key 'verdicts'"),
}


@pytest.mark.parametrize(("name", "changes", "reason"), FORGERIES.values(), ids=FORGERIES)
def test_it_is_rejected(name, changes, reason):
    forged = deepcopy(honest(name))
    for path, value in changes.items():
        put(forged, path, value)
    with pytest.raises(Rejected, match=reason):
        replay(forged)


@pytest.mark.parametrize("name", ["check", "geometry", "cluster", "pursue"])
def test_the_claims_of_a_centre_are_not_those_of_a_tolerance(name):
    command, atoms, options = QUESTIONS[name]
    exact = reread(getattr(certify, command)(atoms, rows=True, **options))
    with pytest.raises(Rejected, match="claims"):
        replay(exact | {"tolerance": {"entries": "1e-20", "evidence": []}})


def test_claims_on_a_centre_need_a_tolerance():
    with pytest.raises(Rejected, match="unknown key 'centre'"):
        replay({key: part for key, part in honest("check").items() if key != "tolerance"})


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_certificate_may_claim_nothing(name):
    assert replay(honest(name) | {"claims": {}})[0].command == QUESTIONS[name][0]
