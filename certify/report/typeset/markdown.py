"""A page as Markdown with TeX between dollars, for notebooks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from certify.notation.formula import Math
from certify.notation.words import printable
from certify.report.typeset.document import (
    Block,
    Code,
    Heading,
    Items,
    Line,
    Matrix,
    Paragraph,
    Simple,
    Tabular,
    flattened,
)


def _entities(text: str, pattern: str) -> str:
    return re.sub(pattern, lambda found: f"&#{ord(found[0])};", text)


def _escaped(text: str) -> str:
    """Entities hide a text from Markdown and HTML. MathJax sees through them, but never looks into `code`."""
    safe = _entities(printable(text), r"[!#$&*<>@\[\\\]^_`{|}~]|:(?=\S)|(?<=[wW]{3})\.")
    return re.sub("&#(?:36|92);", r"<code>\g<0></code>", safe)


def _part(part: str | Math | Code) -> str:
    if isinstance(part, Code):
        return f"<code>{_escaped(part.text)}</code>"
    return f"${part.tex.strip()}$" if isinstance(part, Math) else _escaped(part)


def _text(line: Line) -> str:
    return "".join(map(_part, line))


def _row(cells: Sequence[Line]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _preformatted(text: str) -> str:
    return "<pre>" + _entities(text, r"[\n$&*<>@\[\\_`~]") + "</pre>"


def folded(summary: str, text: str) -> str:
    """A plain text that opens on a click."""
    return f"<details><summary>{_escaped(summary)}</summary>{_preformatted(text)}</details>"


def _block(block: Simple) -> str:
    if isinstance(block, Heading):
        return f"**{_escaped(block.text)}**"
    if isinstance(block, Paragraph):
        return _text(block.line)
    if isinstance(block, Items):
        return "\n".join(f"- {_text(item)}" for item in block.lines)
    if isinstance(block, Tabular):
        header = block.header or [[] for _ in block.rows[0]]
        return "\n".join([_row(header), "|:--" * len(header) + "|", *map(_row, block.rows)])
    if isinstance(block, Matrix):
        rows = r" \\ ".join(" & ".join(entry.tex for entry in row) for row in block.rows)
        return rf"$${block.name.tex} = \begin{{pmatrix}} {rows} \end{{pmatrix}}$$"
    return _preformatted("\n".join(map(printable, block.lines)))


def write(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, flattened(blocks)))
