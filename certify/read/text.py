"""Text cut into cells: comments, the delimiter, quotes and brackets."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from certify.exact.clock import tick
from certify.exact.errors import InputError
from certify.read.brackets import without_brackets
from certify.read.cells import SHEET_ERROR, is_number, is_word, tidy
from certify.read.layout import DELIMITERS, Layout
from certify.read.limits import MAX_ENTRIES, check_shape
from certify.read.table import Line, Table, line_table, plural, quote

# Markdown's fences and rules count as comments.
# Not comments: a spreadsheet's #N/A or ####, and a header whose first column is called #.
_COMMENT = re.compile(rf"""\s*"?(?:#(?!{SHEET_ERROR}|#+[,;\t][-\d.]|[,;]\w)|%|//|```|\|[-:| ]*--[-:| ]*$)""")
_TRAILING_COMMENT = re.compile(r"(?<=[\d.)\];])\s+(?:#(?![A-Z#])|% |//).*")
_SEP = re.compile(r'"?sep=(.)"?[,;\t]*')
_TOKEN = re.compile(r'"(?:[^"]|"")*"|\S+')
_GROUPING = re.compile(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")


def decode(data: bytes) -> str:
    """Text in UTF-8, UTF-16 or UTF-32. Other bytes can only be in names, where they stay distinct."""
    return data.decode(json.detect_encoding(data), "backslashreplace")


def numbered_lines(name: str, text: str, skip: int | None) -> list[Line]:
    """The lines after the first `skip`, without the blank ones."""
    check_shape((max(text.count("\n"), text.count("\r")) // 2,), name)
    lines = re.split(r"\r*\n|\r", text.rstrip("\x1a"))
    return [(number, line) for number, line in enumerate(lines, 1) if number > (skip or 0) and line.strip()]


def without_comments(lines: Sequence[Line]) -> list[Line]:
    return [
        (number, _TRAILING_COMMENT.sub("", line) if '"' not in line and re.search("#|%|//", line) else line)
        for number, line in lines
        if not _COMMENT.match(line)
    ]


def text_table(name: str, lines: Sequence[Line], layout: Layout) -> Table:
    """Cut lines that have no comments into cells. Titles and headers are still among them."""
    delimiter = DELIMITERS.get(layout.delimiter or "")
    if lines and (sep := _SEP.fullmatch(lines[0][1].strip(" "))):
        delimiter, lines = delimiter or sep[1], lines[1:]
    if signs := _sign_rows(name, lines):
        return signs
    lines = without_brackets(name, lines)
    stated = delimiter or layout.decimal
    delimiter = delimiter or _delimiter([line for _, line in lines], layout.decimal)
    if delimiter != " ":
        check_shape((sum(line.count(delimiter) + 1 for _, line in lines),), name)
    rows, count = [], 0
    for number, cells in _split(name, lines, delimiter):
        tick()
        check_shape((count := count + len(cells),), name)
        if any(cells):
            rows.append((number, cells))
    if delimiter == "," and not stated:
        _refuse_cut_numbers(name, lines)
    table = replace(line_table(name, rows), delimiter=delimiter, free_form=True)
    inner = sum(rows[0][0] <= number <= rows[-1][0] and not line.strip(delimiter + " ") for number, line in lines)
    return table.noting(f"skipped {plural(inner, 'row')} of empty cells") if inner else table


def _sign_rows(name: str, lines: Sequence[Line]) -> Table | None:
    """Rows of + and -, as Hadamard matrices are published, perhaps under a title."""
    if not lines or re.search(r"[^-+−\s,;]", lines[-1][1]):
        return None
    rows = [(number, re.sub(r"[\s,;]", "", tidy(line))) for number, line in lines]
    start = next(i for i, (_, row) in enumerate(rows) if not re.search(r"[^\W\d]{2}", row))
    if any(row.strip("+-") or not row for _, row in rows[start:]):
        return None
    check_shape((len(rows), max(len(row) for _, row in rows)), name)
    table = line_table(name, [(number, ["1" if sign == "+" else "-1" for sign in row]) for number, row in rows[start:]])
    return table.noting(*["skipped a title"] * (start > 0), "+ and - read as 1 and -1")


def _delimiter(lines: list[str], decimal: str | None) -> str:
    """The delimiter that turns most of a sample into numbers. The sample is the end, since titles come first."""
    sample = [line[:5000] for line in lines[-min(len(lines) // 2 + 1, 30) :]]
    unquoted = [re.sub(r'"[^"]*"', "x", line) for line in sample]

    def tally(delimiter: str) -> tuple[int, int]:
        cells = [cell for line in sample for _, row in _split("", [(0, line)], delimiter) for cell in row if cell]
        numbers = sum(map(is_number, cells))
        return numbers, len(cells) - numbers - sum(map(is_word, cells))

    def cuts(delimiter: str) -> bool:
        if delimiter == "," and decimal == "comma" and unquoted == sample:
            return False
        return 2 * sum(delimiter in line for line in unquoted) >= len(unquoted)

    tallies = {delimiter: tally(delimiter) for delimiter in "\t;|," if cuts(delimiter)}
    # Names may hold blanks, so blanks are tried only when no other delimiter explains every cell.
    if all(faults for _, faults in tallies.values()):
        tallies[" "] = tally(" ")
    return max(tallies, key=lambda delimiter: 2 * tallies[delimiter][0] - tallies[delimiter][1])


def _split(name: str, lines: Sequence[Line], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        yield from ((number, _split_at_blanks(line)) for number, line in lines)
    elif not any('"' in line for _, line in lines):  # The csv module has its own, lower, limit on a cell's length.
        yield from ((number, [tidy(cell) for cell in line.split(delimiter)]) for number, line in lines)
    else:
        reader = csv.reader((line + " " for _, line in lines), delimiter=delimiter, skipinitialspace=True)
        start = 0
        try:
            for row in reader:
                yield lines[start][0], [tidy(cell) for cell in row]
                start = reader.line_num
        except csv.Error as error:
            raise InputError(f"{name}, line {lines[start][0]}: {error}. Look for an unclosed quote.") from None


def _split_at_blanks(line: str) -> list[str]:
    line = tidy(line).rstrip(",;")
    if not line.isascii() and re.search(r"\S[ \t]+\S", line):
        line = _GROUPING.sub("'", line)
    if '"' not in line and "(" not in line and "/ " not in line:
        return [tidy(token) for token in line.split(maxsplit=MAX_ENTRIES)]
    groups: list[list[str]] = []
    depth, joining = 0, False
    for token in _TOKEN.findall(line):
        # As in MATLAB, `1 + sqrt(2)` is one entry and `1 +sqrt(2)` is two.
        if groups and (depth > 0 or joining or token in ("+", "-") or token[0] in "*/^"):
            groups[-1].append(token)
        else:
            groups.append([token])
        depth += 0 if token[0] == '"' else token.count("(") - token.count(")")
        joining = token[-1] in "+-*/^"
    cells = map(" ".join, groups)
    return [tidy(cell[1:-1].replace('""', '"') if cell[0] == cell[-1] == '"' else cell) for cell in cells]


def _refuse_cut_numbers(name: str, lines: Sequence[Line]) -> None:
    """Refuse commas that seem to lie inside numbers: an unquoted 1,000, or one column of 0,7071."""
    whole = [(number, tidy(line)) for number, line in lines if re.fullmatch(r"[-−\d,eE+\s]+", line)]
    if len(whole) * 2 < len(lines):
        return
    tails = [(number, line) for number, line in whole if re.fullmatch(r"-?\d,\d{4,}([eE][-+]?\d+)?", line)]
    suspects = [(number, line) for number, line in whole if re.search(r"\d,0\d|^-0,[1-9]\d*$|(^|,)-0,[1-9]\d\d", line)]
    for number, line in suspects or (tails if len(tails) > 2 and 2 * len(tails) > len(whole) else []):
        raise InputError(
            f"{name}, line {number}: the commas in {quote(line)} may lie inside numbers. Pass --delimiter comma "
            "if they all separate entries, or --decimal comma for one column of decimals."
        )
