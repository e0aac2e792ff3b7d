"""What follows from bounds."""

from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from certify.exact.errors import InputError, Rejected
from certify.kernel.certificate import proof_class
from certify.kernel.distance import Reading
from certify.kernel.node import Node
from certify.kernel.proof import Proof, Standing, Value
from certify.logic.quantities import quantity
from tests.kernel.support import between, dictionary, ends, partition, real


def test_proof_knows_a_tie_only_from_both_sides():
    pairs = list(combinations_with_replacement((-1, 0, 1), 2))
    assert [Standing(*pair).tie for pair in pairs] == [False, None, None, True, None, False]


def test_proof_keeps_the_best_bounds():
    findings = [between("x", 1, 9), between("x", 2), between("x", None, 7), between("x", 0, 8)]
    assert ends(Value.of(findings)) == (2, 7)


def test_proof_compares_intervals_by_their_far_ends():
    def value(lower, upper):
        return Value.point(lower) if lower == upper else Value(real(lower), real(upper))

    intervals = [*combinations_with_replacement(range(3), 2), (0, None), (1, None)]
    for (a, b), (c, d) in product(intervals, repeat=2):
        expected = -1 if d is None else np.sign(a - d), 1 if b is None else np.sign(b - c)
        assert value(a, b).against(value(c, d)) == expected


def test_a_value_is_exact_only_where_its_bounds_meet():
    assert [Value(real(0), real(upper)).exact is not None for upper in (0, 2, None)] == [True, False, False]


def test_proof_names_the_rule_that_rejects_and_takes_no_stray_argument():
    with pytest.raises(Rejected, match=r"evidence\[1\] \(rule 'cover'\)"):
        partition().accept({"rule": "cover"})
    with pytest.raises(InputError):
        quantity(partition(), "inradius", "a")


def test_a_misspelt_name_is_an_error_and_not_an_open_result():
    with pytest.raises(KeyError):
        partition().value("inradious")
    with pytest.raises(KeyError):
        Proof(dictionary([[1]]), Node({}, "question")).standing("omp")
    with pytest.raises(KeyError):
        proof_class("chek")
    with pytest.raises(NotImplementedError):
        Proof(dictionary([[1]]), Node({}, "question")).facts()


def test_nothing_is_proved_of_numbers_that_may_be_no_gram_matrix():
    with pytest.raises(TypeError, match="as read"):
        Proof(Reading([["1", "2"], ["2", "1"]], is_gram=True), Node({}, "question"))


@pytest.mark.parametrize(("name", "argument"), [("level", "omp"), ("spark", None)])
def test_a_partition_has_no_numbers_of_another_question(name, argument):
    with pytest.raises(InputError, match="not a number here"):
        quantity(partition(), name, argument)
