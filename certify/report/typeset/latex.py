"""A page as LaTeX. It is plain ASCII, needs amsmath alone, and keeps within one column of two."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from certify.notation.formula import Math
from certify.notation.tex import related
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
    Simple,
    Tabular,
    flattened,
)

TEXT_WIDTH = 42  # digits
MOST_ROWS = 24  # of a table, which cannot be broken across pages
_SYMBOLS = {
    **{c: f"\\{c}" for c in "#%&_"},
    **{c: f"{{{c}}}" for c in "[]*"},  # after \\ or \item they would be read as options
    **{c: rf"\texttt{{\char{ord(c)}}}" for c in '"`^~\\${}'},
    **{c: f"${c}$" for c in "<>|"},
    **{
        c: f"{{\\{name}}}"
        for c, name in zip("ßæÆœŒøØłŁı", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"], strict=True)
    },
}
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvc", strict=True))


def _character(c: str) -> str:
    if c.isascii() or c in _SYMBOLS:
        return _SYMBOLS.get(c, c)
    letter, *marks = list(unicodedata.normalize("NFD", c))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    greek = re.fullmatch("GREEK SMALL LETTER (?!OMICRON)([A-Z]+)", unicodedata.name(c, ""))
    if greek and "α" <= c <= "ω":
        return f"$\\{greek[1].lower().replace('lamda', 'lambda')}$"
    return f"{{[U+{ord(c):04X}]}}"  # pdflatex has no glyph for it


def escaped(text: str) -> str:
    r"""A text that TeX takes literally, and may break within a very long word.

    >>> print(escaped("5% of café_1 --rank"))
    5\% of caf\'{e}\_1 -\kern0pt-rank
    """

    def word(found: re.Match[str]) -> str:
        return r"\allowbreak{}".join("".join(map(_character, piece)) for piece in re.findall(".{1,16}", found[0]))

    return re.sub("-(?=-)", r"-\\kern0pt", re.sub(r"\S+", word, unicodedata.normalize("NFC", printable(text))))


def _part(part: str | Math | Code) -> str:
    if isinstance(part, Code):
        return rf"\texttt{{{escaped(part.text)}}}"
    return f"${part.tex.strip()}$" if isinstance(part, Math) else escaped(part)


def _text(line: Line) -> str:
    return "".join(map(_part, line))


def _width(line: Line) -> int:
    return sum(part.width if isinstance(part, Math) else len(_part(part)) for part in line)


def _items(lines: Iterable[Line]) -> Iterator[str]:
    yield r"\begin{itemize}\raggedright"
    yield from (rf"\item {_text(line)}" for line in lines)
    yield r"\end{itemize}"


def _titled(title: Line, cell: Line) -> Line:
    if not title:
        return cell
    if len(title) == len(cell) == 1 and isinstance(title[0], Math) and isinstance(cell[0], Math):
        return [related(title[0], cell[0])]
    return [*title, ": ", *cell]


def _sentence(header: Sequence[Line], row: Sequence[Line]) -> Line:
    """A row as running text, with each cell after its column's title."""
    cells = [_titled(title, cell) for cell, title in zip_longest(row, header) if cell]
    ends = [": " if len(cells) > 1 and not (header and header[0]) else "; ", *["; "] * len(cells)][: len(cells) - 1]
    ended = zip(cells, [*ends, "."], strict=False)
    return [part for cell, end in ended for part in (*cell, " " if str(cell[-1]).endswith((".", ":")) else end)]


def _table(block: Tabular) -> Iterator[str]:
    """A table that would not fit becomes a list."""
    rows = [block.header, *block.rows] if block.header else block.rows
    width = sum(2 + max(map(_width, column)) for column in zip(*rows, strict=True))
    if len(rows) > MOST_ROWS or width > TEXT_WIDTH + 4:
        yield from _items(_sentence(() if isinstance(block, Ladder) else block.header, row) for row in block.rows)
        return
    yield r"\begin{center}\upshape\renewcommand{\arraystretch}{1.4}"
    yield rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}"
    yield from (" & ".join(map(_text, row)) + (r" \\ \hline" if row is block.header else r" \\") for row in rows)
    yield from (r"\end{tabular}", r"\end{center}")


def _bands(rows: Sequence[Sequence[Math]], most: int) -> Iterator[range]:
    """Consecutive columns, as many at a time as fit."""
    first, used = 0, 0
    for j, column in enumerate(zip(*rows, strict=True)):
        width = 2 + max(entry.width for entry in column)
        if used and used + width > most:
            yield range(first, j)
            first, used = j, 0
        used += width
    yield range(first, len(rows[0]))


def _matrix(block: Matrix) -> Iterator[str]:
    """A wide one is cut into bands, each named on a line of its own. `array` has no limit of ten columns."""
    bands = list(_bands(block.rows, TEXT_WIDTH - 5))
    tall = any(r"\frac" in entry.tex for row in block.rows for entry in row)
    if len(bands) > 1:
        yield f"${block.name.tex}$, which is shown in {len(bands)} parts."
    for band in bands:
        first, last = band[0] + block.first, band[-1] + block.first
        if len(bands) > 1:
            which = f"Columns {first}--{last}" if last > first else f"Column {first}"
            yield rf"\par\noindent {which} of ${block.name.tex}$:"
        name = f"{block.name.tex} = " if len(bands) == 1 else ""
        yield rf"\[ {name}\left(\begin{{array}}{{{'r' * len(band)}}}"
        yield (r" \\" + "[3pt]" * tall + "\n").join("  " + " & ".join(row[j].tex for j in band) for row in block.rows)
        yield r"\end{array}\right) \]"


def _lines(block: Simple) -> Iterator[str]:
    if isinstance(block, Heading):
        yield rf"\{'section' if block.major else 'subsection'}*{{{escaped(block.text)}}}"
    elif isinstance(block, Paragraph):
        yield from textwrap.wrap(_text(block.line), 110, break_long_words=False, break_on_hyphens=False)
    elif isinstance(block, Items):
        yield from _items(block.lines)
    elif isinstance(block, Tabular):
        yield from _table(block)
    elif isinstance(block, Matrix):
        yield from _matrix(block)
    else:
        yield r"\begin{flushleft}\upshape\ttfamily\footnotesize"
        yield from (escaped(text) + r"\par" for text in block.lines)
        yield r"\end{flushleft}"


def write(blocks: Iterable[Block], between: str = "\n") -> str:
    """A matrix belongs to the paragraph before it."""
    texts = (("\n" if isinstance(b, Matrix) else between) + "\n".join(_lines(b)).strip() for b in flattened(blocks))
    return "".join(texts).lstrip()


def proposition(paragraphs: Iterable[Iterable[Block]], remarks: Sequence[Block]) -> str:
    """The manuscript's own `proposition` environment is used, if it has one."""
    lines = [
        r"\ifdefined\proposition\else\newtheorem{proposition}{Proposition}\fi",
        r"\begin{proposition}\sloppy",
        "\n\n".join(filter(None, map(write, paragraphs))),
        r"\end{proposition}",
    ]
    return "\n".join(lines + ([r"\begin{sloppypar}\noindent", write(remarks), r"\end{sloppypar}"] if remarks else []))


def worked(blocks: Iterable[Block]) -> str:
    return "\n".join([r"\begin{sloppypar}", write(blocks, "\n\n"), r"\end{sloppypar}"])


def finished(body: str, standalone: bool) -> str:
    """A whole document, or a part to paste into one."""
    if standalone:
        return "\n".join(
            [r"\documentclass{article}", r"\usepackage{amsmath}", r"\begin{document}", body, r"\end{document}"]
        )
    return f"% Paste this into a document that loads amsmath. The option standalone gives a whole document.\n{body}"
