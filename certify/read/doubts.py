"""Tables that make a dictionary as they stand, but probably not the one that was meant.

Each gets a question, and each question names options that settle it both ways. Nothing here changes a reading.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from certify.exact.errors import InputError
from certify.read.cells import PLAIN, is_word
from certify.read.entries import EntryTexts
from certify.read.factors import approximate
from certify.read.layout import Layout
from certify.read.table import Table, quote

Texts = Sequence[Sequence[str]]

_SHORTEST_FLAT_LIST = 4  # Two atoms in the plane.
_UNIT = 0.01  # How far from 1 the length of a unit vector can be when it is written to two places.


def about_text(table: Table, layout: Layout) -> None:
    """Ask about a line that states the size, and about rows of digits, before either is taken for numbers."""
    if not table.free_form:
        return
    first = next((i for i, row in enumerate(table.cells) if not is_word(row[0])), 0)
    if layout.header is None and not layout.shape and layout.keep_rows is None:
        _about_size(table.with_rows(range(first, len(table.cells))))
    if table.delimiter and not (layout.delimiter or layout.shape or layout.decimal):
        _about_digits(table.with_rows(range(first, len(table.cells))))


def _about_size(table: Table) -> None:
    """Most programs state rows and then columns. Qhull states the dimension and then the number of points."""
    for count in (1, 2):
        top, body = table.cells[:count], table.cells[count:]
        if len(body) < 2 or len({len(row) for row in body}) > 1 or (count == 2 and len(top[1]) > 1):
            continue
        stated = [str(cell) for cell in (top[0] if count == 1 else [top[0][0], top[1][0]]) if cell != ""]
        height, width = str(len(body)), str(len(body[0]))
        could_be_data = all(len(row) == len(body[0]) for row in top) and len(stated) >= len(top[0])
        if could_be_data and (width == "1" or (table.delimiter != " " and len(body) < 3)):
            continue
        place, skip = table.place(0), f"--skip {table.rows[count - 1].split()[-1]}"
        keep = " If it is data, pass --no-header." if could_be_data else ""
        if stated in ([height, width], [width, height], [height]):
            raise InputError(
                f"{place} seems to state the size of the {height} rows of {width} below it. To drop it, pass "
                f"{skip} --rows if those rows are the atoms, or {skip} --no-rows if the columns are.{keep}"
            )
        if stated[2:] == [height] and width == "3" and _are_positions(body, stated[0], stated[1]):
            raise InputError(
                f"{place} seems to state the size of a sparse matrix that is listed by positions. If so, put the line "
                f"`%%MatrixMarket matrix coordinate real general` above it.{keep}"
            )


def _are_positions(rows: Sequence[Sequence[object]], height: str, width: str) -> bool:
    pairs = {(str(row[0]), str(row[1])) for row in rows}
    if len(pairs) < len(rows) or not all(
        re.fullmatch(r"[1-9]\d{0,8}", x) for p in (*pairs, (height, width)) for x in p
    ):
        return False
    return all(int(i) <= int(height) and int(j) <= int(width) for i, j in pairs)


def _about_digits(table: Table) -> None:
    if len(table.cells) < 2 or not all(re.fullmatch(r"[-+\d]{2,}", str(cell)) for row in table.cells for cell in row):
        return
    cells = [str(cell) for row in table.cells for cell in row]
    aligned = len({tuple(len(str(cell)) for cell in row) for row in table.cells}) == 1
    bits = not "".join(cells).strip("01+-")
    padded = any(re.match(r"0\d|\w*[-+]{2}|.*[-+]$", cell) for cell in cells)
    if aligned and (bits or padded if table.width == 1 else bits and padded and table.delimiter == " "):
        kept = "--delimiter blank" if table.width > 1 else f"--shape {len(cells)}x1 (or another shape)"
        raise InputError(
            f"{table.place(0)}: {quote(cells[0])} may be several entries with nothing between them. "
            f"Pass --delimiter none if each character is an entry, or {kept} if it is one number."
        )


def about_flat_list(table: Table, texts: Texts, layout: Layout) -> None:
    """Ask about one long row or column, unless the user cut it out of a table."""
    flat = [text for row in texts for text in row] if 1 in (len(texts), table.width) else []
    if len(flat) < _SHORTEST_FLAT_LIST or (layout.keep_rows if len(texts) == 1 else layout.columns) is not None:
        return
    count, shape = len(flat), _shape_of_equal_atoms(flat)
    hint = f" (with --shape {shape} they are all equally long)" if shape else ""
    raise InputError(
        f"{table.name} is one {'row' if len(texts) == 1 else 'column'} of {count:,} numbers. If it lists N atoms of "
        f"R^D, atom after atom, pass --shape DxN{hint}. Pass --shape {count}x1 for a single atom, or --shape 1x{count} "
        "for atoms in R^1."
    )


def _shape_of_equal_atoms(flat: list[str]) -> str | None:
    """The shape of least dimension that cuts decimals into atoms of one length. The second half may be imaginary."""
    if not all(map(PLAIN.fullmatch, flat)):
        return None
    values, half = list(map(float, flat)), len(flat) // 2
    sizes = [] if len(flat) % 2 else list(map(math.hypot, values[:half], values[half:]))
    shapes = [shape for shape in (_equal_atoms(values), _equal_atoms(sizes)) if shape]
    return "{}x{}".format(*min(shapes, key=lambda shape: shape[0])) if shapes else None


def _equal_atoms(values: list[float]) -> tuple[int, int] | None:
    for dimension in (d for d in range(1, len(values) // 2 + 1) if len(values) % d == 0):
        first = math.hypot(*values[:dimension])
        lengths = (math.hypot(*values[k : k + dimension]) for k in range(0, len(values), dimension))
        if all(math.isclose(length, first, rel_tol=1e-3) for length in lengths):
            return (dimension, len(values) // dimension) if dimension > 1 else None
    return None


def about_second_half(table: Table, texts: list[str], dimension: int, count: int) -> None:
    """Ask about a list of twice the stated length that holds real unit vectors."""
    if _has_unit_rows([texts[start : start + dimension] for start in range(0, len(texts), dimension)]):
        raise InputError(
            f"{table.name} lists {2 * count} real vectors of length 1, so its second half may not be imaginary parts. "
            f"Pass --shape {dimension}x{2 * count} to read them all. If the atoms are complex, write entries like 1+2i."
        )


def moduli(entries: EntryTexts) -> EntryTexts:
    """The rough size of each complex entry, which is all that the doubts about lengths need."""
    value = cache(approximate)
    texts = [[repr(x) for x in map(math.hypot, map(value, row[::2]), map(value, row[1::2]))] for row in entries.texts]
    return replace(entries, texts=texts)


def about_orientation(table: Table, entries: EntryTexts, layout: Layout) -> None:
    """Ask about a tall table of unit rows, and about one whose rows are unit vectors and a weight or a label."""
    texts, width = entries.texts, table.width
    if layout.rows is False or not len(texts) > width > 1:
        return
    if _has_unit_rows(texts):
        if layout.rows is None:
            raise InputError(
                f"{table.name} has {len(texts):,} rows of {width}, and each row has length 1. Pass --rows for "
                f"{len(texts):,} atoms in R^{width}, or --no-rows for {width} atoms in R^{len(texts)}."
            )
        return
    # Exact points lifted by a coordinate, as in (cos t, sin t, 1), are a common example, and --rows settles those.
    asked = layout.columns is None and width > 2 and (layout.rows is None or entries.rounding.kind)
    if asked and _has_unit_rows(row[:-1] for row in texts):
        first, last = int(table.index), int(table.index) + width - 1
        raise InputError(
            f"{table.name}: each row has length 1 without its last entry, which may be a weight or a label. Pass "
            f"--rows --columns {first}-{last - 1} to leave it out, --rows --columns {first}-{last} to keep it, "
            "or --no-rows if the atoms are the columns."
        )


def notes_on_array(texts: Texts, layout: Layout) -> tuple[str, ...]:
    """A program's array has the shape that the program gave it, so it gets a note where a file gets a question."""
    if layout.rows is None and len(texts) > 1 == len(texts[0]):
        return ("one column, read as a single atom (--shape cuts a flat list into atoms)",)
    if layout.rows is None and len(texts) > len(texts[0]) and _has_unit_rows(texts):
        return ("columns read as atoms, though each row has length 1 (--rows takes the rows)",)
    return ()


def _has_unit_rows(texts: Iterable[Sequence[str]]) -> bool:
    """Rows of the identity do not count, unless both signs are listed: small examples are full of them."""
    rows = []
    for row in texts:
        rows.append(values := tuple(map(approximate, row)))
        if not abs(math.hypot(*values) - 1) <= _UNIT:
            return False
    distinct = set(rows)
    return any(sum(map(bool, row)) > 1 for row in distinct) or all(tuple(-x for x in row) in distinct for row in rows)
