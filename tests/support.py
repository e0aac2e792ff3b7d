"""What several test files share: small dictionaries, known answers and comparison with the oracle."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import strategies as st

import certify
from tests import oracle

ROOT = Path(__file__).parent.parent


def cases(name):
    return [json.loads(line) for line in (ROOT / "tests" / "cases" / f"{name}.jsonl").read_text("utf-8").splitlines()]


def run(*words, cwd=None, stdin=None, env=None):
    """The command line, in a process of its own."""
    command = [sys.executable, "-m", "certify", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, input=stdin, env=env, check=False)


def vectors(dimension, bound=2):
    return st.lists(st.integers(-bound, bound), min_size=dimension, max_size=dimension).filter(any)


@st.composite
def partitions(draw, nudged=False):
    """Small integer atoms, rich in ties and dependences, and their inliers. `nudged` moves one atom by 1e-40."""
    dimension = draw(st.integers(2, 4))
    rank = draw(st.integers(1, dimension))
    bound = draw(st.sampled_from([1, 1, 2, 5]))
    basis = draw(st.lists(vectors(dimension, bound), min_size=rank, max_size=rank))
    mixes = draw(st.lists(vectors(rank, 1 + (bound > 1)), max_size=3))
    mixed = [[sum(c * atom[i] for c, atom in zip(mix, basis, strict=True)) for i in range(dimension)] for mix in mixes]
    inliers = basis + [atom for atom in mixed if any(atom)]
    atoms = inliers + draw(st.lists(vectors(dimension, bound), max_size=4))
    if nudged:
        j, push = draw(st.integers(0, len(atoms) - 1)), draw(vectors(dimension))
        atoms[j] = [x + Fraction(y, 10**40) for x, y in zip(atoms[j], push, strict=True)]
    return atoms, list(range(len(inliers)))


def encloses(claim, number):
    """Whether a claimed value holds the oracle's number."""
    lower, upper = oracle.number(claim["lower"]), oracle.mp.mpf(claim["upper"].replace("Infinity", "inf"))
    inside = not oracle.less(number, lower) and not oracle.less(upper, number)
    return inside and (claim["exact"] is None or oracle.tied(oracle.number(claim["exact"]), number))


def narrow(claim):
    return Fraction(claim["upper"]) - Fraction(claim["lower"]) <= Fraction(claim["upper"]) / 10**28


def partial_result(ask):
    """What a call that is interrupted has proved."""
    with pytest.raises(KeyboardInterrupt) as caught:
        ask()
    return caught.value.result


def reread(result):
    """The certificate as a reader gets it."""
    return json.loads(json.dumps(result.certificate()))


def assert_verifies(result):
    checked = certify.verify(reread(result))
    assert checked.valid, checked.reason
    assert checked.claims == result.claims
