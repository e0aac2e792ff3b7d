"""How bounds are written as claims."""

import pytest
from flint import arb, fmpq

import certify
from certify.exact.limits import MAX_EXPONENT
from certify.kernel.proof import Proof, Value
from certify.notation import claims
from tests.exact.support import vague
from tests.kernel.support import THIRDS, begin, real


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


def test_claims_keep_to_exponents_and_lengths_that_can_be_read_back(monkeypatch):
    def written(exponent):
        return tuple(claims.fraction_claim(2 * fmpq(10) ** exponent, 3).values())[:2]

    top = MAX_EXPONENT
    assert [written(top), written(top + 1)] == [(f"2e{top}",) * 2, (f"1e{top}", "Infinity")]
    assert [written(-top), written(-top - 1)] == [(f"2e-{top}",) * 2, ("0", f"1e-{top}")]
    monkeypatch.setattr(claims, "MAX_DIGITS", 2)
    assert [claims.fraction_claim(fmpq(n), 3)["exact"] for n in (63, 64)] == ["63", None]


def test_a_value_with_no_form_in_square_roots_is_enclosed_under_a_tolerance_of_zero():
    atoms = [[1, 1, 0], [0, 1, 1], [0, 0, 1]]  # the largest eigenvalue of the Gram matrix is 4·cos(π/7)²
    value = certify.sparsity(atoms, 3, only="ric", normalize=False).proof.value("ric_upper")
    claim = claims.enclose_loosely(value, 10)
    assert (claim["lower"], claim["upper"]) == ("2.246979603", "2.246979604")
