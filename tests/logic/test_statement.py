"""The statement language: what it refuses, and that it never decides wrongly."""

import re
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import inf, sqrt

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.exact.errors import InputError, Undecided
from certify.exact.real import Real
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.proof import Proof, Standing, Value
from certify.logic import statement as language
from certify.logic.quantities import Supposition
from certify.logic.statement import RELATIONS, Statement
from tests.kernel.support import begin, ends, partition, real

ENDS = (-3, -1, 0, 2, 5)
INTERVALS = [*combinations_with_replacement(ENDS, 2), *product(ENDS, [inf])]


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
        ("PRCC", "the verdicts are: theorem14, prc"),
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


def value(lower, upper):
    return Value.point(lower) if lower == upper else Value(real(lower), None if upper == inf else real(upper))


def assert_range(found, expected):
    """None is the whole line."""
    if expected is None or expected[0] == -inf:
        assert found is None
    else:
        assert ends(found) == (expected[0], None if expected[1] == inf else expected[1])


class Known(Supposition):
    """x lies from 2 to 5, two is 2, and `met` has the two bounds √2 and √8/2."""

    verdict_names = ("yes", "no", "tied", "open")

    def standing(self, name):
        return {"yes": Standing(-1, -1), "no": Standing(1, 1), "tied": Standing(0, 0), "open": Standing()}[name]

    def quantity(self, name, argument):
        if name == "lost":
            raise Undecided
        if argument is not None:
            return Value.point(int(argument) if argument.isdigit() else len(argument))
        return {"x": value(2, 5), "two": value(2, 2), "met": Value(real(2).sqrt(), real(8).sqrt() / 2)}[name]


def test_statement_gives_no_power_of_a_number_that_may_not_exist():
    assert Statement("(1/omp_ratio)**0 == 1").decide(partition()) is None
    assert Statement("omp_ratio**0 == 1").decide(partition()) is True


def test_statement_sums_and_products_of_intervals():
    for (a, b), (c, d) in product(INTERVALS, repeat=2):
        x, y = value(a, b), value(c, d)
        assert_range(language._plus(x, y), (a + c, b + d))
        if inf in (b, d):
            assert_range(language._times(x, y), (a * c, inf) if min(a, c) >= 0 else None)
        else:
            corners = [a * c, a * d, b * c, b * d]
            assert_range(language._times(x, y), (min(corners), max(corners)))


def test_statement_functions_of_an_interval():
    for a, b in INTERVALS:
        x = value(a, b)
        assert_range(language._negative(x), (-b, -a))
        assert_range(language._reciprocal(x), None if a <= 0 <= b else (1 / b, 1 / a))
        assert_range(language._root(x), None if a < 0 else (sqrt(a), sqrt(b)))
        assert_range(language._size(x), (max(a, -b, 0), max(-a, b)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("yes and not no and not tied and tie(tied) and not tie(yes)", True),
        ("no or tied", False),
        ("open or yes", True),
        ("open and no", False),
        ("open or no", None),
        ("not open", None),
        ("tie(open)", None),
        ("no implies open", True),
        ("yes implies no", False),
        ("2 <= x <= 5", True),
        ("2 <= x <= 4", None),
        ("x < 5", None),
        ("x > 2", None),
        ("x > 5 or x < 2", False),
        ("x != 1 and x != 6 and two = 2", True),
        ("two != 2", False),
        ("x == 3", None),
        ("x == sqrt(5)", None),
        ("sqrt(2) == met and met == sqrt(2) and met*met == 2", True),
        ("met == sqrt(3)", False),
        ("met + sqrt(3) == sqrt(3) + met", True),
        ("met + cos(pi/7) == cos(pi/7) + met", None),
        ("two + cos(pi/7) > 2.9 and two > 2^(1/3)", True),
        ("two^0 == 1 and two^-1 == 1/2 and two^8 == 256 and two^(-3/2) == 1/sqrt(8) and two^-8 == 1/256", True),
        ("(x - 2)^-1 > 0", None),
        ("(1/(x - 3))^2 >= 0 or 0 <= (1/(x - 3))^-2", None),
        ("1/(x - 3) + 1 > 0 or -(1/(x - 3)) < 0", None),
        ("two - two/4 == 3/2 and abs(1 - two) == 1 and two*two*two + two + two == 12", True),
        ("f(abc) == 3 and f(7) == 7", True),
        ("lost > 0", None),
        ("((two^8)^4) + two^8 > 0 and 5*(two^8)^4 > 0", True),
        ("not not yes and " * 40 + "(yes) and " * 30 + "yes", True),
        ("(no) or " * 60 + "yes", True),
        ("yes" + " " * 997, True),
    ],
    ids=lambda text: str(text)[:40],
)
def test_statement_truth(text, expected):
    assert Statement(text).decide(begin(Known, [[1]], {})) is expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("yes" + " " * 998, "longer than"),
        (7, "is a text"),
        ("not " * 60 + "yes", "nest|deep"),
        ("yes implies " * 60 + "yes", "nest|deep"),
        ("x < and", "a name or a number but found .and."),
        ("x <", "found nothing"),
        ("1", "where a condition should"),
        ("yes and x + 1", "where a condition should"),
        ("yes + no", "where a condition should"),
        ("tie(1)", "name of a verdict"),
        ("(x < 1) < 1", "where a number should"),
        ("f(x + 1) < 1", "plain name"),
        ("cos(x) < 1", "only to constants"),
        ("x^x < 1", "exponent"),
        ("x^(1/3) < 1", "exponent"),
        ("x^sqrt(2) < 1", "exponent"),
        ("x^9 < 1", "exponent"),
        ("x^-9 < 1", "exponent"),
        ("(x^-8)^4*f(1) < 1", "multiplies more"),
        ("((x^8)^4 + 1)*x^0 < 1", "multiplies more"),
        ("maybe", "statement .*not a verdict here; the verdicts are: yes, no"),
    ],
    ids=lambda text: str(text)[:40],
)
def test_statement_refusals(text, reason):
    with pytest.raises(InputError, match=reason):
        Statement(text).decide(begin(Known, [[1]], {}))


def test_statement_names_and_what_is_withheld():
    assert Statement("tie(yes) or f(a) + sqrt(x) < cos(pi) + GoldenRatio").names == {"tie", "yes", "f", "a", "x"}
    for text, withheld in (
        ("yes", "yes"),
        ("two == 2", "two"),
        ("f(a) == 1", "a"),
        ("dual_coherence(a) <= inradius(a)", "theorem15"),
    ):
        assert Statement(text).decide(begin(Known, [[1]], {}), [withheld]) is None


@pytest.mark.parametrize(("least", "most"), list(combinations_with_replacement((-1, 0, 1), 2)))
def test_statement_uses_a_known_comparison_either_way_round(least, most):
    proof, signs = begin(Known, [[1]], {}), set(range(least, most + 1))
    for relation, wanted in language.RELATIONS.items():
        expected = True if signs <= wanted else None if signs & wanted else False
        for known in ({("x", fmpq(3)): Standing(least, most)}, {(fmpq(3), "x"): Standing(-most, -least)}):
            assert Statement(f"x {relation} 3").decide(proof, known=known) is expected


def test_statement_loses_a_whole_product_with_one_unknown_part():
    for factors in ([(-1, inf), (1, 2), (1, 2)], [(1, 2), (-1, inf), (1, 2), (1, 2)]):
        assert language._OPERATIONS["*"](*(value(*pair) for pair in factors)) is None


def test_statement_refuses_a_bad_constant_at_once_and_says_when_there_is_no_verdict():
    with pytest.raises(InputError, match="in a constant"):
        Statement("x < 1/0")
    with pytest.raises(InputError, match="verdicts are: none"):
        Statement("yes").decide(begin(Proof, [[1]], {}))


@pytest.mark.parametrize(
    ("verdict", "definition"),
    [
        ("prc", "inradius > subspace_coherence"),
        ("prc", "subspace_coherence != inradius"),
        ("drc", "dual_coherence < inradius"),
        ("omp", "omp_ratio < 1"),
        ("bp", "1 >= bp_ratio"),
    ],
)
def test_the_definition_of_a_withheld_verdict_is_withheld(verdict, definition):
    proof, statement = certify.check([[1, 0, 1], [0, 1, 0], [0, 0, 2]], [0, 1]).proof, Statement(definition)
    assert statement.decide(proof, [verdict]) is None
    assert statement.decide(proof, {"prc", "drc", "omp", "bp"} - {verdict}) is True
    assert Statement("inradius > 1/2 and omp_ratio < 2").decide(proof, [verdict]) is True


def test_definitions_are_withheld_for_classes_and_signals():
    proof = certify.cluster([[1, 0, 1, 0, 0], [0, 1, 1, 0, 0], [0, 0, 0, 1, 2]], [1, 1, 1, 2, 2]).proof
    for verdict, left in (("theorem15", "dual_coherence"), ("dual_directions", "direction_coherence")):
        statement = Statement(f"{left}(1) < inradius(1)")
        assert (statement.decide(proof), statement.decide(proof, [verdict])) == (True, None)
    proof, statement = certify.pursue([[1], [0]], [2, 0]).proof, Statement("residual_norm == 0")
    assert (statement.decide(proof), statement.decide(proof, ["in_span"])) == (True, None)


@pytest.mark.parametrize("blank", ["", " ", "\N{NO-BREAK SPACE}"])
def test_a_label_keeps_its_case_after_any_blank(blank):
    assert Statement(f"Rank{blank}(A) == 2").names == {"rank", "A"}


def test_verdicts_are_the_names_that_stand_as_conditions():
    assert Statement("PRC or not tie(drc) and level(omp) > Abs(-1)").verdicts == {"prc", "drc"}


def test_a_complaint_gives_an_example_unless_it_suggests_a_name():
    for text, ending in (("yess", r"Did you mean yes\?$"), ("x <", r'Write it like "drc and not prc" or .*\.$')):
        with pytest.raises(InputError, match=ending):
            Statement(text).decide(begin(Known, [[1]], {}))
