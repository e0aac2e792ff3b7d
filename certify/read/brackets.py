"""A matrix as NumPy prints it, or as Python, MATLAB, Julia or Mathematica write it."""

import re
from collections.abc import Sequence
from itertools import accumulate

from certify.exact.errors import InputError
from certify.read.table import Line, quote

# Words alone in brackets are a title or a unit.
_START = re.compile(r"\s*(?:\w+\s*=\s*)?(?:([\w.]+)\(\s*)?(?=[\[{](?!\s*[A-Za-z][\w ]*[\]}]))")
_CONSTRUCTOR = re.compile(r"[\w.]*(array|mat|matrix|tensor|dataframe)", re.IGNORECASE)
_INNERMOST = re.compile(r"[\[{][^][{}]*[\]}]")
_DTYPE = re.compile(r"\bdtype=[\w.]+\)\s*$")


def without_brackets(name: str, lines: Sequence[Line]) -> Sequence[Line]:
    """One line for each row; the lines themselves if they start with no bracket."""
    if not lines or not (start := _START.match(lines[0][1])):
        return lines
    if start[1] and not _CONSTRUCTOR.fullmatch(start[1]):
        raise InputError(f"{name}: the function {quote(start[1])} is not applied here. Save the matrix that it gives.")
    lines = [(lines[0][0], lines[0][1][start.end() :]), *lines[1:]]
    lines[-1] = lines[-1][0], _DTYPE.sub("", lines[-1][1])
    depths = list(accumulate(1 if c in "[{" else -1 for _, line in lines for c in re.findall(r"[][{}]", line)))
    if max(depths) > 2 or min(depths) < 0 or depths[-1]:
        raise InputError(f"{name}: its brackets do not pair up, or nest more than two deep. Expected a list of rows.")
    each_row = len(depths) > 2  # has its own brackets, and so may run over several lines
    _refuse_operations(name, lines, each_row)
    rows: list[Line] = []
    pending = ""
    for number, line in lines:
        *ended, pending = re.split(r"[\]};\n]", f"{pending} {line}" + ("" if each_row else "\n"))
        rows += [(number, text.replace("'", '"')) for row in ended if (text := row.strip(" \t,[{")).strip(")")]
    return rows


def _refuse_operations(name: str, lines: Sequence[Line], each_row: bool) -> None:
    """A transpose, a factor or columns set side by side would change the matrix, so none is passed over."""
    text = "\n".join(line for _, line in lines)
    if each_row and any(";" in row for row in _INNERMOST.findall(text)):
        raise InputError(f"{name} joins blocks in brackets of their own. Write the matrix row by row.")
    outside = _INNERMOST.sub(lambda row: "\n" * row[0].count("\n"), text)
    if stray := re.search(r"[^][{}\s,;)].*", outside):
        number = lines[outside.count("\n", 0, stray.start())][0]
        raise InputError(
            f"{name}, line {number}: {quote(stray[0].strip())} stands outside the brackets of the rows, and is not "
            "applied. Remove it; for a transpose, pass --rows."
        )
