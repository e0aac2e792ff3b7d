"""A matrix in brackets: `name = factor * constructor(sizes, [rows], keywords) / factor`.

Only the rows are needed. Whatever else stands around the rows could change the matrix, so it is refused.
"""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from certify.exact.errors import InputError
from certify.read.cells import is_entry, tidy
from certify.read.table import Line, quote

_TITLES = r"(?:[ \t]*[^\W\d_][^][{}()*/=\\\n]*\n)*"
_ASSIGNMENT = r"\s*(?:(?:[^\W\d]|\\)[\w\\ ^{}.']{0,60}(?:\[\d*\])*\s*(?::?=|<-|:))?"
# Words alone in brackets are a title or a unit.
_START = re.compile(
    rf"(?P<titles>{_TITLES}){_ASSIGNMENT}(?P<head>[^][{{}}]{{0,500}})(?=[\[{{](?!\s*[A-Za-z][\w ]*[\]}}]))"
)
_CALL = re.compile(r"(?<![\w.])([A-Za-z][\w.]*)(?:\(\s*((?:(?:[^()]|\([^()]*\))*,\s*)?)| ?)\Z")
_CONSTRUCTOR = re.compile(
    r"(?:\w+\.)*(?:as|nd|cs[rc]_|coo_|fmp[zq]_|as_|(?:im)?mutable)?(?:dense|sparse|float|double)?"
    r"(?:array|mat|matrix|matrixform|tensor|dataframe)",
    re.IGNORECASE,
)
_RING = r"(?:ZZ|QQ|RR|RDF|AA|SR|QQbar|(?:Rationals|Integers|RationalField|IntegerRing|RealField)\(\))"
_ARGUMENTS = re.compile(rf"(?:{_RING},)?(?:([1-9]\d{{0,8}}),([1-9]\d{{0,8}}),)?")
# Keywords that say how the numbers are stored, and not what they are.
_KEYWORDS = re.compile(
    r"(?:[,\s]*(?:(?:dtype|device|requires_grad|grad_fn|datatype|storage|order) ?= ?[\w.:'\"<>\[\]]+"
    r"|shape ?= ?(?:\([\d, ]*\)|\[\])))*\s*\)"
)
_BRACKET = re.compile(r"[][{}]")
_INNERMOST = re.compile(r"[\[{][^][{}]*[\]}]")
_TRANSPOSE = "For a transpose, remove it and pass --rows"


class Unbracketed(NamedTuple):
    """One line for each row. With a `size`, one line may list all rows. `spaced` rows follow MATLAB's rules."""

    lines: Sequence[Line]
    factor: str | None = None
    size: tuple[int, int] | None = None
    spaced: bool = False
    titles: int = 0


def without_brackets(name: str, lines: Sequence[Line]) -> Unbracketed | None:
    """The rows of a matrix in brackets; None for any other text."""
    text = "\n".join(line for _, line in lines)
    if not (start := _START.match(text)):
        return None
    head = start["head"].strip(" \t")
    call = _CALL.search(head)
    if call and call[2] is None and not _CONSTRUCTOR.fullmatch(call[1]):
        return None  # A name with a subscript, such as x[1].
    before = head[: call.start()] if call else head
    factor = _leading_factor(before)
    if factor is None and not re.search(r"[-+*/^@(=\\]\s*\Z", before):
        return None

    def stray(position: int, found: str, advice: str) -> InputError:
        number = lines[text.count("\n", 0, position)][0]
        return InputError(f"{name}, line {number}: {quote(found.strip())} stands outside the brackets {advice}.")

    if factor is None:
        raise stray(start.end(), before, "and is not a factor. Write out the matrix that results")
    size = _stated_size(name, call) if call else None
    end = _end(name, text, start.end())
    body, after = text[start.end() : end], text[end:]
    if call and call[2] is not None:
        if not (closing := _KEYWORDS.match(after)):
            raise stray(end, after or ")", "and is not applied. Write out the matrix that results")
        if re.search(r"dtype ?= ?\S*(?:int|long)", closing[0]) and re.search(r"\.\d*[1-9]|/|sqrt", body):
            raise stray(end, closing[0], "and would cut the entries to integers. Remove it")
        after = after[closing.end() :]
    if after := after.strip(";:$, \t\n"):
        operand = tidy(after.removeprefix("."))
        if (
            operand[:1] not in ("*", "/")
            or ";" in text[end : text.rindex(after)]
            or not is_product(trailing := "1" + operand)
        ):
            position = text.rindex(after)
            raise stray(position, after.partition("\n")[0], f"and is not applied. Keep one matrix. {_TRANSPOSE}")
        factor = f"({factor})*{trailing}" if factor else trailing.removeprefix("1*").strip()

    nested = len(_BRACKET.findall(body)) > 2
    _refuse_blocks(name, body, nested)
    if nested:
        outside = _INNERMOST.sub(lambda row: re.sub(".", " ", row[0]), body)
        if found := re.search(r"[^][{}\s,;].*", outside):
            raise stray(start.end() + found.start(), found[0], f"of the rows, and is not applied. {_TRANSPOSE}")
    # A row that has its own brackets may run over several lines, and so may a constructor's flat list.
    spaced = not nested and (";" in body or ("\n" in body and not call))
    rows, line, position = [], 0, 0
    for row in re.finditer(r"[^][{};\n]+" if spaced else r"[^][{};]+", body):
        if cells := row[0].strip(" \t\n,"):
            first = start.end() + row.start() + row[0].index(cells)
            line, position = line + text.count("\n", position, first), first
            rows.append((lines[line][0], cells.replace("\n", " ").replace("'", '"')))
    return Unbracketed(rows, factor or None, size, spaced, start["titles"].count("\n"))


def is_product(text: str) -> bool:
    """Whether the text is an entry with no sum outside parentheses, so that all of it multiplies the matrix."""
    depths = list(accumulate((c == "(") - (c == ")") for c in text))
    sums = re.finditer(r"(?<=[\d.)io])\s*[-+]", text)
    return is_entry(text) and not depths[-1] and min(depths) >= 0 and all(depths[s.end() - 1] for s in sums)


def _leading_factor(text: str) -> str | None:
    """The factor that the text puts before a bracket: empty if there is none, and None if it is something else."""
    if text.strip() in ("", "-"):
        return "-1" if text.strip() else ""
    factor = tidy(bare := re.sub(r"(?:(?<!\d)\.)?[*×·⋅]\s*\Z", "", text))
    on_its_own_line = bare == text and text.rstrip(" \t").endswith("\n")
    return factor if is_product(factor) and factor[-1] not in "+-*/^" and not on_its_own_line else None


def _stated_size(name: str, call: re.Match[str]) -> tuple[int, int] | None:
    if not _CONSTRUCTOR.fullmatch(call[1]):
        advice = _TRANSPOSE if "transpose" in call[1].lower() else "Paste the matrix that it gives"
        raise InputError(f"{name}: the function {quote(call[1])} is not applied here. {advice}.")
    if not (arguments := _ARGUMENTS.fullmatch(re.sub(r"\s", "", call[2] or ""))):
        raise InputError(
            f"{name}: {quote(call[2].strip())} is not a ring of real numbers, or the numbers of both rows and columns. "
            "Give the matrix as a list of rows."
        )
    return (int(arguments[1]), int(arguments[2])) if arguments[1] else None


def _end(name: str, text: str, start: int) -> int:
    """Where the brackets end: after one outer pair, or after the last of several rows that have a pair each."""
    depth, deepest, end = 0, 0, start
    for bracket in _BRACKET.finditer(text, start):
        if not depth and end > start and (deepest > 1 or text[end : bracket.start()].strip(" \t\n,")):
            break
        depth += 1 if bracket[0] in "[{" else -1
        if depth > 1 and deepest == 1 and end > start and not text[start + 1 :].lstrip().startswith(("[", "{")):
            depth = -1
        if not 0 <= depth <= 2:
            break
        deepest, end = max(deepest, depth), bracket.end()
    if depth:
        raise InputError(f"{name}: its brackets do not pair up, or nest more than two deep. Expected a list of rows.")
    return end


def _refuse_blocks(name: str, body: str, nested: bool) -> None:
    """[[1; 2], [3; 4]] in MATLAB, and [[1, 2] [3, 4]] and [1; 2;; 3; 4] in Julia, set columns side by side."""
    stacked = nested and any(";" in row for row in _INNERMOST.findall(body))
    if stacked or re.search(r"\A\[\s*\[[^][,]*,[^][]*\] +\[|;;", body):
        raise InputError(f"{name} joins blocks of columns. Write the matrix row by row.")
