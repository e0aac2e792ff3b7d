"""The intervals that statements compute, against their exact ranges, and the laws that rule statements out."""

from itertools import combinations_with_replacement, product
from math import inf, sqrt

import pytest
from flint import fmpq

from certify.exact.errors import InputError, Undecided
from certify.kernel.conditions import Implication
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Proof, Standing, Value
from certify.kernel.sparsity import Sparsity
from certify.logic import laws
from certify.logic import statement as language
from certify.logic.laws import NO_OUTLIERS, Sketch, possible, refuting
from certify.logic.quantities import Supposition, quantity
from certify.logic.statement import Statement
from tests.mutation.support import begin, ends, real

ENDS = (-3, -1, 0, 2, 5)
INTERVALS = [*combinations_with_replacement(ENDS, 2), *product(ENDS, [inf])]


def value(lower, upper):
    return Value.point(lower) if lower == upper else Value(real(lower), None if upper == inf else real(upper))


def assert_range(found, expected):
    """None is the whole line."""
    if expected is None or expected[0] == -inf:
        assert found is None
    else:
        assert ends(found) == (expected[0], None if expected[1] == inf else expected[1])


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


def sketch(kind=Partition, **options):
    return Sketch(begin(kind, [[1]], {"inliers": [0]} if kind is Partition else {"level": 1}, **options))


def test_theorems_forbid_only_these_signs():
    def forbidden(law):
        return {(a, b) for a, b in product((-1, 0, 1), repeat=2) if not laws.obeyed(law, {"a": a, "b": b})}

    assert forbidden(Implication("a", "b", "")) == {(-1, 0), (-1, 1)}
    assert forbidden(Implication("a", "b", "", True)) == {(-1, 0), (-1, 1), (0, 1)}
    ladder = ("prc", "drc", "omp", "bp")
    assert all(law.ties == (law.strong in ladder and law.weak in ladder) for law in laws.LAWS)


def test_theorems_bound_values_by_the_signs_alone():
    like = sketch()
    for side, ratio, outliers in ((-1, (0, 1), (0, 0)), (0, (1, 1), (1, None)), (1, (1, None), (1, None))):
        given = like.given({"omp": side, NO_OUTLIERS: side}, {"rank": 3})
        found = [ends(quantity(given, name, None)) for name in ("omp_ratio", "outliers", "bp_ratio", "omp", "rank")]
        assert found == [ratio, outliers, (0, None), (0, None), (3, 3)]
        assert ends(quantity(given, "rank", "a")) == (0, None)
        assert (given.standing("omp"), given.standing("bp")) == ((side, side), (-1, 1))
    assert ends(quantity(like, "outliers", None)) == ends(sketch(normalize=False).quantity("inradius", None))
    assert ends(quantity(like, "inradius", None)) == (0, 1)
    assert [possible(Statement("drc and rank > 2"), like, {"rank": n}) for n in (2, 3)] == [False, True]


def test_theorems_know_the_comparisons_of_a_partition_only():
    assert sketch(Sparsity).known() == {}
    known = sketch().given({"omp": 0, "bp": -1}, {}).known()
    assert known["dual_coherence", "subspace_coherence"] == known["bp_ratio", "omp_ratio"] == (-1, 0)
    assert (known["omp_ratio", fmpq(1)], known["bp_ratio", fmpq(1)]) == ((0, 0), (-1, -1))


@pytest.mark.parametrize(
    ("kind", "text", "laws"),
    [
        (Partition, "tie(omp) and not bp and not tie(bp)", [("omp", "bp")]),
        (Partition, "omp_ratio < 1 and bp_ratio >= 1", [("omp", "bp")]),
        (Partition, "outliers == 0 and not prc", [(NO_OUTLIERS, "prc")]),
        (Partition, "omp and not drc", None),
        (Sparsity, "level(babel) > level(unique)", [("omp", "bp"), ("babel", "omp"), ("bp", "unique")]),
        (Sparsity, "level(omp) >= level(bp)", None),
        (Sparsity, "level(omp) < level(bp)", None),
        (Sparsity, "tie(omp) and not bp and not tie(bp)", None),
    ],
)
def test_theorems_refute_a_statement_by_the_laws_that_it_needs(kind, text, laws):
    like = sketch(kind)
    like.verdict_names = tuple(name for name in like.verdict_names if name in ("prc", "drc", "omp", "bp"))
    found = refuting(Statement(text), like)
    assert (found and [law[:2] for law in found]) == laws


def test_theorems_pass_a_tie_in_theorem_14_to_nothing():
    for kind, names, text, refuted in (
        (Partition, ("theorem14", "prc"), "tie(theorem14) and not prc and not tie(prc)", False),
        (Sparsity, ("omp", "bp"), "omp and not bp", True),
    ):
        like = sketch(kind)
        like.verdict_names = names
        assert (refuting(Statement(text), like) is not None) == refuted


def test_statement_loses_a_whole_product_with_one_unknown_part():
    for factors in ([(-1, inf), (1, 2), (1, 2)], [(1, 2), (-1, inf), (1, 2), (1, 2)]):
        assert language._OPERATIONS["*"](*(value(*pair) for pair in factors)) is None


def test_statement_refuses_a_bad_constant_at_once_and_says_when_there_is_no_verdict():
    with pytest.raises(InputError, match="in a constant"):
        Statement("x < 1/0")
    with pytest.raises(InputError, match="verdicts are: none"):
        Statement("yes").decide(begin(Proof, [[1]], {}))


@pytest.mark.parametrize("names", [("prc", "drc"), ("prc", "omp"), ("prc", "bp"), ("drc", "omp")])
def test_theorems_pass_a_tie_down_the_ladder(names):
    like = sketch()
    like.verdict_names = strong, weak = names
    assert refuting(Statement(f"tie({strong}) and not {weak} and not tie({weak})"), like)
