"""Exact classical and seeded random dictionaries, by name."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from certify.catalogue import classical, fourier, seeded
from certify.catalogue.entry import Entry
from certify.exact.errors import InputError


class Listed(NamedTuple):
    """One line of the catalogue's table of contents."""

    name: str
    sizes: str
    summary: str


class _Size(NamedTuple):
    name: str
    least: int
    most: int
    optional: bool = False
    repeats: bool = False


class _Family(NamedTuple):
    name: str
    make: Callable[..., Entry]
    sizes: list[_Size]
    summary: str
    aliases: str = ""
    seeded: bool = False

    @property
    def arguments(self) -> str:
        names = [size.name + " ..." * size.repeats for size in self.sizes]
        return " ".join(f"[{name}]" if size.optional else name for name, size in zip(names, self.sizes, strict=True))


_DIM, _COUNT = _Size("DIM", 1, 1000), _Size("ATOMS", 1, 100_000)
_FAMILIES = [
    _Family("lines", classical.lines, [_Size("N", 1, 64)], "N equally spaced lines in the plane", "line"),
    _Family(
        "simplex",
        classical.simplex,
        [_Size("DIM", 1, 512)],
        "the DIM + 1 vertices of a regular simplex",
        "simplexframe",
    ),
    _Family("icosahedron", classical.icosahedron, [], "6 lines in R^3", "ico icosa"),
    _Family("dodecahedron", classical.dodecahedron, [], "10 lines in R^3", "dodeca"),
    _Family("600-cell", classical.cell600, [], "60 lines in R^4", "cell600 h4"),
    _Family("cube", classical.cube, [_Size("DIM", 1, 16)], "every vector of signs, up to sign", "hypercube signs"),
    _Family("A", classical.roots_a, [_Size("N", 1, 100)], "the root system A_N, in R^(N+1)"),
    _Family("D", classical.roots_d, [_Size("N", 2, 100)], "the root system D_N"),
    _Family("E", classical.roots_e, [_Size("N", 6, 8)], "the root system E6 (in R^8), E7 or E8"),
    _Family(
        "etf",
        classical.etf,
        [_Size("DIM", 1, 512), _Size("ATOMS", 2, 998)],
        "an equiangular tight frame: 3x6, 6x16, 7x28, a simplex or a Paley frame",
        "equiangular equiangularlines equiangularframe",
    ),
    _Family(
        "paley",
        classical.paley,
        [_Size("Q", 5, 997)],
        "the Gram matrix of Q + 1 equiangular lines in R^((Q+1)/2), for Q = 5, 9, 13, 17, 25, ...",
        "paleyetf etfpaley paleyframe",
    ),
    _Family(
        "spikes-hadamard",
        classical.spikes_hadamard,
        [_Size("DIM", 1, 512)],
        "the standard basis and a Hadamard basis, for DIM = 1, 2, 4, 8, 12, ...",
        "hadamard spikehadamard dirachadamard",
    ),
    _Family(
        "spikes-dct",
        classical.spikes_dct,
        [_Size("DIM", 1, 64)],
        "the standard basis and the DCT-II basis",
        "dct spikedct diracdct",
    ),
    _Family(
        "fourier",
        fourier.rows,
        [_Size("N", 2, 128), _Size("ROW", 0, 127, optional=True, repeats=True)],
        "some rows of the N-point DFT, which is complex; by default the squares modulo N",
        "dft partialfourier fourierrows harmonic",
    ),
    _Family(
        "spikes-fourier",
        fourier.spikes,
        [_Size("DIM", 1, 128)],
        "the standard basis and the Fourier basis of C^DIM",
        "spikefourier diracfourier spikesdft",
    ),
    _Family("gabor", fourier.gabor, [_Size("DIM", 2, 47)], "the Gabor frame of Alltop's window in C^DIM", "alltop"),
    _Family(
        "random",
        seeded.integer,
        [_DIM, _COUNT, _Size("BOUND", 1, 10**12, optional=True)],
        f"seeded atoms with integer entries from -BOUND to BOUND (default {seeded.DIGIT})",
        "randominteger integer",
        seeded=True,
    ),
    _Family(
        "random-unit", seeded.unit, [_DIM, _COUNT], "seeded rational atoms of length 1", "unit sphere", seeded=True
    ),
    _Family(
        "union",
        seeded.union,
        [_DIM, _Size("RANK", 1, 100), _Size("CLASSES", 1, 1000), _Size("POINTS", 1, 100_000)],
        "POINTS seeded points on each of CLASSES subspaces of dimension RANK, with labels",
        "subspaces unionofsubspaces",
        seeded=True,
    ),
]
_MEMBERS = {"24cell": "D 4", "tetrahedron": "simplex 3", "mercedes": "simplex 2", "mercedesbenz": "simplex 2"}


def listing() -> list[Listed]:
    """The name, the size arguments and a one-line summary of each family."""
    return [Listed(family.name, family.arguments, family.summary) for family in _FAMILIES]


def build(name: str, sizes: Sequence[int] = (), seed: int = 0) -> Entry:
    """The dictionary of this name. Case and punctuation are ignored, and sizes may be written into the name.

    >>> print(build("A2").csv(), end="")
    # A 2: the 3 pairs of roots of A2 in a subspace of dimension 2 in R^3. One atom per column.
    1,1,0
    -1,0,1
    0,-1,-1
    >>> build("ETF 7x28") == build("etf", [7, 28])
    True
    """
    family, leading = _find(name)
    sizes = [*leading, *sizes]
    expected = [each for size in family.sizes for each in [size] * (len(sizes) + 1 if size.repeats else 1)]
    if not sum(not size.optional for size in expected) <= len(sizes) <= len(expected):
        usage = f"{family.name} {family.arguments}".strip()
        given = f"{len(sizes)} size{'' if len(sizes) == 1 else 's'}"
        raise InputError(f"{family.name}: got {given}. Write '{usage}' for {family.summary}.")
    for size, value in zip(expected, sizes, strict=False):
        if not size.least <= value <= size.most:
            raise InputError(f"{family.name}: {size.name} must be from {size.least} to {size.most:,}, not {value}.")
    if seed < 0:
        raise InputError(f"{family.name}: the seed must be 0 or more, not {seed}.")
    return family.make(*sizes, seed=seed) if family.seeded else family.make(*sizes)


def _plain(name: str) -> str:
    """The letters and digits of a name, without the words that say nothing."""
    return re.sub(r"root[\W_]*systems?|roots?|with|\band\b|[\W_]", "", name.lower())


def _with_ranges(family: str, text: str) -> list[int]:
    """A size and then a list of rows, in which 0-3 is a range, as it is in every other list."""
    _, size, listed = re.split(r"(\d+)", text, maxsplit=1)
    numbers = [int(size)]
    for part in re.findall(r"[^\s,()]+", listed):
        ends = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        if not ends or int(ends[1]) > int(ends[2] or ends[1]):
            raise InputError(
                f"{family}: {part!r} is not a row or a range of rows. Write them as 0-2,5, counting from 0."
            )
        numbers += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return numbers


def _find(name: str) -> tuple[_Family, list[int]]:
    """The family that a name means, and the sizes written in the name."""
    families = {_plain(alias): family for family in _FAMILIES for alias in [family.name, *family.aliases.split()]}
    text = _MEMBERS.get(_plain(name), name).lower()
    if family := families.get(_plain(text)):
        return family, []
    word = _plain(re.sub(r"\d+(\s*x(?=\s*\d))?", " ", text))
    numbers = re.findall(r"\d+", text)
    if any(len(number) > 20 for number in numbers):
        raise InputError(f"a size in '{name[:40]}...' has more than 20 digits. Ask for a smaller one.")
    if family := families.get(word):
        repeats = any(size.repeats for size in family.sizes)
        return family, _with_ranges(family.name, text) if repeats else [int(number) for number in numbers]
    close = get_close_matches(word, families, n=1) or get_close_matches(_plain(text), families, n=1)
    hint = f"Did you mean '{families[close[0]].name}'?" if close else f"It has {', '.join(f.name for f in _FAMILIES)}."
    raise InputError(f"the catalogue has no dictionary named {name!r}. {hint}")
