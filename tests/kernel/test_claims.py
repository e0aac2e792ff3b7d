"""Which written claims follow from a proof."""

import pytest
from flint import fmpq

from certify.exact.entries import read_numbers
from certify.exact.errors import Rejected
from certify.kernel.claims import confirm
from certify.kernel.node import Node
from certify.kernel.proof import Value
from certify.notation import claims
from tests.kernel.support import THIRDS, between, partition


def number(text):
    return read_numbers([text], str)[1][0]


def interval(lower, upper, name="omp_ratio", **more):
    return {"values": {name: {"lower": lower, "upper": upper, "exact": None, **more}}}


def failure(ties, unsure):
    return {"verdicts": {"bp": "fails"}, "ties": ties, "ties_undecided": unsure}


def test_claims_of_a_closed_form_need_bounds_that_meet():
    assert not any(claims.equals(THIRDS, fmpq(n, 6)) for n in (2, 3, 4))


@pytest.mark.parametrize("gap", ["1e-100", "1e-5000"])
def test_claims_tell_a_closed_form_from_its_nearby_conjugate(gap):
    assert not claims.equals(Value.point(number(f"1+sqrt(2)*{gap}")), number(f"1-sqrt(2)*{gap}"))


@pytest.mark.parametrize(
    ("stated", "reason"),
    [
        (interval("0.34", "1", "inradius"), "this lower bound"),
        (interval("0", "0.66", "inradius"), "this upper bound"),
        (interval("0", "1e9"), "this upper bound"),
        (interval("0", "at most 1", "inradius"), "cannot read"),
        ({"support": [0, 3]}, "proves 2, not 3"),
        (interval("0", "Infinity", sure=True), "unknown key"),
        ({"verdicts": {"omp": "holds"}}, "'ties' is missing"),
        ({"verdicts": {"omp": "very true"}, "ties": [], "ties_undecided": []}, "proves 'fails'"),
        (failure(["bp"], ["bp"]), "is a tie"),
        ({"within_rounding": [1]}, "a string"),
        ({"within_rounding": ["\N{CYRILLIC SMALL LETTER O}mp"]}, "name of a result"),
        ({"rank": True}, "proves 1, not True"),
    ],
)
def test_claims_that_go_beyond_the_bounds(stated, reason):
    proof = partition(between("inradius", "1/3", "2/3"), between("bp_ratio", 1))
    proof.facts = lambda: {"rank": 1, "support": [0, 2]}
    for honest in (interval("0.33", "0.67", "inradius"), interval("0", "Infinity"), failure([], ["bp"])):
        confirm(proof, Node(honest, "claims"))
    with pytest.raises(Rejected, match=reason):
        confirm(proof, Node(stated, "claims"))


def test_a_claim_may_leave_undecided_what_the_evidence_decides():
    stated = {"verdicts": {"bp": "undecided"}, "ties": [], "ties_undecided": []}
    proof = partition(between("bp_ratio", 2))
    confirm(proof, Node(stated, "claims"))
    assert proof.standing("bp").verdict == "fails"
