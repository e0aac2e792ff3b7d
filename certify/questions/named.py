"""A dictionary of the catalogue, where a file could stand."""

import os
import re
from dataclasses import replace
from typing import Any

from certify.catalogue.entry import Entry
from certify.exact.errors import InputError
from certify.read import Layout, Source, indices, load
from certify.read.labels import ToLabel, labels_of

# No dot and no slash, so that a mistyped path is never taken for a name.
_NAME = re.compile(r"(?=.*[A-Za-z])[\w ,()×+-]{1,500}")


def looked_up(given: Any) -> Any:
    """The catalogue's dictionary, if `given` is a name that no file has; otherwise `given` itself.

    >>> looked_up("simplex 2").name, looked_up("simplex.csv")
    ('simplex 2', 'simplex.csv')
    """
    if not isinstance(given, str) or not _NAME.fullmatch(given) or ")," in given:
        return given
    if os.path.lexists(given) and not os.path.isdir(given):
        return given
    from certify.catalogue import families

    try:
        return families.build(given)
    except InputError as error:
        raise InputError(f"cannot read {given!r}: no file has that name, and {error}") from None


def entry_source(entry: Entry, layout: Layout, given: Any = None) -> Source:
    """The atoms that the layout keeps, with the labels given or their own. An entry has its own orientation."""

    def kept(by_row: bool, count: int) -> list[int]:
        spec, option = (layout.keep_rows, "--keep-rows") if by_row else (layout.columns, "--columns")
        return list(range(count)) if spec is None else indices(spec, count, option)

    atoms = kept(bool(layout.rows), len(entry.atoms))
    coordinates = kept(not layout.rows, len(entry.atoms[0]))
    if entry.gram and coordinates not in (atoms, list(range(len(entry.atoms)))):
        raise InputError(f"{entry.name} is a Gram matrix, so it has no coordinates. Choose only its atoms.")
    texts = [[entry.atoms[j][i] for i in (atoms if entry.gram else coordinates)] for j in atoms]
    if layout.flat_shape() not in (None, (len(coordinates), len(atoms))):
        raise InputError(f"{entry.name} has a shape of its own, {len(coordinates)}x{len(atoms)}. Drop --shape.")
    labels = tuple(entry.labels[j] for j in atoms) if entry.labels else None
    if given is not None:
        labels = tuple(labels_of(given, ToLabel(entry.name, atoms, len(entry.atoms), len(coordinates))))
    if any("I" in text for atom in texts for text in atom):
        return replace(load(texts, Layout(rows=True)), name=entry.name, notes=(), labels=labels, places=None)
    return Source(texts, entry.name, labels=labels, gram=entry.gram)
