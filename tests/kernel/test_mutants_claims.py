"""What follows from bounds, how it is written, and which written claims follow from it."""

from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from flint import arb, fmpq

from certify.exact.entries import read_numbers
from certify.exact.errors import InputError, Rejected
from certify.exact.limits import MAX_EXPONENT
from certify.kernel.claims import confirm
from certify.kernel.conditions import LADDER
from certify.kernel.node import Node, brief
from certify.kernel.partition.proof import Geometry, Partition
from certify.kernel.partition.split import SUBSPACE
from certify.kernel.proof import Proof, Standing, Value
from certify.logic.quantities import quantity
from certify.notation import claims
from tests.mutation.support import assume, begin, between, ends, real, vague

THIRDS = Value(real("1/3"), real("2/3"))


def number(text):
    return read_numbers([text], str)[1][0]


def partition(*findings, **options):
    """Two inliers, so that Theorem 14 asks for a coherence below 1/3."""
    return assume(begin(Partition, [[1, 0], [0, 1], [1, 1]], {"inliers": [0, 1]}, **options), *findings)


def test_proof_knows_a_tie_only_from_both_sides():
    pairs = list(combinations_with_replacement((-1, 0, 1), 2))
    assert [Standing(*pair).tie for pair in pairs] == [False, None, None, True, None, False]


def test_proof_keeps_the_best_bounds():
    findings = [between("x", 1, 9), between("x", 2), between("x", None, 7), between("x", 0, 8)]
    assert ends(Value.of(findings)) == (2, 7)


def test_proof_compares_intervals_by_their_far_ends():
    intervals = [*combinations_with_replacement(range(3), 2), (0, None), (1, None)]
    for (a, b), (c, d) in product(intervals, repeat=2):
        expected = -1 if d is None else np.sign(a - d), 1 if b is None else np.sign(b - c)
        assert Value(real(a), real(b)).against(Value(real(c), real(d))) == expected


def test_proof_names_the_rule_that_rejects_and_takes_no_stray_argument():
    with pytest.raises(Rejected, match=r"evidence\[1\] \(rule 'cover'\)"):
        partition().accept({"rule": "cover"})
    with pytest.raises(InputError):
        quantity(partition(), "inradius", "a")


def test_claims_of_a_closed_form_need_bounds_that_meet():
    assert not any(claims.equals(THIRDS, fmpq(n, 6)) for n in (2, 3, 4))


@pytest.mark.parametrize("gap", ["1e-100", "1e-5000"])
def test_claims_tell_a_closed_form_from_its_nearby_conjugate(gap):
    assert not claims.equals(Value.point(number(f"1+sqrt(2)*{gap}")), number(f"1-sqrt(2)*{gap}"))


def test_claims_round_each_bound_outward_to_all_its_digits():
    for digits in range(1, 32):
        written = {"lower": "0." + "3" * digits, "upper": "0." + "6" * (digits - 1) + "7", "exact": None}
        assert claims.enclose(THIRDS, digits) == written
    assert claims.fraction_claim(fmpq(1, 3), 2) == {"lower": "0.33", "upper": "0.34", "exact": "1/3"}


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (Value(vague(arb(0, 1)), real(2)), ("0", "2")),
        (Value(vague(arb("inf")), real(2)), ("0", "2")),
        (Value(real(1), vague(arb("nan"))), ("1", "Infinity")),
        (Value(real(1)), ("1", "Infinity")),
    ],
)
def test_claims_fall_back_on_trivial_bounds(value, written):
    found = claims.enclose(value, 5)
    assert (found["lower"], found["upper"]) == written


def test_claims_give_a_fraction_in_lowest_terms_and_no_empty_parts():
    class Third(Proof):
        def facts(self):
            return {"x": Value.point(fmpq(1, 3))}

    stated = claims.state(begin(Third, [[1]], {}), (), 2, lambda _: ["1/2", "2/6"])
    assert stated == {"x": {"lower": "0.33", "upper": "0.34", "exact": "1/3"}}


def interval(lower, upper, name="omp_ratio", **more):
    return {"values": {name: {"lower": lower, "upper": upper, "exact": None, **more}}}


def failure(ties, unsure):
    return {"verdicts": {"bp": "fails"}, "ties": ties, "ties_undecided": unsure}


@pytest.mark.parametrize(
    ("stated", "reason"),
    [
        (interval("0.34", "1", "inradius"), "this lower bound"),
        (interval("0", "0.66", "inradius"), "this upper bound"),
        (interval("0", "1e9"), "this upper bound"),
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
    proof.facts = lambda: {"rank": 1}
    for honest in (interval("0.33", "0.67", "inradius"), interval("0", "Infinity"), failure([], ["bp"])):
        confirm(proof, Node(honest, "claims"))
    with pytest.raises(Rejected, match=reason):
        confirm(proof, Node(stated, "claims"))


def test_partition_has_theorem_14_and_bounds_of_1_for_unit_atoms_only():
    unit, raw = partition(), partition(normalize=False)
    assert (unit.verdict_names, raw.verdict_names) == (("theorem14", *LADDER), LADDER)
    assert (ends(unit.value("inradius")), ends(raw.value("inradius"))) == ((0, 1), (0, None))
    alone = begin(Geometry, [[1, 0], [0, 1]], {"inliers": [0, 1]})
    assert alone.verdict_names == () and len(alone.outliers) == 0


def test_partition_passes_upper_bounds_down_the_ladder():
    known = SUBSPACE.proved(True), between("inradius", "1/2", "3/4")
    proof = partition(*known, between("subspace_coherence", "1/5", "1/4"))
    assert [ends(proof.value(name)) for name in ("dual_coherence", "omp_ratio", "bp_ratio")] == [
        (0, 0.25),
        (0, 0.5),
        (0, 0.5),
    ]
    assert partition(*known, normalize=False).value("bp_ratio").upper is None


@pytest.mark.parametrize(
    ("findings", "normalize", "expected"),
    [
        ([between("coherence", None, "1/4")], True, [(-1, -1)] * 4),
        ([between("coherence", None, "1/4")], False, [(-1, 1)] * 4),
        ([between("coherence", "1/3", "1/3")], True, [(-1, 1)] * 4),
        ([between("dual_coherence", None, "1/4"), between("inradius", "1/2")], True, [(-1, 1)] + [(-1, -1)] * 3),
        ([between("dual_coherence", None, "1/2"), between("inradius", "1/2")], True, [(-1, 1)] + [(-1, 0)] * 3),
        ([between("omp_ratio", 2)], True, [(1, 1)] * 3 + [(-1, 1)]),
        ([between("omp_ratio", 1, 1)], True, [(0, 1), (0, 1), (0, 0), (-1, 0)]),
    ],
)
def test_partition_passes_success_down_the_ladder_and_failure_up(findings, normalize, expected):
    proof = partition(*findings, normalize=normalize)
    assert [proof.standing(name) for name in LADDER] == expected


def test_claims_keep_to_exponents_and_lengths_that_can_be_read_back(monkeypatch):
    def written(exponent):
        return tuple(claims.fraction_claim(2 * fmpq(10) ** exponent, 3).values())[:2]

    top = MAX_EXPONENT
    assert [written(top), written(top + 1)] == [(f"2e{top}",) * 2, (f"1e{top}", "Infinity")]
    assert [written(-top), written(-top - 1)] == [(f"2e-{top}",) * 2, ("0", f"1e-{top}")]
    monkeypatch.setattr(claims, "MAX_DIGITS", 2)
    assert [claims.fraction_claim(fmpq(n), 3)["exact"] for n in (63, 64)] == ["63", None]


def test_node_describes_what_it_cannot_print_and_takes_no_blanks():
    assert [brief(x) for x in (7, [7], 10**5000)] == ["7", "a list", "a huge integer"]
    for text in (" 1", "1 "):
        with pytest.raises(Rejected, match="without blanks"):
            Node(text, "claims").rational()
