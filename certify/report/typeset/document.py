"""A page of mathematics, held once and written out as plain text, LaTeX or Markdown.

A `str` is always text and is escaped by every writer, so a user's name or label can never become markup.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar, cast

from certify.notation.formula import Math, math

T = TypeVar("T")


class Code(NamedTuple):
    """Text to paste into a command, which the terminal never breaks."""

    text: str


Line: TypeAlias = list[str | Math | Code]
Part: TypeAlias = str | Math | Code | int | Line


class Heading(NamedTuple):
    text: str
    major: bool = False  # whether other headings come under it


class Paragraph(NamedTuple):
    line: Line


class Items(NamedTuple):
    lines: Sequence[Line]


class Tabular(NamedTuple):
    """The header may be empty. `widths` fixes the terminal's columns, all but the last."""

    header: Sequence[Line]
    rows: Sequence[Sequence[Line]]
    widths: Sequence[int] = ()


class Ladder(Tabular):
    """Conditions that each imply the next. The terminal joins them by arrows, and stacks a row's later cells."""


class Matrix(NamedTuple):
    name: Math
    rows: Sequence[Sequence[Math]]
    first: int = 0  # the number of the first column


class Listing(NamedTuple):
    """Lines in typewriter type, which may be broken anywhere."""

    lines: Sequence[str]


class Together(NamedTuple):
    """Blocks that the terminal sets with no empty line between them."""

    blocks: Sequence[Block]
    indent: int = 0


Simple: TypeAlias = Heading | Paragraph | Items | Tabular | Matrix | Listing
Block: TypeAlias = Simple | Together


def flattened(blocks: Iterable[Block]) -> Iterator[Simple]:
    """The blocks without their grouping, and without empty lists and tables."""
    for block in blocks:
        if isinstance(block, Together):
            yield from flattened(block.blocks)
        elif not ((isinstance(block, Items) and not block.lines) or (isinstance(block, Tabular) and not block.rows)):
            yield block


def line(template: str, *parts: Part) -> Line:
    """Text of our own with formulas between dollars, and a part in place of each @. Texts stay outside formulas."""
    found: Line = []
    rest = iter(parts)
    for k, piece in enumerate(template.split("$")):
        own = [next(rest) for _ in range(piece.count("@"))]
        if k % 2:
            found.append(math(piece, *(part for part in own if not isinstance(part, str | Code | list))))
            continue
        for text, part in zip(piece.split("@"), [*own, ""], strict=True):
            found += (
                [text, *part]
                if isinstance(part, list)
                else [text, part if isinstance(part, Math | Code) else str(part)]
            )
    return [part for part in found if part]


def say(template: str, *parts: Part) -> Paragraph:
    return Paragraph(line(template, *parts))


def header(*templates: str) -> list[Line]:
    return [line(template) for template in templates]


def reworded(page: T, change: Callable[[str], str]) -> T:
    """Blocks, or any part of one, with each text changed. Formulas, code and listings stay as they are."""
    if isinstance(page, str):
        return cast(T, change(page))
    if isinstance(page, Math | Code | Listing) or not isinstance(page, list | tuple):
        return page
    parts = [reworded(part, change) for part in page]
    return cast(T, type(page)(*parts) if hasattr(page, "_fields") else parts)
