"""From the sizes that the user gave, some or none, to a whole box."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from certify.exact.errors import InputError
from certify.exact.grammar import quote
from certify.logic.box import Box
from certify.questions.hunt.conjecture import MOST_ATOMS, MOST_CLASSES, Conjecture
from certify.questions.options import whole

LIMITS = {"atoms": MOST_ATOMS, "dimension": 16, "inliers": 64, "outliers": 63, "rank": 16, "classes": MOST_CLASSES}
SIZES = {
    "check": ("atoms", "dimension", "inliers", "outliers", "rank"),
    "sparsity": ("atoms", "dimension"),
    "cluster": ("atoms", "dimension", "classes", "rank"),
}
MOST_ENTRY = 10**6
MOST_SWEPT_ENTRY = 100
MOST_VECTORS = 2 * 10**6  # that an exhaustive hunt chooses its atoms from


def written(span: range) -> str:
    return str(span[0]) if len(span) == 1 else f"{span[0]}-{span[-1]}"


def _span(name: str, given: Any) -> range:
    """3, "3", "2-4", (2, 4) or range(2, 5)."""
    if isinstance(given, range) and given and given.step == 1:
        given = given[0], given[-1]
    text = "-".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
    least, match = int(name != "outliers"), re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", text)
    if not match or not least <= int(match[1]) <= int(match[2] or match[1]) <= LIMITS[name]:
        raise InputError(
            f"--{name} takes a count from {least} to {LIMITS[name]}, or a range such as 2-4, not {quote(text)}."
        )
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def _swept(question: str, given: Mapping[str, range], level: int, classes: int) -> dict[str, int]:
    """The default ends of an exhaustive box: small, but with room for whatever sizes are given."""
    top = {name: span[-1] for name, span in given.items()}
    rank = top.get("rank", 1)
    atoms = {
        "check": max(4, top.get("inliers", rank) + top.get("outliers", 1)),
        "sparsity": max(4, level + 1),
        "cluster": max(6, top.get("classes", classes) * (rank + 1)),
    }[question]
    atoms, dimension = top.get("atoms", atoms), top.get("dimension", max(3, rank + 1, level + 1))
    return {
        "atoms": atoms,
        "dimension": dimension,
        "inliers": atoms,
        "outliers": atoms - 1,
        "rank": min(atoms, dimension),
        "classes": max(2, classes),
    }


def box_of(conjecture: Conjecture, classes: int, sizes: Mapping[str, Any], entry: Any, exhaustive: bool) -> Box:
    """`classes` is the fewest that the statement's labels need."""
    question, level = conjecture.question, conjecture.least_atoms
    given = {name: _span(name, size) for name, size in sizes.items() if size is not None}
    for name in given.keys() - SIZES[question]:
        own = ", ".join(f"--{size}" for size in SIZES[question])
        raise InputError(f"--{name} does not apply to a statement about `{question}`, whose sizes are {own}.")
    named = conjecture.statement.names if conjecture.statement else ()
    ends = _swept(question, given, level, classes) if exhaustive else LIMITS | {"classes": max(3, classes)}
    starts = {"outliers": 0, "atoms": level, "classes": classes}
    if "classes" in named:
        ends["classes"] = MOST_CLASSES
    spans = {}
    for name in SIZES[question]:
        usual = {"outliers": 1, "classes": 2}.get(name, 0) if exhaustive and name not in named else 0
        span = given.get(name, range(usual, min(ends[name], LIMITS[name]) + 1))
        spans[name] = range(max(span.start, starts.get(name, 1)), span.stop)
    if entry is None:
        entry = MOST_ENTRY if not exhaustive else 1 if question == "cluster" or spans["dimension"].stop > 5 else 2
    box = Box(
        question,
        spans,
        whole("max-entry", entry, 1, MOST_SWEPT_ENTRY if exhaustive else MOST_ENTRY),
        conjecture.normalize,
    )
    if not all(spans.values()) or not _inhabited(box):
        raise InputError("No dictionary has all of these sizes. Widen or drop one of them.")
    if exhaustive and (2 * box.entry + 1) ** spans["dimension"][-1] > MOST_VECTORS:
        raise InputError(
            f"--exhaustive chooses atoms from at most {MOST_VECTORS:,} vectors. Lower --dimension or --max-entry."
        )
    return box


def _inhabited(box: Box) -> bool:
    rank = box.sizes.get("rank", [1])[0]
    if box.question == "check":
        fits = any(groups[0] >= rank for atoms in box.sizes["atoms"] for groups in box.splits(atoms))
    else:
        fits = box.sizes.get("classes", [1])[0] * rank <= box.sizes["atoms"][-1]
    return fits and rank <= box.sizes["dimension"][-1]
