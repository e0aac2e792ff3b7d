"""Counts, indices and users' own texts, as they stand in a sentence."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby


def printable(text: str) -> str:
    """A user's text with every control character escaped, so that it stays text in a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def index_list(atoms: Iterable[int], most: int = 12) -> str:
    """Indices as people write them.

    >>> index_list([0, 1, 2, 5, 6, 7, 8, 9])
    '0, 1, 2, 5-9'
    """
    parts: list[str] = []
    for _, pairs in groupby(enumerate(atoms), lambda pair: pair[1] - pair[0]):
        run = [str(atom) for _, atom in pairs]
        parts += run if len(run) <= 3 else [f"{run[0]}-{run[-1]}"]
    return ", ".join(parts if len(parts) <= most else [*parts[: most - 2], "...", parts[-1]])


def plural(count: int, noun: str) -> str:
    """A count with its noun.

    >>> plural(1, "atom"), plural(1200, "entry")
    ('1 atom', '1,200 entries')
    """
    nouns = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else nouns}"


def space(dimension: int, is_complex: bool) -> str:
    return f"{'C' if is_complex else 'R'}^{dimension}"
