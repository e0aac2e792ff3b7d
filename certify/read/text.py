"""Text cut into cells: comments, the delimiter, quotes and brackets."""

import csv
import json
import re
from collections.abc import Sequence
from dataclasses import replace

from certify.exact.errors import InputError
from certify.read.cells import is_number, tidy
from certify.read.layout import DELIMITERS, Layout
from certify.read.limits import check_shape
from certify.read.table import Table, line_table, quote

Line = tuple[int, str]

# A spreadsheet's #N/A, and a header whose first column is called #, are not comments.
_COMMENT = re.compile(r"""\s*"?(?:#(?!N/A|[A-Z/0]+[!?]|#+\s*[,;\t]\s*[-\d.]|[,;\t]\w)|%|//)""")
_TRAILING_COMMENT = re.compile(r"(?<=[\d.)\];])\s+(?:#(?:\s|[a-z])|% |//).*")
_SEP = re.compile(r'"?sep=(.)"?[,;\t]*')
_SIGNS = re.compile(r"[+-]+")
_TOKEN = re.compile(r'"(?:[^"]|"")*"|\S+')
_GROUPING = re.compile(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")


def decode(data: bytes) -> str:
    """Text in UTF-8, UTF-16 or UTF-32. Other bytes can only be in names, where they stay distinct."""
    return data.decode(json.detect_encoding(data), "backslashreplace")


def numbered_lines(text: str, skip: int | None) -> list[Line]:
    """The lines after the first `skip`, without the blank ones."""
    lines = re.split(r"\r\n|\r|\n", text.rstrip("\x1a"))
    return [(number, line) for number, line in enumerate(lines, 1) if number > (skip or 0) and line.strip()]


def without_comments(lines: Sequence[Line]) -> list[Line]:
    return [
        (number, _TRAILING_COMMENT.sub("", line) if '"' not in line and re.search("#|%|//", line) else line)
        for number, line in lines
        if not _COMMENT.match(line)
    ]


def text_table(name: str, lines: Sequence[Line], layout: Layout) -> Table:
    """Cut lines into cells. Titles and headers are still among them."""
    delimiter = DELIMITERS.get(layout.delimiter or "")
    if lines and (sep := _SEP.fullmatch(lines[0][1].strip(" "))):
        delimiter, lines = delimiter or sep[1], lines[1:]
    lines = without_comments(lines)
    if signs := _sign_rows(name, lines):
        return signs
    lines = _without_brackets(lines)
    delimiter = delimiter or _delimiter([line for _, line in lines], layout.decimal)
    rows, count = [], 0
    for number, cells in _split(name, lines, delimiter):
        check_shape((count := count + len(cells),), name)
        if any(cells):
            rows.append((number, cells))
    table = replace(line_table(name, rows), delimiter=delimiter)
    if delimiter == "," and not layout.decimal and not layout.delimiter:
        _refuse_cut_numbers(table, lines)
    return table


def _sign_rows(name: str, lines: Sequence[Line]) -> Table | None:
    """Rows of + and -, as Hadamard matrices are published, perhaps under a title."""
    rows = [(number, re.sub(r"[\s,]", "", tidy(line))) for number, line in lines[-1:]]
    if not rows or not _SIGNS.fullmatch(rows[0][1]):
        return None
    rows = [(number, re.sub(r"[\s,]", "", tidy(line))) for number, line in lines]
    start = next(i for i, (_, row) in enumerate(rows) if not re.search(r"[^\W\d]{2}", row))
    if not all(_SIGNS.fullmatch(row) for _, row in rows[start:]):
        return None
    check_shape((len(rows), max(len(row) for _, row in rows)), name)
    table = line_table(name, [(number, ["1" if sign == "+" else "-1" for sign in row]) for number, row in rows[start:]])
    return table.noting(*["skipped a title"] * (start > 0), "+ and - read as 1 and -1")


def _without_brackets(lines: Sequence[Line]) -> Sequence[Line]:
    """The rows of a matrix as NumPy prints it, or as Python, MATLAB, Julia or Mathematica write it."""
    start = re.match(r"\s*(?:\w+\s*=\s*)?(?:[\w.]+\(\s*)?[\[{]", lines[0][1]) if lines else None
    if not start or not re.search(r"[\]}][\s);,]*$", lines[-1][1]):
        return lines
    lines = [(lines[0][0], lines[0][1][start.end() :]), *lines[1:]]
    lines[-1] = (lines[-1][0], lines[-1][1].rstrip(" \t);,"))
    # Where every row has its own brackets, a row may run over several lines.
    nested = sum(len(re.findall(r"[\]}]", line)) for _, line in lines) > 1
    rows: list[Line] = []
    pending = ""
    for number, line in lines:
        *ended, pending = re.split(r"[\]};\n]", f"{pending} {line}" + ("" if nested else "\n"))
        rows += [(number, text) for row in ended if (text := row.strip(" \t,[{").replace("'", '"'))]
    return rows


def _delimiter(lines: list[str], decimal: str | None) -> str:
    """The delimiter under which most of a sample of the text is numbers."""
    sample = [line[:2000] for line in (lines if len(lines) <= 60 else lines[:30] + lines[-30:])]
    unquoted = [re.sub(r'"[^"]*"', "x", line) for line in sample]

    def score(delimiter: str) -> int:
        rows = (cells for line in sample for _, cells in _split("", [(0, line)], delimiter))
        numeric = ([is_number(cell) for cell in row if cell] for row in rows)
        return sum(2 * sum(row) - len(row) * (delimiter == " ") for row in numeric if any(row)) * 1

    def cuts(delimiter: str) -> bool:
        """Whether it separates something in at least half of the lines: a title alone does not choose it."""
        return 2 * sum(delimiter in line.strip(delimiter + " ") for line in unquoted) >= len(unquoted)

    present = [d for d in "\t;|," if cuts(d) and (d != "," or decimal != "comma" or '"' in "".join(sample))]
    return max([*present, " "], key=score)


def _split(name: str, lines: Sequence[Line], delimiter: str) -> list[tuple[int, list[str]]]:
    if delimiter == " ":
        return [(number, _split_at_blanks(line)) for number, line in lines]
    reader = csv.reader((line + " " for _, line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(lines[reader.line_num - 1][0], [tidy(cell) for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(
            f"{name}, line {lines[reader.line_num - 1][0]}: {error}. Look for an unclosed quote."
        ) from None


def _split_at_blanks(line: str) -> list[str]:
    line = tidy(line).rstrip(",;")
    if not line.isascii() and re.search(r"\S[ \t]+\S", line):
        line = _GROUPING.sub("'", line)
    if '"' not in line and "(" not in line and "/ " not in line:
        return [tidy(token) for token in line.split()]
    cells: list[str] = []
    depth, joining = 0, False
    for token in _TOKEN.findall(line):
        # As in MATLAB, `1 + sqrt(2)` is one entry and `1 +sqrt(2)` is two.
        if cells and (depth > 0 or joining or token in ("+", "-") or token[0] in "*/^"):
            cells[-1] += " " + token
        else:
            cells.append(token)
        depth += 0 if token[0] == '"' else token.count("(") - token.count(")")
        joining = token[-1] in "+-*/^"
    return [tidy(cell[1:-1].replace('""', '"') if cell[0] == cell[-1] == '"' else cell) for cell in cells]


def _refuse_cut_numbers(table: Table, lines: Sequence[Line]) -> None:
    """Refuse commas that seem to lie inside numbers, as in one column of 0,5 or an unquoted 1,000."""
    numeric = [(number, line.strip()) for number, line in lines if re.fullmatch(r"[-−\d,\s]+", line)]
    if any("." in line for _, line in lines[-len(numeric) :]):
        return
    long_tails = all(re.fullmatch(r"[-−]?\d(,\d{4,}|,\d\d?)?", line) for _, line in numeric)
    for number, line in numeric:
        if re.search(r"\d,0\d|(?:^|,)[-−]0,[1-9]\d", line) or (long_tails and re.search(r",\d{4}", line)):
            raise InputError(
                f"{table.name}, line {number}: the commas in {quote(line)} may lie inside numbers. Pass --delimiter "
                "comma if they all separate entries, or --decimal comma for one column of decimals."
            )
