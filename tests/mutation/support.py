"""What the tests that kill mutants share."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from flint import fmpq

from certify.exact import clock, decide
from certify.exact.entries import read_numbers
from certify.exact.errors import Undecided
from certify.exact.real import ROUGH, Real
from certify.exact.tiers import ARBS, EXACT
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.proof import Bound


@pytest.fixture(params=[0, 10**30], ids=["with tier 1", "without"])
def tiers(request, monkeypatch):
    monkeypatch.setattr(decide, "FLOATS_FROM", request.param)


@pytest.fixture
def stopped_clock(monkeypatch):
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: 0))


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


@contextmanager
def never(owner, name):
    """The enclosed work must do without this function."""
    with calls(owner, name) as made:
        yield
    assert not made, f"{name} was called"


def watched(formula):
    """A formula, and the tiers in which it has been evaluated."""
    used = []
    return lambda t, *rest: used.append(t) or formula(t, *rest), used


def read(*texts):
    return read_numbers(texts, str)[1]


def field_of(*texts):
    """The entries that these texts generate, for reading further ones."""
    return read_numbers(texts, str)[0]


def dictionary(atoms, **options):
    return Dictionary([[str(x) for x in atom] for atom in atoms], **options)


def begin(kind, atoms, question, *steps, **options):
    proof = kind(dictionary(atoms, **options), Node(question, "question"))
    for step in steps:
        proof.accept(step)
    return proof


def assume(proof, *findings):
    """Add findings as if a rule had proved them, to see what the proof concludes."""
    proof.rules = proof.rules | {"assume": lambda *_: list(findings)}
    proof.accept({"rule": "assume"})
    return proof


def real(x):
    return None if x is None else Real.of(fmpq(str(x)))


def between(name, lower=None, upper=None):
    return Bound(name, real(lower), real(upper))


def vague(ball):
    """A number of which only this enclosure can be had."""

    def formula(tier):
        if tier != ROUGH:
            raise Undecided
        return ball

    return Real(formula)


def approximately(x):
    """A real number for comparison with doubles, once the tiers are seen to agree on it."""
    if x is None:
        return None
    rough, ball = x.at(ROUGH), x.at(ARBS)
    exact = ARBS.run(lambda t: t.lift(x.at(EXACT)))
    assert rough.overlaps(exact) and ball.overlaps(exact)
    return pytest.approx(float(exact), rel=1e-12, abs=1e-14)


def ends(value):
    return approximately(value.lower), approximately(value.upper)


def bounds(proof, step):
    """What a step proves of each value."""
    return {found.name: ends(found) for found in proof.examine(step) if isinstance(found, Bound)}
