"""The statement language: what it refuses, and that it never decides wrongly."""

import re
from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.exact.real import Real
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.proof import Proof, Standing, Value
from certify.logic.statement import RELATIONS, Statement


@pytest.fixture(scope="module")
def result():
    """r = sin(pi/8), subspace_coherence = omp_ratio = sqrt(2)/2 and bp_ratio = 0."""
    return certify.check([[1, 1, 1], [0, 1, 0], [0, 0, 1]], [0, 1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("omp and not drc", "holds"),
        ("not omp or drc and bp", "fails"),
        ("drc implies prc implies theorem14", "holds"),
        ("(drc implies prc) implies theorem14", "fails"),
        ("not not omp", "holds"),
        ("not inradius > 1/2", "holds"),
        ("tie(drc)", "fails"),
        ("1 < rank <= inliers < atoms == dimension = 3", "holds"),
        ("dual_points != 4 or outliers != 1", "fails"),
        ("inradius == sin(pi/8)", "holds"),
        ("inradius < sin(pi/8)", "fails"),
        ("inradius == sin(pi/8) + 1e-60", "fails"),
        ("inradius^2 == (2 - sqrt(2))/4", "holds"),
        ("2*inradius^2 + omp_ratio == 1", "holds"),
        ("omp_ratio^-2 == 2 and omp_ratio^0 == 1", "holds"),
        ("sqrt(1 - omp_ratio^2) == abs(-subspace_coherence)", "holds"),
        ("omp_ratio^(1/2) == 2^(-1/4)", "holds"),
        ("inradius < GoldenRatio - 1", "holds"),
        ("-inradius^2 < 0", "holds"),
        ("omp_ratio == 0.7071067811865476", "fails"),
        ("1/bp_ratio > 0", "undecided"),
        ("1/bp_ratio > 0 or omp", "holds"),
        ("0 * sqrt(inradius - 1) == 0", "undecided"),
        ("rank" + "+1" * 490 + "==492", "holds"),
        ("rank" + "*1" * 490 + "==2", "holds"),
        ("(" * 20 + "omp" + ")" * 20, "holds"),
    ],
    ids=lambda text: text[:40],
)
def test_known_statements(result, text, expected):
    assert result.satisfies(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found nothing"),
        ("drc and", "found nothing"),
        ("drc && prc", "found '&'"),
        ("implies(prc)", "found 'implies'"),
        ("drc and or(prc)", "found 'or'"),
        ("inradius", "not a verdict"),
        ("PRC", "the verdicts are: theorem14, prc"),
        ("omp or inradious > 0", "not a number here"),
        ("prc > 0", "not a number here"),
        ("inradius + 1", "a number stands"),
        ("(1 < 2) == 1", "a condition stands"),
        ("tie(1)", "tie takes"),
        ("inradius(1 + 1) > 0", "plain name or number"),
        ("inradius > 1/0", "divides by zero"),
        ("inradius > sqrt(-1)", "complex"),
        ("inradius > pi/4", "in a constant"),
        ("cos(inradius) > 0", "only to constants"),
        ("2^rank > 0", "exponent"),
        ("((rank^8)^8)^8 == ((rank^8)^8)^8", "limit of 32"),
        ("inradius < 9^9^9", "limit"),
        ("(" * 400 + "omp" + ")" * 400, "nested"),
        ("not " * 200 + "omp", "nested"),
        ("omp or " * 200 + "omp", "1000 characters"),
        ("__import__('os').getcwd()", "expected"),
        ("omp\x1b[2J", "\\x1b"),
        (5, "is a text"),
    ],
    ids=lambda text: ascii(text)[:30],
)
def test_refusals(result, text, message):
    with pytest.raises(certify.InputError, match=re.escape(message)):
        Statement(text).decide(result.proof)


def test_withheld_names_are_unknown(result):
    assert Statement("omp").decide(result.proof, ["omp"]) is None
    assert Statement("tie(omp) or bp").decide(result.proof, ["omp"]) is True


class Bounded(Proof):
    """Two values, each known only to lie in an interval."""

    command = "check"
    value_names = ("x", "y")

    def __init__(self, **bounds):
        super().__init__(Dictionary([["1"]]), Node({}, "question"))
        self.bounds = bounds

    def value(self, name):
        return Value(*(end if end is None else Real.of(fmpq(end, 2)) for end in self.bounds[name]))


def test_what_is_known_of_a_comparison_is_mirrored():
    proof, known = Bounded(x=(0, None), y=(0, None)), {("x", "y"): Standing(-1, 0)}
    truths = [Statement(text).decide(proof, known=known) for text in ("x <= y", "y >= x", "y < x", "y > x")]
    assert truths == [True, True, False, None]


def _combined(parts):
    pairs = st.tuples(parts, st.sampled_from("+-*/"), parts).map(lambda p: f"({p[0]} {p[1]} {p[2]})")
    return pairs | st.tuples(st.sampled_from(["abs({})", "(-{})", "({}**2)", "({}**-1)"]), parts).map(
        lambda p: p[0].format(p[1])
    )


NUMBERS = st.recursive(st.sampled_from(["x", "y", "x", "y", "0", "1", "2"]), _combined, max_leaves=4)
HALVES = st.tuples(st.integers(0, 4), st.integers(0, 2), st.integers(0, 2) | st.none())


@settings(max_examples=400)
@given(NUMBERS, st.sampled_from(list(RELATIONS)), NUMBERS, HALVES, HALVES)
def test_a_decision_holds_at_every_point_of_the_intervals(left, relation, right, x, y):
    text = f"{left} {relation} {right}"
    bounds = [(max(at - below, 0), None if above is None else at + above) for at, below, above in (x, y)]
    try:
        statement = Statement(text)
    except certify.InputError as error:
        assert "divides by zero" in str(error) or "limit of 32" in str(error)
        return
    in_fractions = re.sub(r"\d", r"F(\g<0>)", text)
    try:
        truth = eval(in_fractions, {"F": Fraction, "x": Fraction(x[0], 2), "y": Fraction(y[0], 2)})  # noqa: S307
    except ZeroDivisionError:
        truth = None
    assert statement.decide(Bounded(x=bounds[0], y=bounds[1])) in (truth, None)
    assert statement.decide(Bounded(x=(x[0], x[0]), y=(y[0], y[0]))) is truth
