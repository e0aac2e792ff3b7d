"""Text cut into cells: comments, the delimiter, quotes, and the forms in which a matrix is pasted."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from certify.exact.clock import tick
from certify.exact.errors import InputError
from certify.exact.limits import MAX_DIGITS
from certify.notation.words import plural
from certify.read.brackets import without_brackets
from certify.read.cells import SHEET_ERROR, is_number, is_word, tidy
from certify.read.dialects import NEGATIVE_TERM, RULE_LINE, TUPLES, translated
from certify.read.displays import sized, unwrapped, without_factor, without_size
from certify.read.layout import DELIMITERS, EACH_CHARACTER, Layout
from certify.read.limits import MAX_ENTRIES, check_shape
from certify.read.table import Line, Table, line_table, quote

# Markdown's fences count as comments. Not comments: a spreadsheet's #N/A or ####, a header whose first column is
# called #, PARI's `%1 =`, and the line on which R's tibbles say what they left out.
_COMMENT = re.compile(
    rf"""\s*"?(?:#(?!{SHEET_ERROR}|#+[,;\t][-\d.]|[,;]\w| \S+ (?:with )?[\d,]+ more )|%(?!\d+ = [\[\s])|//|```)"""
)
_TRAILING_COMMENT = re.compile(r"(?<=[\d.,)\[\];])\s+(?:#(?![A-Z#])|%[ A-Za-z]|//(?! \d+ *(?:$|[-\d,;\]]))).*")
_SEP = re.compile(r'"?sep=(.)"?[,;\t]*')
# MATLAB's rows on one line, without their brackets: 1 0; 0 1.
_BARE_ROWS = re.compile(r"(?:(?=[^;]*(?:\d[ ,]+|\), *)[-\w.√(])[^][{};]++;)++[^][{};]*")
_TOKEN = re.compile(r'"(?:[^"]|"")*"|\S+')
_OPERATOR = re.compile(r"(?<!\s)\s*+(?:[-+]\s++|[*/^]\s*+)")
# NumPy breaks a vector at 75 characters, and then it looks like MATLAB's rows.
_WRAPPED_VECTOR = re.compile(r"\[[-+\d.e ]{50,74}(?:\n [-+\d.e ]++)++\]")
_SIGNS = {"+": "1", "-": "-1"}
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


def text_table(name: str, lines: Sequence[Line], layout: Layout, vector: bool = False) -> Table:
    """Cut lines that have no comments into cells. Titles and headers are still among them."""
    delimiter = DELIMITERS.get(layout.delimiter or "")
    if lines and (sep := _SEP.fullmatch(lines[0][1].strip(" "))):
        delimiter, lines = delimiter or sep[1], lines[1:]
    if signs := _sign_rows(name, lines):
        return signs
    if delimiter == EACH_CHARACTER:
        return _cells(name, lines, layout, delimiter, None)
    if not vector:
        _ask_about_form(name, lines, layout)
    if (vector or layout.shape) and _WRAPPED_VECTOR.fullmatch(whole := "\n".join(line for _, line in lines)):
        lines = [(lines[0][0], whole.replace("\n", ""))]
    lines, fixed, margins = translated(name, lines)
    lines, size = without_size(lines)
    if not (vector or delimiter or layout.decimal) and len(lines) == 1 and _BARE_ROWS.fullmatch(lines[0][1]):
        lines = [(lines[0][0], f"[{lines[0][1]}]")]
    if inside := without_brackets(name, lines):
        lines, factor, size = inside.lines, inside.factor, inside.size or size
        if inside.spaced and not delimiter and layout.decimal != "comma":
            lines, fixed = _commas_as_blanks(name, lines, layout), " "
    else:
        lines, factor = without_factor(lines)
    table = _cells(name, lines, layout, delimiter or fixed, size)
    if inside and inside.titles:
        table = table.noting(f"skipped {plural(inside.titles, 'title line')}")
    if inside and not (vector or margins or any('"' in line for _, line in lines)):
        table = replace(table, free_form=False)  # In a matrix's brackets, a bare word is a symbol and not a name.
        if len(set(table.rows)) < len(table.rows):
            table = replace(table, rows=[f"{line}, row {i + 1}" for i, line in enumerate(table.rows)])
    return (
        table if factor is None else replace(table, factor=factor).noting(f"each entry multiplied by {quote(factor)}")
    )


def _cells(name: str, lines: Sequence[Line], layout: Layout, stated: str | None, size: tuple[int, int] | None) -> Table:
    delimiter = stated or _delimiter([line for _, line in lines], layout.decimal)
    if delimiter not in (" ", EACH_CHARACTER):
        check_shape((sum(line.count(delimiter) + 1 for _, line in lines),), name, layout.selects)
    rows, count = [], 0
    for number, cells in _split(name, lines, delimiter):
        tick()
        check_shape((count := count + len(cells),), name, layout.selects)
        if any(cells):
            rows.append((number, cells))
    if delimiter == "," and not (stated or layout.decimal):
        _refuse_cut_numbers(name, lines)
    whole = unwrapped(name, rows) if delimiter == " " else rows
    table = replace(line_table(name, sized(name, whole, *size) if size else whole), delimiter=delimiter, free_form=True)
    if whole is not rows:
        table = table.noting("blocks of columns set side by side")
    inner = sum(rows[0][0] <= number <= rows[-1][0] and not line.strip(delimiter + " ") for number, line in lines)
    return table.noting(f"skipped {plural(inner, 'row')} of empty cells") if inner else table


def _ask_about_form(name: str, lines: Sequence[Line], layout: Layout) -> None:
    """Some forms have two meanings, and their marks are gone once the text is cut into cells."""
    text = "" if layout.rows is not None or layout.gram or layout.shape else "\n".join(line for _, line in lines)
    if _WRAPPED_VECTOR.fullmatch(text):
        raise InputError(
            f"{name} may be one flat list, which NumPy broke into lines. If so, pass --shape DxN for N atoms in R^D. "
            "If each line is a row, pass --no-rows for atoms in the columns, or --rows."
        )
    if re.match(TUPLES, text):
        raise InputError(
            f"{name} lists vectors in parentheses. Pass --rows if each is an atom, "
            "or --no-rows if each is a row of a matrix whose columns are the atoms."
        )
    ruled = len(lines) > 2 and "|" in lines[0][1] and re.match(RULE_LINE, lines[1][1])
    if ruled and layout.header is None and all(is_number(tidy(cell)) for cell in lines[0][1].strip()[1:-1].split("|")):
        raise InputError(
            f"{name}, line {lines[0][0]} holds numbers, but is ruled off as a header. "
            "Pass --header to drop it, or --no-header to keep it."
        )


def _commas_as_blanks(name: str, lines: Sequence[Line], layout: Layout) -> list[Line]:
    """Between MATLAB's brackets, commas and blanks both separate entries."""
    for number, line in lines:
        if not layout.decimal and re.search(r"\d,\d", line) and re.search(r"\d\s+[-+]?\d", line):
            raise InputError(
                f"{name}, line {number}: the commas in {quote(line)} may separate entries or mark decimals. "
                "Pass --decimal point if they separate entries, or --decimal comma."
            )
        if re.search(r",\s*,", line):
            raise InputError(f"{name}, line {number}: an entry is missing between two commas. Write 0 if it is zero.")
    lines = [(number, re.sub(*NEGATIVE_TERM, line)) for number, line in lines]
    return [(number, _OPERATOR.sub(lambda sign: sign[0].strip(), line).replace(",", " ")) for number, line in lines]


def _sign_rows(name: str, lines: Sequence[Line]) -> Table | None:
    """Rows of + and -, as Hadamard matrices are published, perhaps under a title."""
    if not lines or re.search(r"[^-+−\s,;]", lines[-1][1]):
        return None
    rows = [(number, re.sub(r"[\s,;]", "", tidy(line))) for number, line in lines]
    start = next(i for i, (_, row) in enumerate(rows) if not re.search(r"[^\W\d]{2}", row))
    if any(row.strip("+-") or not row for _, row in rows[start:]):
        return None
    check_shape((len(rows), max(len(row) for _, row in rows)), name)
    table = line_table(name, [(number, [_SIGNS[sign] for sign in row]) for number, row in rows[start:]])
    return table.noting(*["skipped a title"] * (start > 0), "+ and - read as 1 and -1")


def _delimiter(lines: list[str], decimal: str | None) -> str:
    """The delimiter that turns most of a sample into numbers. The sample is the end, since titles come first."""
    last = lines[-min(len(lines) // 2 + 1, 30) :]
    sample = [re.sub(r"(\d{20})\d+", r"\1", line[: 3 * MAX_DIGITS])[:5000] for line in last]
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
    elif delimiter == EACH_CHARACTER:
        check_shape((sum(len(line) for _, line in lines) // 2,), name)
        yield from ((number, [_SIGNS.get(c, c) for c in tidy(line) if not c.isspace()]) for number, line in lines)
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
