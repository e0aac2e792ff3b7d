"""Dictionaries in parts, decoded as docs/certificate.md says. Nothing here comes from `certify`."""

from base64 import b64decode
from fractions import Fraction

import numpy as np


def fractions(matrix):
    if isinstance(matrix, dict):
        numbers = np.frombuffer(b64decode(matrix["base64"]), np.dtype(matrix["type"]).newbyteorder("<"))
        matrix = numbers.reshape(-1, matrix["width"]).tolist()
    return np.array([list(map(Fraction, row)) for row in matrix], object)


def _atoms(parts):
    atoms = {}
    for part in parts:
        rows = fractions(part["rows"])
        atoms |= zip(part["atoms"], fractions(part["weights"]) @ rows if "weights" in part else rows, strict=True)
    return [list(map(str, atoms[j])) for j in range(len(atoms))]


def written_out(node):
    """A certificate, or some of it, with `atoms` in place of all `parts`."""
    if not isinstance(node, dict):
        return node
    if "parts" in node:
        return {"atoms": _atoms(node["parts"]), "normalize": node["normalize"]}
    return {key: written_out(child) for key, child in node.items()}
