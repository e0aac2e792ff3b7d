"""The .ine and .ext files of cdd and lrs.

An inequality `b a` says b + a·η ≥ 0, which for b > 0 is the constraint of the atom −a/b in the polar.
A vertex `1 v` is the atom v.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from flint import fmpq

from certify.exact.errors import InputError
from certify.exact.grammar import plain_number
from certify.read.cells import FRACTION, PLAIN, negated, tidy
from certify.read.entries import EntryTexts
from certify.read.limits import check_shape
from certify.read.precision import of_texts
from certify.read.table import Cell, Line, Table, quote
from certify.rounding.tolerance import UPWARD, Stated, largest, tolerance


def polytope_table(name: str, lines: Sequence[Line]) -> Table | None:
    """The rows of a cdd or lrs text, each with its divisor; None for any other text."""
    keywords = [line.strip() for _, line in lines]
    if "begin" not in keywords:
        return None
    begin = keywords.index("begin")
    if "end" not in keywords[begin:]:
        raise InputError(f"{name} has `begin` but no `end`. It may be cut short: save it again.")
    for number, line in lines:
        if re.match(r"\s*((linearity|equality|partial_enum)\s+[1-9]|nonnegative\s*$)", line):
            raise InputError(
                f"{name}, line {number}: {quote(line.strip())} adds equations, lines or sign constraints, "
                "which are not atoms. Give a bounded polytope with the origin inside it."
            )
    body = [
        (k, line) for k, line in lines[begin + 1 : keywords.index("end", begin)] if not re.match(r"\s*(\*[^*]|#)", line)
    ]
    words = [(number, tidy(word)) for number, line in body for word in line.split()]
    size = re.fullmatch(
        r"(\d{1,9}|\*+) ([2-9]|[1-9]\d{1,8}) (integer|rational|real)", " ".join(w for _, w in words[:3])
    )
    if not size:
        raise InputError(f"{name}: expected a line such as `12 4 rational` after `begin`.")
    width, words = int(size[2]), words[3:]
    height = int(size[1]) if size[1].isdigit() else len(words) // width  # lrs writes stars for a count.
    check_shape((height, width), name)
    if len(words) != height * width or not words:
        raise InputError(f"{name} announces {height} rows of {width} numbers but lists {len(words)} numbers. Mend it.")
    for number, word in words:
        if not (PLAIN.fullmatch(word) or FRACTION.fullmatch(word)):
            raise InputError(f"{name}, line {number}: {quote(word)} is not an integer, a fraction or a decimal.")

    stated = {line.lower() for line in keywords}  # `hull` is the older word for a list of vertices.
    vertices = "v-representation" in stated or ("hull" in stated and "h-representation" not in stated)
    rows = [[word for _, word in words[start : start + width]] for start in range(0, len(words), width)]
    cells: list[list[Cell]] = [[word if vertices else negated(word) for word in row[1:]] for row in rows]
    return Table(
        name,
        cells,
        [f"line {number}" for number, _ in words[::width]],
        [f"entry {j + 1}" for j in range(1, width)],
        ("each vertex read as an atom" if vertices else "each inequality `b a` read as the atom -a/b",),
        divisors=[row[0] for row in rows],
    )


def divided(table: Table, entries: EntryTexts, divisors: list[str]) -> EntryTexts:
    """Each row over its divisor. The precision is that of the numbers as written."""
    values = [_value(text, table.place(i)) for i, text in enumerate(divisors)]
    texts, of_divisors = [], of_texts(set(divisors))
    for i, (row, value) in enumerate(zip(entries.texts, values, strict=True)):
        if value <= 0:
            raise InputError(
                f"{table.place(i)} starts with {quote(divisors[i])}: a ray, or an inequality that the origin does "
                "not meet strictly, is not an atom. Centre the polytope, or leave the row out with --keep-rows."
            )
        if value == 1:
            texts.append(row)
            continue
        quotients = [str(_value(str(text), table.place(i)) / value) for text in row]
        # If a and b are off by e and f, then a/b is off by at most (e + f·|a/b|)/(b − f), and f is at most b/2.
        error = UPWARD.fma(tolerance([divisors[i]], of_divisors), largest(quotients), tolerance(row, entries.rounding))
        error = UPWARD.multiply(error, largest([str(2 / value)]))
        texts.append([Stated.of(text, error) for text in quotients])
    return replace(entries, texts=texts, rounding=entries.rounding if entries.rounding.digits else of_divisors)


def _value(text: str, place: str) -> fmpq:
    try:
        return plain_number(text)
    except InputError as error:
        raise InputError(f"{place}: {quote(text)} cannot be read: {error}.") from None
