"""The kernel's exact tables of angles, and what they cost."""

from __future__ import annotations

import math

from flint import fmpq

from certify.exact.decide import Rows
from certify.kernel.dictionary import Dictionary
from certify.kernel.partition.split import Split
from certify.kernel.partition.symmetry_rules import TABLES, Tables
from certify.kernel.symmetry.angles import MOST_ATOMS, rescaled


def table_seconds(d: Dictionary, atoms: Rows) -> float:
    """About how long the rule `angles` takes. Only irrational coordinates make it slow."""
    if len(atoms) > MOST_ATOMS:
        return math.inf
    degree, pairs = d.entries.field.degree, len(atoms) ** 2
    if d.is_gram:
        return pairs * 2e-6
    if degree == 1 or all(type(x) is fmpq for x in rescaled(d, atoms).flat):
        return pairs * 2e-7
    return pairs * d.dimension * (2 + degree / 2) * 1e-6


def tables_of(proof: Split, whole: bool) -> Tables:
    """The tables of the inliers' angles; if `whole`, with the outliers'."""
    if proof.fact(TABLES[whole]) is None:
        proof.accept({"rule": "angles", "outliers": whole})
    return TABLES[whole].among(proof.findings)[0]
