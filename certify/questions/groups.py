"""The sets of atoms that stand for subspaces in a question."""

from __future__ import annotations

from certify.kernel.cluster.proof import members_by_label
from certify.kernel.node import JSON
from certify.notation.words import printable


def groups_of(question: JSON) -> dict[str, list[int]]:
    """The inliers, or each class in order, under the plural names that messages use."""
    if "labels" in question:
        classes = members_by_label(question["labels"])
        return {f"the points of class {printable(label)}": atoms for label, atoms in classes.items()}
    return {"the inliers": sorted(question["inliers"])} if "inliers" in question else {}
