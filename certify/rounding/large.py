"""Large dictionaries from what was read or moved. Small ones are written out, which is plainer to read."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from certify.exact.errors import InputError
from certify.exact.linalg import Objects
from certify.kernel.large.arrays import TYPES, Binary, Matrix, Written
from certify.kernel.large.dictionary import Large
from certify.kernel.large.parts import Part, Parts

RANGE = 1e30  # atoms longer than this, or shorter than its reciprocal, do not suit doubles
_SHORT_INTEGER = re.compile("0|-?[1-9][0-9]{0,8}")


def narrowest(array: np.ndarray) -> Binary:
    """The same numbers, in the type that takes the least room."""
    with np.errstate(all="ignore"):
        fitting = (kind for kind in sorted(TYPES, key=lambda kind: np.dtype(kind).itemsize) if _fits(array, kind))
        return Binary(array.astype(next(fitting)))


def _fits(array: np.ndarray, kind: str) -> bool:
    return all((part.astype(kind) == part).all() for part in (array[:1], array))


def of_numbers(numbers: Objects) -> Matrix:
    """Rational numbers, in binary if all are doubles."""
    pairs = [(int(x.p), int(x.q)) for x in numbers.flat]
    if all(p.bit_length() <= 53 and q.bit_count() == 1 and q.bit_length() < 1000 for p, q in pairs):
        return narrowest(np.array([p / q for p, q in pairs]).reshape(numbers.shape))
    return Written([list(map(str, row)) for row in numbers])


def _of_texts(atoms: Sequence[list[str]]) -> Matrix:
    if all(map(_SHORT_INTEGER.fullmatch, atoms[0])):
        distinct = set().union(*atoms)
        if all(map(_SHORT_INTEGER.fullmatch, distinct)):
            values = {text: int(text) for text in distinct}
            return narrowest(np.array([list(map(values.__getitem__, atom)) for atom in atoms]))
    return Written(atoms)


def as_large(atoms: Sequence[list[str]], normalize: bool, extra: tuple[str, ...]) -> Large | None:
    """None unless the atoms are rational, of moderate length and not zero."""
    with suppress(InputError):
        rows = atoms if isinstance(atoms, Matrix) else _of_texts(atoms)
        sizes = np.abs(rows.floats.mid).max(1)
        if sizes.min() > 1 / RANGE and sizes.max() < RANGE:
            return Large(Parts([Part(np.arange(len(rows)), rows)]), False, normalize, extra)
    return None


def with_moved(data: Large, moved: Mapping[int, tuple[Objects, Objects]], extra: tuple[str, ...]) -> Large | None:
    """A dictionary that was read, with each moved atom given by some rows and its weights on them.

    None if the numbers are too long for that form.
    """
    sharing: dict[int, list[int]] = {}
    for j, (rows, _) in moved.items():
        sharing.setdefault(id(rows), []).append(j)
    with suppress(InputError):
        parts = [
            Part(np.array(atoms), of_numbers(moved[atoms[0]][0]), of_numbers(np.array([moved[j][1] for j in atoms])))
            for atoms in sharing.values()
        ]
        if len(rest := np.delete(data.atoms, list(moved))):
            read = data.parts.each[0].rows
            kept = Binary(read.array[rest]) if isinstance(read, Binary) else Written([read[j] for j in rest])
            parts.append(Part(rest, kept))
        return Large(Parts(parts), False, data.normalize, extra)
    return None
