"""Complex cells. Each becomes two real cells side by side, which are then read as any others are."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from certify.exact.errors import InputError
from certify.exact.grammar import IMAGINARY_UNITS
from certify.read.cells import CARTESIAN, ERROR_OR_SUM, PLAIN, REORDERED, STATED, UNIT, is_complex, is_word, is_zero
from certify.read.entries import formula_error
from certify.read.layout import Layout
from certify.read.table import Cell, ComplexFloat, Table, quote
from certify.rounding.tolerance import Stated

_SUFFIX = re.compile(rf"(?<=[\d.]) *(?={UNIT})")
_DECIMAL = r"[\d.]+(?:[eE][-+]?\d+)?"
_DIVISOR = re.compile(rf"(?:/|\^|\*\*)[-+ ]*{_DECIMAL} *{UNIT}")
_BASE = re.compile(rf"[\d.]{UNIT} *(?:\^|\*\*)")  # Python and MATLAB raise all of 2j to the power, and Julia only im
_LOOSE = re.compile(rf"[-+](?:{_DECIMAL}\*?)?{UNIT}")  # it may have lost its real part to a blank
_BARE = re.compile(UNIT)


@cache
def _pair(text: str) -> tuple[str, str]:
    """Decimals keep their digits, which tell how they were rounded."""
    if stated := STATED.fullmatch(text):
        real, imaginary = _pair(stated[1])
        return f"{real}±{stated[2]}", f"{imaginary}±{stated[2]}"
    if not is_complex(text):
        return text, "0"
    for form in (CARTESIAN, *REORDERED):
        if plain := form.fullmatch(text[1:-1].strip() if text[0] + text[-1] == "()" else text):
            sign = "-" if (plain["sign"] or "").count("-") % 2 else ""
            return (plain["real"] or "0").replace(" ", ""), sign + (plain["imaginary"] or "1")
    if re.search(ERROR_OR_SUM, text):
        raise InputError("its +- may mark an error or a difference. Write 1.8*I±0.4 or 2*I*(0.9-0.2), for example")
    if _DIVISOR.search(text):
        raise InputError("it can be read in two ways. Write I/2 or 1/(2*I), for example")
    if _BASE.search(text):
        raise InputError("it can be read in two ways. Write 2*I^3 or (2*I)^3, for example")
    from certify.read.polar import parts

    real, imaginary = parts(formula := _SUFFIX.sub("*", text))
    if error := formula_error(formula):
        return Stated.of(real, error), Stated.of(imaginary, error)
    return real, imaginary


def _parts(table: Table, i: int, j: int) -> tuple[Cell, Cell]:
    cell = table.cells[i][j]
    if isinstance(cell, ComplexFloat):
        return cell.parts
    if not isinstance(cell, str):
        return cell, type(cell)(0)
    try:
        return _pair(cell)
    except InputError as error:
        raise InputError(f"{table.place(i, j)}: cannot read {quote(cell)}: {error}.") from None


def _vanishes(cell: Cell) -> bool:
    return is_zero(cell) if isinstance(cell, str) else cell == 0


def in_parts(table: Table) -> tuple[Table, bool]:
    """The table with real cells, and whether it now has two columns, real and imaginary, for each of the user's."""
    texts = {cell for row in table.cells for cell in row if isinstance(cell, str)}
    if not re.search(r"[ijIJE]|\(-1\)", "".join(texts)) or not any(map(is_complex, texts)):
        return table, False
    if len(units := sorted(filter(_BARE.fullmatch, texts))) > 1:
        raise InputError(
            f"{table.name} holds both {units[0]} and {units[1]}, which may be names. If each is the imaginary unit, "
            "write it in one way. Otherwise leave them out with --columns or --keep-rows."
        )
    pairs = [[_parts(table, i, j) for j in range(len(row))] for i, row in enumerate(table.cells)]
    _pair.cache_clear()
    if all(_vanishes(imaginary) for row in pairs for _, imaginary in row):
        cells = [[real for real, _ in row] for row in pairs]
        return replace(table, cells=cells).noting("imaginary parts are all zero"), False
    cells = [[part for pair in row for part in pair] for row in pairs]
    return replace(table, cells=cells, columns=[name for name in table.columns for _ in range(2)]), True


def _only_units(cells: Sequence[Cell]) -> bool:
    return len(cells) > 1 and bool(_BARE.fullmatch(str(cells[0]))) and len(set(cells)) == 1


def with_units_as_numbers(table: Table, layout: Layout) -> Table:
    """The imaginary unit by itself looks like a name. A whole row of it is data, unless it may be the header."""
    _about_blanks(table, layout)
    if not table.free_form:
        return table
    column = (
        [row[0] for row in table.cells if not all(map(is_word, row))] if table.cells[-1][0] in IMAGINARY_UNITS else []
    )
    for cells, option, given in (table.cells[0], "header", layout.header), (column, "index", layout.index):
        if given is None and _only_units(cells):
            raise InputError(
                f"{table.name}: the first {'row' if option == 'header' else 'column'} holds only {cells[0]}, which may "
                f"be the imaginary unit or a name. Pass --{option} to drop it, or --no-{option} to keep it."
            )
    first = 1 if layout.header else 0
    body: list[list[Cell]] = [["1*I"] * len(row) if _only_units(row) else row for row in table.cells[first:]]
    return replace(table, cells=[*table.cells[:first], *body])


def _about_blanks(table: Table, layout: Layout) -> None:
    """Ask where a blank could lie inside each of the complex numbers."""
    if table.delimiter == " " and not layout.delimiter and _LOOSE.fullmatch(str(table.cells[-1][-1])):
        rows = [list(map(str, row)) for row in table.cells[-30:] if not all(map(is_word, row))]
        real = all(len(row) % 2 == 0 and all(map(PLAIN.fullmatch, row[::2])) for row in rows)
        if real and all(_LOOSE.fullmatch(cell) for row in rows for cell in row[1::2]):
            raise InputError(
                f"{table.place(len(table.cells) - 1)}: {quote(' '.join(rows[-1][-2:]))} may be one complex number or "
                "two entries. Remove the blank if it is one, or pass --delimiter blank if they are two."
            )
