"""Cells become the texts of exact entries, with the precision of the data."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

import numpy as np

from certify.exact.errors import InputError
from certify.read import precision
from certify.read.cells import PLAIN, STATED, complaint, is_entry, is_number, is_word, symbol_in
from certify.read.floats import Float, binary_value, short_decimals
from certify.read.limits import in_time
from certify.read.symbols import HasSymbol, has_symbol
from certify.read.table import Cell, Table, quote
from certify.rounding.tolerance import Rounding, Stated

AT_BINARY_VALUES = "floats taken at their exact binary values"
# How np.savetxt and MATLAB's save -ascii -double print a double in full.
_FULL_DOUBLE = re.compile(r"-?\d\.(\d{16}|\d{18})e[+-]\d{2,3}")
_MAY_BE_ROUNDED = re.compile(r"\.\d{3}|[\d.][eE]-")


@dataclass(frozen=True)
class EntryTexts:
    """An entry that came with an error is `Stated`, and has no say in `rounding`."""

    texts: Sequence[list[str]]
    rounding: Rounding
    notes: tuple[str, ...]
    names: Sequence[str] | None = None  # of a signal's coordinates


def large_entries(table: Table) -> EntryTexts:
    """The same as `exact_entries`, but a table of floats is left as an array."""
    from certify.read.arrays import binary_entries

    if (found := binary_entries(table)) is None:
        return exact_entries(table)
    return EntryTexts(found[0], found[1] or Rounding(), (AT_BINARY_VALUES,) if found[1] else ())


def exact_entries(table: Table) -> EntryTexts:
    """Read every cell as a number."""
    texts = {cell for row in in_time(table.cells, 16) for cell in row if isinstance(cell, str)}
    floats = [cell for row in table.cells for cell in row if not isinstance(cell, str)]
    formulas = [text for text in in_time(texts) if not PLAIN.fullmatch(text)]
    if bad := {text for text in in_time(formulas) if not is_entry(text)}:
        raise _refusal(table, bad.__contains__)
    if not np.isfinite(np.array(floats)).all():
        raise _refusal(table, lambda cell: not isinstance(cell, str) and not np.isfinite(cell))

    if not floats and (typed := _typed_before_printing(texts)):
        note = "doubles printed in full, read as the short decimals that they stand for"
        cells = [[typed[str(cell)] for cell in row] for row in table.cells]
        notes = (note,) if any(Decimal(text) != Decimal(short) for text, short in typed.items()) else ()
        return EntryTexts(cells, precision.of_texts(set(typed.values())), notes)

    matches = filter(None, (STATED.fullmatch(text) for text in texts if "±" in text))
    stated = {match[0]: Stated.of(match[1], Decimal(match[2]), own=Decimal(match[2])) for match in matches}
    if stated and has_symbol():
        raise InputError(f"{table.name} gives errors for its entries, but a family takes no tolerance. Leave them out.")
    if not has_symbol():
        stated |= _rounded_formulas(table, formulas)
    texts -= stated.keys()
    short = short_decimals(floats) if floats else {}
    write: Callable[[Float], str] = binary_value if short is None else short.__getitem__
    rows = in_time(table.cells, 16)
    cells = [[stated.get(cell, cell) if isinstance(cell, str) else write(cell) for cell in row] for row in rows]
    if short is not None:
        return EntryTexts(cells, precision.of_texts(texts | set(short.values()), floats), ())
    return EntryTexts(cells, precision.of_floats(floats, texts), (AT_BINARY_VALUES,))


def _rounded_formulas(table: Table, formulas: list[str]) -> dict[str, Stated]:
    """Those that hold a rounded decimal and state no error, with the error that it gives them."""
    found = {}
    for text in in_time(formulas):
        try:
            if "±" not in text and (error := formula_error(text)):
                found[text] = Stated.of(text, error)
        except InputError as fault:
            i = next(i for i, row in enumerate(table.cells) if text in row)
            place = table.place(i, table.cells[i].index(text))
            raise InputError(f"{place}: cannot read {quote(text)}: {fault}.") from None
    return found


def formula_error(text: str) -> Decimal:
    """The error that an entry has from the rounded decimals inside it. A decimal by itself is judged with its file."""
    if PLAIN.fullmatch(text) or not _MAY_BE_ROUNDED.search(text):
        return Decimal(0)
    from certify.read.formulas import error_of

    return error_of(text)


def _typed_before_printing(texts: set[str]) -> dict[str, str] | None:
    """The short decimals behind a file of fully printed doubles: 0.2 for 2.000000000000000111e-01."""
    if len(texts) > 100 and not _typed_before_printing(set(islice(texts, 100))):
        return None
    if not all(map(_FULL_DOUBLE.fullmatch, texts)):
        return None
    values = {text: float(text) for text in in_time(texts)}
    if not all(map(math.isfinite, values.values())) or not (short := short_decimals(values.values())):
        return None
    if any(f"{value:.{text.index('e') - text.index('.') - 1}e}" != text for text, value in values.items()):
        return None
    return {text: short[value] for text, value in values.items()}


def _refusal(table: Table, is_bad: Callable[[Cell], bool]) -> InputError:
    i, j, cell = next((i, j, c) for i, row in enumerate(table.cells) for j, c in enumerate(row) if is_bad(c))
    message = f"{table.place(i, j)}: {complaint(str(cell))}"
    if len(table.cells) > 1 and all(is_word(row[j]) for row in table.cells):
        message += ", or leave that column out with --columns"
    elif i == 0 and table.header is None and table.free_form and len(table.cells) > 1 and is_word(cell):
        message += "; if that line holds names or a title, pass --header or --skip"
    elif j == 0 and not cell and table.free_form:
        message += ", or pass --index if that column holds names"
    elif j == 0 and len(table.cells) > 1 and (is_word(cell) or not any(map(is_number, table.cells[i]))):
        message += ", or leave that row out with --keep-rows"
    if (symbol := symbol_in(str(cell))) is None:
        return InputError(message + ".")
    error = HasSymbol(
        f"{message}. If {symbol} is a parameter, use `certify family`, which finds where each verdict holds."
    )
    error.place, error.symbol = table.place(i, j), symbol
    return error
