"""Excel workbooks."""

import datetime
import io
import re
import zipfile
from typing import Any

from certify.exact.clock import tick
from certify.exact.errors import InputError
from certify.read.cells import is_number
from certify.read.layout import Layout
from certify.read.limits import check_shape
from certify.read.objects import to_cell
from certify.read.table import Cell, Table, quote
from certify.read.variables import library


def workbook_table(name: str, data: bytes, archive: zipfile.ZipFile, layout: Layout) -> Table:
    """The sheet that `layout.variable` names, or else the only one with a table of numbers."""
    load_workbook = library("openpyxl").load_workbook
    # A formula's text and its saved value cannot be had from one reading.
    values, formulas = (load_workbook(io.BytesIO(data), read_only=True, data_only=flag) for flag in (True, False))
    titles = [sheet.title for sheet in values.worksheets]
    if layout.variable is not None:
        if layout.variable not in titles:
            listed = ", ".join(map(quote, titles))
            raise InputError(f"{name} has no sheet called {quote(layout.variable)}. Its sheets are {listed}.")
        titles = [layout.variable]
    pending = _awaits_calculation(archive)
    tables = {title: _sheet(name, values[title], formulas[title], layout, pending) for title in titles}
    filled = [title for title in titles if tables[title].cells]
    numeric = [title for title in filled if sum(is_number(c) for row in tables[title].cells[-50:] for c in row) > 1]
    chosen = numeric or filled
    if not chosen:
        raise InputError(f"{name} holds no numbers; expected a matrix with one atom in each column.")
    if len(chosen) > 1:
        raise InputError(f"{name} has several sheets: {', '.join(map(quote, chosen))}. Choose one with --variable.")
    return tables[chosen[0]].noting(*[f"read the sheet {quote(chosen[0])}"] * (len(values.worksheets) > 1))


def _awaits_calculation(archive: zipfile.ZipFile) -> bool:
    """XlsxWriter saves 0 for every formula, and sets this flag. openpyxl reports it as set when it is absent."""
    book = "xl/workbook.xml"
    return book in archive.namelist() and bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read(book)))


def _sheet(name: str, values: Any, formulas: Any, layout: Layout, pending: bool) -> Table:
    from openpyxl.utils import get_column_letter

    # Some programs state a wrong size for the sheet.
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows: dict[int, list[Cell]] = {}
    width = 0
    for number, (saved, typed) in enumerate(zip(values.values, formulas.values, strict=True), 1):
        tick()
        check_shape((number,), name)
        row = [_cell(value, formula, name, pending) for value, formula in zip(saved, typed, strict=True)]
        while row and row[-1] == "":
            row.pop()
        if row and number > (layout.skip or 0):
            rows[number] = row
            width = max(width, len(row))
            check_shape((len(rows), width), name, layout.selects)
    return Table(
        name,
        [row + [""] * (width - len(row)) for row in rows.values()],
        [f"row {number}" for number in rows],
        [f"column {get_column_letter(j + 1)}" for j in range(width)],
        free_form=True,
    )


def _cell(value: Any, formula: Any, name: str, pending: bool) -> Cell:
    if value is None or (pending and value == 0 and formula != 0):
        return "" if formula is None else str(getattr(formula, "text", formula))
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    return to_cell(value, name)
