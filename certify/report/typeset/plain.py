"""A page as text for the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from certify.notation.formula import Math
from certify.notation.words import printable
from certify.report.common import WIDTH, paragraph, table
from certify.report.typeset.document import Block, Heading, Items, Line, Matrix, Paragraph, Table

_GLUE = "\N{NO-BREAK SPACE}"  # keeps a short formula on one line


def _text(line: Line, glue: str = " ") -> str:
    return "".join(
        part.plain.replace(" ", glue if len(part.plain) < 50 else " ") if isinstance(part, Math) else printable(part)
        for part in line
    )


def _wrapped(line: Line, indent: int = 0) -> list[str]:
    return [text.replace(_GLUE, " ").replace("....", "...") for text in paragraph(_text(line, _GLUE), indent)]


def _matrix(block: Matrix) -> Iterator[str]:
    rows = [[entry.plain for entry in row] for row in block.rows]
    count = len(rows[0])
    fits = max(map(len, table(rows, 4, right=True))) <= WIDTH
    step = count if fits else max((WIDTH - 4) // (2 + max(len(entry) for row in rows for entry in row)), 1)
    for first in range(0, count, step):
        columns = "" if fits else f", columns {first} to {min(first + step, count) - 1}"
        yield f"  {block.name.plain}{columns} ="
        yield from table([row[first : first + step] for row in rows], 4, right=True)


def _lines(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield from (printable(block.text), "-" * len(block.text))
    elif isinstance(block, Paragraph):
        yield from _wrapped(block.line)
    elif isinstance(block, Items):
        for item in block.lines:
            first, *rest = _wrapped(item, 4)
            yield from (f"  - {first.lstrip()}", *rest)
    elif isinstance(block, Table):
        yield from table([[_text(cell) for cell in row] for row in (block.header, *block.rows)], 2)
    elif isinstance(block, Matrix):
        yield from _matrix(block)
    else:
        yield from (f"  {printable(text)}" for text in block.lines)


def write(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_lines(block)) for block in blocks)
