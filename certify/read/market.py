"""Matrix Market files. SciPy's reader would round their decimals to doubles, so they are cut up here."""

import re
from collections.abc import Iterator, Sequence

from certify.exact.errors import InputError
from certify.read.cells import PLAIN, complaint, is_zero, negated, tidy
from certify.read.limits import check_shape
from certify.read.table import Cell, Line, Table
from certify.read.text import without_comments

_BANNER = re.compile(
    r"%%?matrixmarket\s+matrix\s+(array|coordinate)\s+(real|double|integer|unsigned-integer|complex|pattern)\s+"
    r"(general|symmetric|skew-symmetric|hermitian)"
)
_INTEGER = re.compile(r"[0-9]{1,18}")


def market_table(name: str, lines: Sequence[Line]) -> Table | None:
    """The matrix of a Matrix Market text; None for any other text."""
    if not lines or not re.match("%+matrixmarket", first := lines[0][1].strip().lower()):
        return None
    if not (banner := _BANNER.fullmatch(first)):
        raise InputError(f"{name}: expected a first line such as %%MatrixMarket matrix coordinate real general.")
    storage, field, symmetry = banner.groups()
    listed = storage == "coordinate"
    (_, size), *body = [(number, line.split()) for number, line in without_comments(lines)] or [(0, [])]
    if len(size) != 2 + listed or not all(map(_INTEGER.fullmatch, size)) or not min(map(int, size[:2])):
        raise InputError(f"{name}: expected the numbers of rows and columns{' and entries' * listed} on the next line.")
    height, width = int(size[0]), int(size[1])
    check_shape((height, width), name)
    if symmetry != "general" and height != width:
        raise InputError(f"{name} is {height} x {width}, so it cannot be {symmetry}. Mend its first line.")
    stored = [] if listed else list(_stored(height, width, symmetry))
    if len(body) != (count := int(size[2]) if listed else len(stored)):
        raise InputError(f"{name} announces {count} entries but lists {len(body)}. It may be cut short: save it again.")

    values: dict[tuple[int, int], str] = {}
    for k, (number, words) in enumerate(body):
        place = f"{name}, line {number}"
        i, j = _position(words, height, width, place) if listed else stored[k]
        if (i, j) in values:
            raise InputError(f"{place}: entry ({i + 1}, {j + 1}) is given twice. Keep one.")
        real, imaginary = _value(words[2 * listed :], field, place)
        values[i, j] = _cell(real, imaginary)
        if symmetry != "general" and i != j:
            mirrored = negated(real) if symmetry == "skew-symmetric" else real
            values[j, i] = _cell(mirrored, imaginary if symmetry == "symmetric" else negated(imaginary))
    cells: list[list[Cell]] = [[values.get((i, j), "0") for j in range(width)] for i in range(height)]
    return Table(name, cells, [f"row {i + 1}" for i in range(height)], [f"column {j + 1}" for j in range(width)])


def _stored(height: int, width: int, symmetry: str) -> Iterator[tuple[int, int]]:
    """A dense file runs down the columns, and holds only the lower triangle of a symmetric matrix."""
    for j in range(width):
        for i in range(0 if symmetry == "general" else j + (symmetry == "skew-symmetric"), height):
            yield i, j


def _position(words: list[str], height: int, width: int, place: str) -> tuple[int, int]:
    if len(words) >= 2 and all(map(_INTEGER.fullmatch, words[:2])):
        i, j = int(words[0]) - 1, int(words[1]) - 1
        if 0 <= i < height and 0 <= j < width:
            return i, j
    raise InputError(f"{place}: expected a row from 1 to {height} and a column from 1 to {width}.")


def _cell(real: str, imaginary: str) -> str:
    return real if is_zero(imaginary) else f"{real}+{imaginary.lstrip('+')}i"


def _value(words: list[str], field: str, place: str) -> tuple[str, str]:
    """The real part and the imaginary part."""
    if len(words) != (count := {"pattern": 0, "complex": 2}.get(field, 1)):
        raise InputError(f"{place} has {len(words)} values, but a {field} matrix has {count} for each entry.")
    parts = [tidy(word) for word in words] or ["1"]
    for part in parts:
        if not PLAIN.fullmatch(part):
            raise InputError(f"{place}: {complaint(part)}.")
    return parts[0], parts[1] if field == "complex" else "0"
