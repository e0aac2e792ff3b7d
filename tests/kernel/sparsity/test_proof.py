"""What `sparsity` concludes from partial knowledge."""

import numpy as np
import pytest

from certify.exact.errors import InputError, Rejected
from certify.kernel.node import Node
from certify.kernel.proof import Standing
from certify.kernel.sparsity import Sparsity, spark
from certify.kernel.sparsity.conditions import Counterexample, Known, implies
from certify.kernel.zeros import WithZeros
from certify.logic.quantities import counts, quantity
from tests.kernel.support import SIX, TWINS, assume, begin, ends, signal


def knowing(*known, atoms=SIX):
    findings = [Known(name, size, Standing(*signs)).finding for name, size, signs in known]
    return assume(begin(Sparsity, atoms, {}), *findings)


@pytest.mark.parametrize(
    ("signs", "least_spark", "smaller", "larger"),
    [
        ((-1, -1), 5, (-1, -1), (-1, 1)),
        ((-1, 0), 4, (-1, 1), (-1, 1)),
        ((-1, 1), 2, (-1, 1), (-1, 1)),
        ((0, 0), 4, (-1, 1), (0, 1)),
        ((1, 1), 2, (-1, 1), (0, 1)),
    ],
)
def test_only_verdicts_pass_between_sizes(signs, least_spark, smaller, larger):
    proof = knowing(("omp", 2, signs), atoms=[[*atom, 0] for atom in SIX])
    assert proof.spark_bounds() == (least_spark, None)
    assert [proof.standing_at("omp", size) for size in (1, 2, 3)] == [smaller, signs, larger]


def test_the_spark_settles_uniqueness_and_independent_atoms_settle_basis_pursuit():
    assert [knowing().standing_at("unique", size) for size in (1, 2, 3, 4)] == [(-1, 0), (-1, 1), (0, 1), (1, 1)]
    assert knowing(atoms=np.eye(3, dtype=int)).standing_at("unique", 2) == (-1, 1)
    free = assume(knowing(atoms=np.eye(3, dtype=int)), spark.SPARK_AT_LEAST.proved(4))
    assert free.standing_at("bp", 2) == (-1, -1)
    assert free.facts()["spark"] is None and quantity(free, "spark", None).lower.compare(10**99) == 1


def test_open_levels_and_an_open_spark_are_stated_as_ranges():
    proof = knowing(("omp", 1, (-1, -1)), ("omp", 3, (1, 1)))
    facts = proof.facts()
    assert facts["bounds"]["omp"] == {"lower": 1, "upper": 2} and facts["bounds"]["spark"] == {"lower": 3, "upper": 6}
    assert facts["levels"]["omp"] is None and "spark" not in facts and counts(proof)["spark"] is None
    assert (ends(quantity(proof, "level", "omp")), ends(quantity(proof, "spark", None))) == ((1, 2), (3, 6))
    assert counts(assume(proof, spark.SPARK_AT_LEAST.proved(6)))["spark"] == 6
    wide = knowing(atoms=[[1, 0], [0, 1]])
    assert ends(quantity(wide, "spark", None)) == (2, None) and "spark" not in wide.facts()
    for name, argument in (("spark", "omp"), ("unknown", None)):
        with pytest.raises(InputError):
            quantity(proof, name, argument)


@pytest.mark.parametrize(
    ("name", "stated", "granted"),
    [
        ("omp", (0, 4), (0, 4)),
        ("omp", (2, 3), (1, 3)),
        ("omp", (None, 4), (1, 4)),
        ("omp", (0.5, 4.5), (1, 3)),
        ("omp", (0, 4.5), (0, 3)),
        ("spark", (2, 9), (2, None)),
    ],
)
def test_only_wider_whole_bounds_are_granted(name, stated, granted):
    proof = knowing(("omp", 1, (-1, -1)), ("omp", 4, (1, 1)), ("prc", 1, (1, 1)), atoms=[[*atom, 0] for atom in SIX])
    claims = {"bounds": {name: {"lower": stated[0], "upper": stated[1]}}, "levels": {"prc": None}}
    found = proof.granted(Node(claims, "claims"))
    assert tuple(found["bounds"][name].values()) == granted and found["levels"]["prc"] is None


def test_conditions_that_pass_down_from_all_the_atoms():
    pairs = [("babel", "omp"), ("omp", "bp"), ("omp", "omp")]
    assert [implies(name, 3, weaker, 2, 3) for name, weaker in pairs] == [True, True, False]
    assert str(Counterexample("why", np.arange(1))) == "why"


@pytest.mark.parametrize("normalize", [True, False])
def test_a_question_has_verdicts_and_constants_only_at_a_level(normalize):
    levels, one = (
        begin(Sparsity, SIX, asked, {"rule": "coherence"}, normalize=normalize) for asked in ({}, {"level": 2})
    )
    names = ("theorem14", "babel") * normalize + ("prc", "drc", "omp", "bp", "unique")
    assert (levels.names, levels.verdict_names, levels.value_names) == (names, (), ("coherence",))
    assert one.verdict_names == names and one.value("nsc") is one.constant("nsc", 2)
    assert ends(one.value("coherence")) == ends(levels.value("coherence"))
    with pytest.raises(KeyError):
        levels.value("nsc")


def test_a_zero_atom_allows_only_a_null_vector():
    proof = Sparsity(WithZeros([["1", "0"], ["0", "0"]]), Node({"level": 1}, "question"))
    assert proof.spark_bounds() == (1, None) and proof.value_names == ("coherence",)
    with pytest.raises(Rejected, match="one of null-vector"):
        proof.accept({"rule": "coherence"})
    proof.accept(signal("null-vector", [1], [1]))
    assert proof.facts()["spark"] == 1 and proof.standing("bp") == (1, 1)


def test_the_spark_is_at_most_the_size_of_the_shortest_null_vector():
    proof = begin(Sparsity, TWINS, {}, signal("null-vector", [0, 1], [2, -1]))
    assert proof.spark_bounds() == (2, 2)


def test_atoms_may_be_dependent_though_any_fewer_are_not():
    proof = assume(knowing(atoms=np.eye(3, dtype=int)), spark.SPARK_AT_LEAST.proved(3))
    assert proof.standing_at("prc", 3) == (-1, 1) and proof.standing_at("unique", 1) == (-1, -1)


def test_a_level_may_be_the_number_of_atoms():
    free = assume(knowing(atoms=np.eye(3, dtype=int)), spark.SPARK_AT_LEAST.proved(4))
    assert free.facts()["levels"]["bp"] == 3


def test_constants_are_claimed_at_the_sizes_from_1_to_the_number_of_atoms():
    assert list(knowing().table(Node({"nsc": {"1": {}, "6": {}}}, "claims"))["nsc"]) == ["1", "6"]
    for size in ("0", "7"):
        with pytest.raises(Rejected, match="unknown key"):
            knowing().table(Node({"nsc": {size: {}}}, "claims"))


def test_a_condition_implies_itself_and_weaker_ones_at_its_own_size():
    assert implies("drc", 2, "drc", 2, 3) and implies("prc", 3, "omp", 3, 3)
