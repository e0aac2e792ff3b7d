"""Choosing among a binary file's arrays, by the names under which the clustering benchmarks ship theirs."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from certify.exact.errors import InputError
from certify.read.layout import Layout
from certify.read.objects import object_table
from certify.read.table import Table
from certify.read.variables import Variable, choose

# The array of labels that goes with each array of points.
_LABELS = {
    "fea": "gnd",  # ORL, Extended Yale B and others, one point a row
    "x": "s",  # Hopkins155, in normalised coordinates
    "y": "s",  # the same in pixels
    "EYALEB_DATA": "EYALEB_LABEL",
}


@dataclass(frozen=True)
class Stored:
    """An array in a file, whose values are fetched only if it is chosen."""

    shape: tuple[int, ...]
    values: Callable[[], Any]
    numeric: bool = True


def chosen_array(name: str, arrays: Mapping[str, Stored], layout: Layout, vector: bool) -> Table:
    """The array that `layout` names, or else a benchmark's points or the only matrix, with any labels shipped."""
    labelled = [key for key in _LABELS if not vector and _is_labelled(arrays, key)]
    wanted = layout.variable or next(iter(labelled), None)
    if not vector and wanted in (None, "Y") and _is_faces_of_ssc(arrays):
        wanted, layout = "Y", replace(layout, stack=layout.stack or "classes")

    def read(array: Stored) -> Table:
        return object_table(array.values(), name, layout)

    variables = {key: Variable(array.shape, partial(read, array), array.numeric) for key, array in arrays.items()}
    table = choose(name, variables, wanted, vector)
    if wanted not in labelled:
        return table
    labels = [cell for row in object_table(arrays[_LABELS[wanted]].values(), name).cells for cell in row]
    height, width = len(table.cells), table.width
    if layout.rows is None and len(labels) == height and (wanted == "fea" or height != width):
        raise InputError(
            f"{name}: '{_LABELS[wanted]}' has a label for each of the {height} rows of '{wanted}'. Pass --rows for "
            f"{height} points in R^{width}, or --no-rows if the atoms are the columns."
        )
    return replace(table, labels=labels)


def _is_labelled(arrays: Mapping[str, Stored], key: str) -> bool:
    """Whether the file has this array and a vector of labels to match. `x` and `y` count only as tracks."""
    if key not in arrays or _LABELS[key] not in arrays:
        return False
    points, labels = arrays[key].shape, arrays[_LABELS[key]].shape
    count = math.prod(labels)
    fits = len(points) == 3 and points[:2] == (3, count) if _LABELS[key] == "s" else len(points) == 2
    return fits and count == max(labels, default=0) and count in points


def _is_faces_of_ssc(arrays: Mapping[str, Stored]) -> bool:
    """Extended Yale B as the code of SSC ships it: `Y` has a page for each subject, and `Ind` lists the trials."""
    return "Y" in arrays and len(arrays["Y"].shape) == 3 and any(key.partition("{")[0] == "Ind" for key in arrays)
