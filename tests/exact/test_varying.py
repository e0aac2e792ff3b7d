"""A function of a parameter is asked for whatever the exact tier would work out for a number."""

import numpy as np
from flint import fmpq

from certify.exact import linalg, surd
from certify.exact.field import Varying
from certify.exact.real import Maximum
from certify.exact.tiers import EXACT


class Answering(Varying):
    """Its answers fit no one number, so each shows that it was asked."""

    def sign(self):
        return -1

    def ball(self):
        return surd.ball(2)

    def sqrt(self):
        return fmpq(3)

    def size(self):
        return fmpq(4)

    def larger(self, *_):
        return fmpq(5)

    def echelon(self, matrix):
        return matrix, [6]


def test_each_operation_is_left_to_the_function():
    x = Answering()
    assert [surd.sign(x), surd.ball(x), surd.sqrt(x), EXACT.abs(x)] == [-1, 2, 3, 4]
    pairs = np.array([[x, fmpq(1)], [fmpq(1), x]])
    assert EXACT.maximum(pairs).tolist() == [5, 5] and linalg.echelon(pairs)[1] == [6]


def test_a_maximum_that_is_none_of_its_rows_keeps_them_all():
    top = Maximum(lambda t, rows: t.lift(np.array([Answering()] * 2)[rows]), 2, 1)
    assert top.at(EXACT) == 5 and top.row == 0
