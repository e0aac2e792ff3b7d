"""Examples in which the bounds over a tolerance are nearly attained.

A box is widest along its diagonals. So atoms of R⁴ are turned until the axes point that way, and a tolerance of ε/2
then lets an atom move by exactly ε along any axis. Examples are written before the turn, and are not normalised.
"""

from fractions import Fraction

import numpy as np
import pytest

import certify
from certify.exact.real import ROUGH
from certify.exact.tiers import FLOATS
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.tolerance.section import widen
from certify.search.tolerance import complete
from tests.kernel.support import assume, begin, between

TURN = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]]) * Fraction(1, 2)


def turned(atoms):
    """Atoms of up to four coordinates, as texts in R⁴."""
    padded = np.array([[Fraction(str(x)) for x in [*atom, 0, 0, 0][:4]] for atom in atoms])
    return [list(map(str, atom)) for atom in padded @ TURN]


def around(centre, entries, data=None, **section):
    """The proof about the members of a tolerance, with all its evidence."""
    section = Node({"entries": entries, "evidence": []} | section, "tolerance")
    nearby = widen(centre, data or centre.dictionary, section)
    complete(nearby)
    return nearby


def solved(command, atoms, **question):
    """The proof about one dictionary, as written."""
    return getattr(certify, command)(atoms, rows=True, as_written=True, **{"normalize": False} | question).proof


def moving(command, atoms, errors, noise=None, **question):
    """The proof when atom j moves by errors[j], and the signal by `noise`."""
    if isinstance(question.get("signal"), list):
        [question["signal"]] = turned([question["signal"]])
    centre = solved(command, turned(atoms), **question)
    *entries, own = (str(Fraction(str(error)) / 2) for error in [*errors, noise or 0])
    signal = {"signal": {"read": list(map(str, centre.target.row)), "entries": own}} if noise else {}
    return around(centre, entries, **signal)


def sketched(atoms, inliers, *steps, **bounds):
    """A centre of which only these steps, and these pairs of bounds on its values, are known."""
    centre = begin(Partition, atoms, {"inliers": inliers}, *steps, normalize=False)
    return assume(centre, *(between(name, *pair) for name, pair in bounds.items()))


def basis(*atoms):
    return {"rule": "basis", "atoms": list(atoms)}


def ends(value):
    """Of a value or a bound."""
    return tuple(end if x is None else float(x.at(ROUGH)) for x, end in ((value.lower, 0), (value.upper, np.inf)))


def close(*numbers):
    return pytest.approx(numbers if len(numbers) > 1 else numbers[0], rel=1e-7, abs=1e-9)


def in_doubles(kind, *arguments):
    return FLOATS.run(lambda _: kind(*arguments))


def limit(proves, most=1.0):
    """The largest size of a move, to eight places, at which something is still proved."""
    low, high = 0, round(most * 10**8)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if proves(Fraction(middle, 10**8)) else (low, middle)
    return pytest.approx(low / 10**8, abs=3e-8)


def assert_nearly_attained(bound, member, centre, share):
    """A member's value lies within a bound, and has covered this share of the way there from the centre's."""
    assert share <= (float(member) - centre) / (bound - centre) <= 1 + 1e-9
