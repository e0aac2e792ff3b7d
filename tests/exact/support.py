"""What the tests of exact numbers share."""

from contextlib import contextmanager

import pytest
from flint import fmpq

from certify.exact import surd
from certify.exact.entries import read_numbers
from certify.exact.errors import Undecided
from certify.exact.real import ROUGH, Real

HAIR = fmpq(1, 10**2000)


@contextmanager
def calls(owner, name):
    """The positional arguments of each call of a module's function or a class's method. The calls still take place."""
    made, function = [], getattr(owner, name)

    def noted(*arguments, **options):
        made.append(arguments)
        return function(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, noted)
        yield made


def read(*texts):
    return read_numbers(texts, str)[1]


def entries_of(*texts):
    """The entries that these texts generate, for reading further ones."""
    return read_numbers(texts, str)[0]


def vague(ball):
    """A number of which only this enclosure can be had."""

    def formula(tier):
        if tier != ROUGH:
            raise Undecided
        return ball

    return Real(formula)


def root(x):
    return surd.sqrt(fmpq(x) if isinstance(x, int) else x)
