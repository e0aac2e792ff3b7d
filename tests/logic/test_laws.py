"""The implications that rule a statement out."""

from itertools import product

import pytest
from flint import fmpq

from certify.kernel.conditions import Implication
from certify.kernel.partition.proof import Partition
from certify.kernel.sparsity import Sparsity
from certify.logic import laws
from certify.logic.laws import NO_OUTLIERS, possible, refuting
from certify.logic.quantities import quantity
from certify.logic.statement import Statement
from tests.kernel.support import ends, sketch


def test_laws_forbid_only_these_signs():
    def forbidden(law):
        return {(a, b) for a, b in product((-1, 0, 1), repeat=2) if not laws.obeyed(law, {"a": a, "b": b})}

    assert forbidden(Implication("a", "b", "")) == {(-1, 0), (-1, 1)}
    assert forbidden(Implication("a", "b", "", True)) == {(-1, 0), (-1, 1), (0, 1)}
    ladder = ("prc", "drc", "omp", "bp")
    assert all(law.ties == (law.strong in ladder and law.weak in ladder) for law in laws.LAWS)


def test_laws_bound_values_by_the_signs_alone():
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


def test_laws_know_the_comparisons_of_a_partition_only():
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
def test_laws_refute_a_statement_by_the_laws_that_it_needs(kind, text, laws):
    like = sketch(kind)
    like.verdict_names = tuple(name for name in like.verdict_names if name in ("prc", "drc", "omp", "bp"))
    found = refuting(Statement(text), like)
    assert (found and [law[:2] for law in found]) == laws


def test_laws_pass_a_tie_in_theorem_14_to_nothing():
    for kind, names, text, refuted in (
        (Partition, ("theorem14", "prc"), "tie(theorem14) and not prc and not tie(prc)", False),
        (Sparsity, ("omp", "bp"), "omp and not bp", True),
    ):
        like = sketch(kind)
        like.verdict_names = names
        assert (refuting(Statement(text), like) is not None) == refuted


@pytest.mark.parametrize("names", [("prc", "drc"), ("prc", "omp"), ("prc", "bp"), ("drc", "omp")])
def test_laws_pass_a_tie_down_the_ladder(names):
    like = sketch()
    like.verdict_names = strong, weak = names
    assert refuting(Statement(f"tie({strong}) and not {weak} and not tie({weak})"), like)
