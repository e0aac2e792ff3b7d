"""A page of mathematics, held once and written out as plain text, LaTeX or Markdown.

A `str` is always text and is escaped by every writer, so a user's name or label can never become markup.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias


class Math(NamedTuple):
    """A formula in TeX, and the same in ASCII."""

    tex: str
    plain: str

    @property
    def width(self) -> int:
        """Roughly, in digits, once it is typeset."""
        return len(re.sub(r"qrt|[*() ]", "", self.plain)) + len(re.findall("[-+=<>~]|(?<=[-+=<>]) ", self.plain))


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

_SPELLED = {
    r"\\Vert (.*?)\\Vert": r"||\1||",
    r"\\lvert (.*?)\\rvert": r"|\1|",
    r"\\mathcal\{R\}": "span",
    r"\\(?:mathcal|mathbf|operatorname)\{(\w+)\}": r"\1",
    r"\^\\top ?": "^T ",
    r"\\pm ?": "+-",
    r"\\le\b": "<=",
    r"\\ge\b": ">=",
    r"\\ne\b": "!=",
    r"\\cdot": ".",
    r"\\times": "x",
    r"\\dots": "...",
    r"\\infty": "inf",
    r"\\ell_": "l",
    r"\\,": " ",
    r"(?<!\\)[{}]": "",
    r"\\": "",
}


def _spelled(tex: str) -> str:
    for pattern, replacement in _SPELLED.items():
        tex = re.sub(pattern, replacement, tex)
    return tex


def math(template: str, *parts: Math | int) -> Math:
    r"""A formula from TeX of our own, with a part in place of each @.

    >>> math(r"\Vert \Psi^\top \omega_{@}\Vert_\infty \le 1", 12).plain
    '||Psi^T omega_12||_inf <= 1'
    """
    tex, plain = template.split("@"), _spelled(template).split("@")
    whole = Math(tex[0], plain[0])
    for part, more_tex, more_plain in zip(parts, tex[1:], plain[1:], strict=True):
        part = part if isinstance(part, Math) else Math(f"{part:d}", f"{part:d}")
        whole = Math(whole.tex + part.tex + more_tex, whole.plain + part.plain + more_plain)
    return whole


def joined(parts: Iterable[Math], between: str = ", ") -> Math:
    listed = list(parts)
    return math(between.join("@" * len(listed)), *listed)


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
