"""The parts that every report shares."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from certify.exact.field import ball
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Distance
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.notation.words import plural, printable

WIDTH = 110
_SIGNAL = re.compile(r"(?<=the signal )(?=[-(\d]|a\d|sqrt|cos|sin)[^.:]+")
SUFFICIENT = frozenset({"theorem14", "babel", "prc", "drc", "theorem15", "dual_directions"})
RELATIONS = {"holds": "<", "undecided": "?"}


@dataclass(frozen=True)
class Report:
    """A proof, what is claimed of it, and how it came about."""

    proof: Proof
    claims: JSON
    origin: str = ""
    method: str = ""
    notes: Sequence[str] = ()
    distance: Distance | None = None  # from the numbers as read, if another dictionary is answered

    def verdict(self, name: str) -> str | None:
        """None if the verdict was not asked."""
        return self.claims.get("verdicts", {}).get(name)  # type: ignore[no-any-return]

    def relation(self, name: str) -> str:
        """How the left side of a verdict's condition compares with its right."""
        tied = "=" if name in self.claims["ties"] else ">=" if name in self.claims["ties_undecided"] else ">"
        return RELATIONS.get(self.claims["verdicts"][name], tied)

    def word(self, name: str) -> str:
        """A sufficient condition that fails is "not met", so that no one takes the theorem itself to be false."""
        verdict: str = self.claims["verdicts"][name]
        tie = " (tie)" if name in self.claims["ties"] else ""
        return ("not met" if name in SUFFICIENT and verdict == "fails" else verdict) + tie


def heading(report: Report) -> str:
    """What was read and how, without its full stop."""
    d = report.proof.dictionary
    place = f"given by a Gram matrix of rank {d.dimension}" if d.is_gram else f"in R^{d.dimension}"
    lengths = "" if d.normalize else ", not normalised"
    return f"{plural(d.count, 'atom')} {place}{lengths}" + (f", {report.origin}" if report.origin else "")


def paragraph(text: str, indent: int = 0) -> list[str]:
    """Wrapped lines. A signal is never broken, so that it can be pasted."""
    margin = " " * indent
    text = _SIGNAL.sub(lambda signal: signal[0].replace(" ", "\0"), text)
    lines = textwrap.wrap(
        text, WIDTH, initial_indent=margin, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
    )
    return [line.replace("\0", " ") for line in lines]


def notes(lines: Iterable[str]) -> Iterator[str]:
    """Notes as a block of their own."""
    wrapped = [line for note in lines for line in paragraph(note)]
    yield from ["", *wrapped] if wrapped else []


def table(rows: Sequence[Sequence[str]], indent: int = 0, right: bool = False) -> list[str]:
    """Rows of equal length, in aligned columns."""
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    align = str.rjust if right else str.ljust
    return [(" " * indent + "  ".join(map(align, row, widths))).rstrip() for row in rows]


def atom_table(dictionary: Dictionary, most: int = 12) -> str:
    """The matrix as written, one atom a column; its corner, if it is large. Long entries are rounded and marked ~."""
    corner = [atom[:most] for atom in dictionary.texts[:most]]
    longest = 44 if sum(2 + max(map(len, atom)) for atom in corner) <= 2 * WIDTH else 14

    def entry(j: int, i: int) -> str:
        text = corner[j][i]
        return (
            printable(text) if len(text) <= longest else "~" + ball(dictionary.matrix[j, i]).mid().str(6, radius=False)
        )

    columns = [[f"atom {j}", *(entry(j, i) for i in range(len(atom)))] for j, atom in enumerate(corner)]
    lines = table(list(zip(*columns, strict=True)), indent=2, right=True)
    size = len(dictionary.texts[0]), dictionary.count
    if max(size) > most:
        lines.append(f"  ... and so on, {size[0]}x{size[1]} in all. --against FILE compares every entry.")
    return "\n".join(lines)


def value_table(values: JSON) -> list[str]:
    """Each value's full enclosure, and its closed form."""
    rows = [
        (name, f"[{claim['lower']}, {claim['upper']}]", f"= {printable(claim['exact'])}" if claim["exact"] else "")
        for name, claim in values.items()
    ]
    width = min(max((len(row[1]) for row in rows), default=0), 80)
    cells = []
    for name, bounds, exact in rows:
        cells.append((name, f"{bounds:{width}}  {exact}"))
        if polynomial := values[name].get("polynomial"):
            cells.append(("", f"a root of {polynomial}"))
    return table(cells, indent=2)
