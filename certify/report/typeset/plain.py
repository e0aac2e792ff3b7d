"""A page as text for the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from certify.notation.formula import Math
from certify.notation.words import printable
from certify.report.typeset.document import (
    Block,
    Code,
    Heading,
    Items,
    Ladder,
    Line,
    Matrix,
    Paragraph,
    Tabular,
    Together,
)

WIDTH = 110
_GLUE = "\N{NO-BREAK SPACE}"  # keeps code, and a short formula, on one line


def columns(rows: Sequence[Sequence[str]], indent: int = 0, right: bool = False) -> list[str]:
    """Rows of equal length, aligned."""
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    align = str.rjust if right else str.ljust
    return [(" " * indent + "  ".join(map(align, row, widths))).rstrip() for row in rows]


def _part(part: str | Math | Code, glue: str = " ") -> str:
    if isinstance(part, Math):
        return part.plain if part.plain.count(", ") > 1 and len(part.plain) >= 50 else part.plain.replace(" ", glue)
    return printable(part.text).replace(" ", glue) if isinstance(part, Code) else printable(part)


def _wrapped(line: Line, margin: int) -> list[str]:
    """The lines of a text that starts at this margin, without the margin."""
    text = "".join(_part(part, _GLUE) for part in line).replace("....", "...")
    lines = textwrap.wrap(text, max(WIDTH - margin, 40), break_long_words=False, break_on_hyphens=False)
    return [each.replace(_GLUE, " ") for each in lines]


def _hanging(lead: str, line: Line, margin: int) -> Iterator[str]:
    first, *rest = _wrapped(line, margin + len(lead)) or [""]
    yield lead + first
    yield from (" " * len(lead) + each for each in rest)


def _table(block: Tabular, margin: int) -> Iterator[str]:
    """Only the last column is wrapped."""
    rows = [block.header, *block.rows] if block.header else block.rows
    leads = [["".join(map(_part, cell)) for cell in row[:-1]] for row in rows]
    widths = block.widths or [min(max(map(len, column)), 60) for column in zip(*leads, strict=True)]
    for lead, row in zip(leads, rows, strict=True):
        yield from _hanging("".join(f"{cell}  " for cell in map(str.ljust, lead, widths)), row[-1], margin)


def _ladder(block: Ladder) -> Iterator[str]:
    for row in block.rows:
        title, word, condition = ("".join(map(_part, cell)) for cell in row[:3])
        yield f"{title:12}{word:16}{condition}"
        details = [each for cell in row[3:] for each in _wrapped(cell, 28)]
        for k, detail in enumerate(details, 1):
            arrow = "" if row is block.rows[-1] else "  v" if k == len(details) else "  |"
            yield f"{arrow:28}{detail}"


def _matrix(block: Matrix) -> Iterator[str]:
    rows = [[entry.plain for entry in row] for row in block.rows]
    count = len(rows[0])
    fits = max(map(len, columns(rows, 4, right=True))) <= WIDTH
    step = count if fits else max((WIDTH - 4) // (2 + max(len(entry) for row in rows for entry in row)), 1)
    for first in range(0, count, step):
        band = "" if fits else f", columns {first} to {min(first + step, count) - 1}"
        yield f"  {block.name.plain}{band} ="
        yield from columns([row[first : first + step] for row in rows], 4, right=True)


def _lines(block: Block, margin: int) -> Iterator[str]:
    if isinstance(block, Together):
        yield from (" " * block.indent + each for part in block.blocks for each in _lines(part, margin + block.indent))
    elif isinstance(block, Heading):
        yield from (printable(block.text), ("=" if block.major else "-") * len(block.text))
    elif isinstance(block, Paragraph):
        yield from _wrapped(block.line, margin)
    elif isinstance(block, Items):
        yield from (each for item in block.lines for each in _hanging("  - ", item, margin))
    elif isinstance(block, Ladder):
        yield from _ladder(block)
    elif isinstance(block, Tabular):
        yield from _table(block, margin)
    elif isinstance(block, Matrix):
        yield from _matrix(block)
    else:
        yield from (f"  {printable(text)}" for text in block.lines)


def write(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, ("\n".join(map(str.rstrip, _lines(block, 0))) for block in blocks)))
