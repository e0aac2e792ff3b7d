"""The catalogue of classical dictionaries."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from certify.catalogue import families
from certify.catalogue.entry import Entry
from certify.catalogue.families import Listed
from certify.exact.errors import InputError
from certify.questions.files import check_writable, write_atomically
from certify.questions.keywords import suggesting


def labels_path(output: str | os.PathLike[str]) -> Path:
    """Where the labels of a saved dictionary go."""
    return Path(output).with_suffix(".labels.txt")


def save_atoms(path: str | os.PathLike[str], table: str, labels: Sequence[str] | None) -> None:
    """Write a table of atoms, and any labels beside it. If the labels have no place, neither is written."""
    if labels:
        check_writable(labels_path(path))
    write_atomically(path, table)
    if labels:
        write_atomically(labels_path(path), "".join(f"{label}\n" for label in labels))


@suggesting
def catalog(
    name: str | None = None, *sizes: int, seed: int = 0, output: str | os.PathLike[str] | None = None
) -> Entry | list[Listed]:
    """A classical dictionary, which every question accepts as it is; or, without a name, the list of them.

    `sizes` follow the name as they do in the list, and `seed` chooses among the members of a random family.
    `output` saves it as CSV, and its labels, if it has any, beside it.

    >>> from certify import geometry
    >>> geometry(catalog("icosahedron")).dual_points
    20
    """
    if name is None and output is not None:
        raise InputError("Name the dictionary to save, such as icosahedron.")
    if name is None:
        return families.listing()
    check_writable(output)
    entry = families.build(name, sizes, seed)
    if output is not None:
        save_atoms(output, entry.csv(), entry.labels)
    return entry
