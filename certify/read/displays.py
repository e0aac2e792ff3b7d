"""What a console adds when it displays a matrix: its size, a common factor, and blocks of columns one below another."""

import re
from collections.abc import Sequence

from certify.exact.errors import InputError
from certify.notation.words import plural
from certify.read.brackets import is_product
from certify.read.cells import is_word, tidy
from certify.read.table import Line

Row = tuple[int, list[str]]  # The cells of a line, after its number.

_SIZE = re.compile(
    r"\s*(?:\w+ = )?(\d{1,9})(?:×(\d{1,9})(?: (?:single|logical|u?int\d+) (?:matrix|array))?|"
    r"(?:×(\d{1,9})|-element) \S+[{(].*:)\s*"
)
_COLUMNS = re.compile(r"[Cc]olumns? (\d{1,9})(?: (?:through|to|and) (\d{1,9}))?:?")


def without_size(lines: Sequence[Line]) -> tuple[Sequence[Line], tuple[int, int] | None]:
    """The lines below a heading such as Julia's `2×4 Matrix{Int64}:`, and the size that it states."""
    if not lines or not (size := _SIZE.fullmatch(lines[0][1])):
        return lines, None
    width = size[2] or size[3]
    return lines[1:], (int(size[1]), int(width)) if width else None


def without_factor(lines: Sequence[Line]) -> tuple[Sequence[Line], str | None]:
    """The lines without one near the top such as MATLAB's `1.0e+03 *`, and that factor."""
    for k, (_, line) in enumerate(lines[:4]):
        if (text := tidy(line)).endswith("*") and is_product(factor := text[:-1].strip()):
            return [*lines[:k], *lines[k + 1 :]], factor
        if not is_word(text):
            break
    return lines, None


def sized(name: str, rows: list[Row], height: int, width: int) -> list[Row]:
    """The rows of a matrix whose size is stated. One flat list is cut row after row."""
    if len(rows) == 1 and len(rows[0][1]) == height * width:
        return [(rows[0][0], rows[0][1][start : start + width]) for start in range(0, height * width, width)]
    if len(rows) != height or all(len(cells) != width for _, cells in rows):
        found = plural(sum(len(cells) for _, cells in rows), "entry")
        raise InputError(
            f"{name} announces {height} rows of {width}, but has {found} in {plural(len(rows), 'row')}. "
            "It may be cut short: copy the whole matrix."
        )
    return rows


def unwrapped(name: str, rows: list[Row]) -> list[Row]:
    """The rows of a wide matrix that was printed in blocks of columns; any other rows as they are."""
    headings = {
        k: match
        for k, (_, cells) in enumerate(rows)
        if len(cells) < 5 and (match := _COLUMNS.fullmatch(" ".join(cells)))
    }
    if not headings:
        return _unwrapped_by_names(name, rows)
    starts, blocks, width = list(headings), [], 0
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        first, last = int(headings[start][1]), int(headings[start][2] or headings[start][1])
        blocks.append(block := rows[start + 1 : end])
        fits = len(block) == len(blocks[0]) and {len(cells) for _, cells in block} == {last - first + 1}
        if first != width + 1 or not fits:
            raise _broken(name, rows[start])
        width = last
    if any(not is_word(cells[0]) for _, cells in rows[: starts[0]]):
        raise _broken(name, rows[starts[0]])
    return _side_by_side(blocks)


def _unwrapped_by_names(name: str, rows: list[Row]) -> list[Row]:
    """R and pandas give each block a header that is one cell short, and repeat the names of the rows."""
    if len(rows) < 4 or len(rows[0][1]) != len(rows[1][1]) - 1:
        return rows
    starts = [k for k in range(len(rows) - 1) if rows[k + 1][1][0] == rows[1][1][0]]
    if len(starts) < 2 or any(len(rows[k][1]) != len(rows[k + 1][1]) - 1 for k in starts):
        return rows
    blocks = [rows[start:end] for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)]
    names = [cells[0] for _, cells in blocks[0][1:]]
    for header, *body in blocks:
        if [cells[0] for _, cells in body] != names or any(len(cells) != len(header[1]) + 1 for _, cells in body):
            raise _broken(name, header)
    rest = ([header, *((number, cells[1:]) for number, cells in body)] for header, *body in blocks[1:])
    return _side_by_side([blocks[0], *rest])


def _side_by_side(blocks: list[list[Row]]) -> list[Row]:
    return [(parts[0][0], [cell for _, cells in parts for cell in cells]) for parts in zip(*blocks, strict=True)]


def _broken(name: str, heading: Row) -> InputError:
    return InputError(
        f"{name}, line {heading[0]}: this block of columns does not fit the others. Copy one whole display."
    )
