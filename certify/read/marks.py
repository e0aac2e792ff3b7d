"""Decimal commas and thousands separators, settled for a whole table at once."""

import re
from dataclasses import replace

from certify.exact.errors import InputError
from certify.read.cells import MARKED
from certify.read.table import Table, quote


def _style(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}'’\u00a0\u202f\u2009]\d{{3}})+"
    return re.compile(rf"[+-]?(?:{grouped}|\d*)(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?")


_STYLES = {"point": _style(".", ","), "comma": _style(",", ".")}
_REWRITE = {
    "point": str.maketrans("", "", ",'’\u00a0\u202f\u2009"),
    "comma": str.maketrans(",", ".", ".'’\u00a0\u202f\u2009"),
}
_UNUSUAL = re.compile(r"[,'’\u00a0\u202f\u2009]")


def with_decimal_points(table: Table, decimal: str | None) -> Table:
    """The table with points for decimal marks, and no grouping of digits."""
    texts = {cell for row in table.cells for cell in row if isinstance(cell, str)}
    if decimal != "comma" and table.delimiter != ";" and not _UNUSUAL.search("".join(texts)):
        return table
    marked = {text for text in texts if MARKED.fullmatch(text) and not text.lstrip("+-").isdigit()}
    misfits = {mark: {text for text in marked if not style.fullmatch(text)} for mark, style in _STYLES.items()}
    decimal = decimal or _decimal_mark(table, marked, misfits)
    if misfits[decimal]:
        raise InputError(
            f"{_first(table, misfits[decimal])} is not a number with a decimal {decimal}, as the others are taken "
            "to be. Use one decimal mark throughout, or name it with --decimal."
        )
    rewritten = {text: new for text in marked if (new := text.translate(_REWRITE[decimal])) != text}
    if not rewritten:
        return table
    cells = [[rewritten.get(cell, cell) if isinstance(cell, str) else cell for cell in row] for row in table.cells]
    return replace(table, cells=cells).noting(
        "commas read as decimal marks" if decimal == "comma" else "thousands separators dropped"
    )


def _decimal_mark(table: Table, marked: set[str], misfits: dict[str, set[str]]) -> str:
    if misfits["point"] or misfits["comma"]:
        return "comma" if len(misfits["comma"]) < len(misfits["point"]) else "point"
    # Every number reads both ways, as 1,234 and 1.234 do. Semicolons go with decimal commas, all else with points.
    usual, unusual = ("comma", ".") if table.delimiter == ";" else ("point", ",")
    if doubtful := {text for text in marked if unusual in text}:
        raise InputError(
            f"{_first(table, doubtful)} could have a decimal mark or a thousands separator. "
            "Pass --decimal point or --decimal comma."
        )
    return usual


def _first(table: Table, texts: set[str]) -> str:
    return next(
        f"{table.place(i, j)}: {quote(cell)}"
        for i, row in enumerate(table.cells)
        for j, cell in enumerate(row)
        if cell in texts
    )
