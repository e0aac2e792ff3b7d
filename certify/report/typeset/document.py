"""A page of mathematics, held once and written out as plain text, LaTeX or Markdown.

A `str` is always text and is escaped by every writer, so a user's name or label can never become markup.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from certify.notation.formula import Math, math

Line: TypeAlias = Sequence[str | Math]


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    line: Line


class Items(NamedTuple):
    lines: Sequence[Line]


class Table(NamedTuple):
    header: Sequence[Line]
    rows: Sequence[Sequence[Line]]


class Matrix(NamedTuple):
    name: Math
    rows: Sequence[Sequence[Math]]


class Listing(NamedTuple):
    """Lines in typewriter type, which may be broken anywhere."""

    lines: Sequence[str]


Block: TypeAlias = Heading | Paragraph | Items | Table | Matrix | Listing


def line(template: str, *parts: str | Math | int) -> Line:
    """Text of our own with formulas between dollars, and a part in place of each @. Texts stay outside formulas."""
    found: list[str | Math] = []
    rest = iter(parts)
    for k, piece in enumerate(template.split("$")):
        own = [next(rest) for _ in range(piece.count("@"))]
        if k % 2:
            found.append(math(piece, *(part for part in own if not isinstance(part, str))))
            continue
        for text, part in zip(piece.split("@"), [*own, ""], strict=True):
            found += [text, part if isinstance(part, str | Math) else str(part)]
    return [part for part in found if part]


def say(template: str, *parts: str | Math | int) -> Paragraph:
    return Paragraph(line(template, *parts))


def header(*templates: str) -> list[Line]:
    return [line(template) for template in templates]
