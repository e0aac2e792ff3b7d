"""Small families, functions on places, and certificates that are written out in full."""

import math

from flint import fmpq

import certify
from certify.kernel.claims import read_closed_form
from certify.kernel.family.dictionary import Parametric
from certify.kernel.family.places import Interval, Place
from certify.kernel.family.roots import Root

TILT = [[1, 0, 0], [0, 1, 0], ["cos(t)", 0, "sin(t)"]]
CIRCLING = [[1, 0, 0], [0, 1, 0], ["cos(t)", "sin(t)", "1/2"]]
EQUICORRELATED = [[1 if i == j else "t" for i in range(6)] for j in range(6)]


def ask(atoms, inliers, low, high, **options):
    return certify.family(atoms, inliers, rows=not options.get("gram"), from_=low, to=high, **options)


def shape(pieces):
    """The pieces in one line, such as "[0, 1) holds; [1, 1] fails"."""
    return "; ".join(
        f"{'(['[first]}{low}, {high}{')]'[last]} {verdict or formula}"
        for low, high, (first, last), verdict, formula in pieces
    )


def point(u, chart=0):
    return {"chart": chart, "u": u}


def root(text):
    return Root(read_closed_form(str(text)))


def in_doubles(text, **names):
    """The value of a text by Python's own arithmetic."""
    reciprocals = {"cot": math.tan, "sec": math.cos, "csc": math.sin}
    known = vars(math) | {"Abs": abs} | {name: lambda x, f=f: 1 / f(x) for name, f in reciprocals.items()}
    return eval(text, known, names)  # noqa: S307


def reader(texts, low, high=None, exactly=True, chart=0):
    """For the family with these entries, at one value of u or between two."""
    family = Parametric([[*texts]], False, True, "t")
    place = Place(family.line, root(low)) if high is None else Interval(family.line, root(low), root(high))
    return family.reader(place, chart, exactly)


def function(text, low, high=None, exactly=True):
    return reader([text, "t"], low, high, exactly).numbers([text])[0]


def evaluated(ring, f, u):
    """A polynomial of the ring, or a quotient, in doubles. Its roots are complex where they must be."""
    if isinstance(f, tuple):
        return evaluated(ring, f[0], u) / evaluated(ring, f[1], u)
    total, theta = 0, float(ring.field.root(64))
    for (*roots, of_theta, of_u), c in f.terms():
        factors = (evaluated(ring, ring.radicands[k], u) ** (int(n) / 2) for k, n in enumerate(roots[::-1]) if n)
        total += float(fmpq(c)) * theta ** int(of_theta) * u ** int(of_u) * math.prod(factors)
    return total


def step(low, high, evidence, verdicts=None, values=None, chart=0):
    """For one value of u if `high` is None, and otherwise for the open interval."""
    place = {"rule": "at", "point": point(low, chart)}
    if high is not None:
        place = {"rule": "between", "from": point(low, chart), "to": point(high, chart)}
    return place | {"evidence": evidence, "verdicts": verdicts or {}, "values": values or {}}


def written(atoms, low, high, steps, gram=False, normalize=True, **question):
    """A certificate that claims nothing."""
    return {
        "format": "subspace-certify",
        "version": 2,
        "command": "family",
        "dictionary": {"gram" if gram else "atoms": [list(map(str, atom)) for atom in atoms], "normalize": normalize},
        "question": {"parameter": "t", "from": low, "to": high} | (question or {"inliers": [0, 1]}),
        "claims": {"parameter": "t", "verdicts": {}, "values": {}},
        "evidence": steps,
    }


def one_interval(atoms, low, high, evidence, verdicts=None, values=None, gram=False, **question):
    """A certificate that claims nothing, with one step for the open interval between two fractions."""
    return written(atoms, low, high, [step(low, high, evidence, verdicts, values)], gram, **question)
