"""What goes wrong in `sparsity`, and where: the numbers on the support that breaks each condition."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

import numpy as np

from certify.exact.real import Maximum
from certify.exact.tiers import Array, Tier
from certify.kernel.conditions import CONDITIONS
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.sparsity import Sparsity
from certify.notation.formula import joined, math
from certify.notation.tex import related
from certify.report.common import Report
from certify.report.terms import SYMBOLS, TITLES
from certify.report.typeset.document import Block, Heading, say
from certify.report.worked import basis_pursuit
from certify.report.worked.numbers import worked_value, worked_vector
from certify.results.breaks import Break, breaking

MOST_TERMS = 12


def _coherence(proof: Sparsity, size: int, found: Break) -> Block:
    d, (first, second) = proof.dictionary, sorted(found.support)
    return say(
        r"The product of atoms $@$ and $@$ has the size $\mu(\Pi) = @$, which is not below $1/(2M-1) = 1/@$.",
        first,
        second,
        worked_value(d, d.coherence),
        2 * size - 1,
    )


def _babel(report: Report, proof: Sparsity, size: int, found: Break) -> Block:
    d, (atom, *nearest) = proof.dictionary, found.support
    sums = [worked_value(d, proof.babel_function(m)) for m in (size, size - 1)]
    return say(
        r"The sizes of the products of atom @ with @ add up to $\mu_1(@) = @$. "
        r"With $\mu_1(@) = @$, that makes at least 1.",
        report.named(atom),
        report.named(*sorted(nearest)),
        size,
        sums[0],
        size - 1,
        sums[1],
    )


def _null_vector(report: Report, z: Signal, support: list[int]) -> Block:
    inside = np.isin(z.atoms, support)
    zero = say(r"The $x_j\,\phi_j$ add up to 0 for $@$.", basis_pursuit.terms(z)).line
    if inside.all():
        return say("@ So these atoms are dependent.", zero)
    costs = (
        basis_pursuit.cost(replace(z, atoms=z.atoms[k], coefficients=z.coefficients[k])) for k in (inside, ~inside)
    )
    return say(
        r"@ So the atoms @ give a signal with the $\ell_1$ norm $@$, and the other ones give it too, with $@$.",
        zero,
        report.named(*support),
        *(worked_value(z.dictionary, cost) for cost in costs),
    )


def _omp(report: Report, partition: Partition) -> Block:
    d, support, outliers = partition.dictionary, partition.inliers, partition.outliers
    ratio = worked_value(d, partition.value("omp_ratio"))
    if d.is_complex or len(support) > MOST_TERMS:
        return say(
            r"The atoms @ need an $\ell_1$ norm of $@$ to give another's projection.", report.named(*support), ratio
        )

    def coefficients(t: Tier, rows: Array) -> Array:
        return t.solve(d.gram(t, support, support), d.gram(t, support, outliers[rows])).mT

    worst = Maximum(lambda t, rows: t.abs(coefficients(t, rows)).sum(-1), len(outliers), len(support))
    values = worked_vector(d, lambda t: coefficients(t, np.array([worst.row]))[0])
    return say(
        r"The projection of atom @ onto the span of @ has the coefficients $@$. Their sizes add up to $@$, "
        "which is not below 1. So OMP can select that atom first, on the signal whose products with the support are "
        "those coefficients' signs.",
        report.named(int(outliers[worst.row])),
        report.named(*support.tolist()),
        joined(math("x_{@} = @", j, x) for j, x in zip(support.tolist(), values, strict=True)),
        worked_value(d, worst),
    )


def _sides(report: Report, name: str, partition: Partition) -> Block:
    left, right = (worked_value(partition.dictionary, side) for side in partition.sides(name))
    symbols = [SYMBOLS[value] for value in CONDITIONS[name].values]
    return say(
        r"With the atoms @ as $\Phi$ and the rest as $\Psi$, $@$ is not below $@$: $@$ and $@$.",
        report.named(*partition.inliers.tolist()),
        *symbols,
        *map(related, symbols, (left, right)),
    )


def _worked(report: Report, proof: Sparsity, name: str, size: int, found: Break) -> Iterator[Block]:
    atoms = np.array(found.support)
    if found.null_vector:
        yield _null_vector(report, found.null_vector, found.support)
    elif name == "theorem14":
        yield _coherence(proof, size, found)
    elif name == "babel":
        yield _babel(report, proof, size, found)
    elif found.partition and found.own and name in ("prc", "drc"):
        yield _sides(report, name, found.partition)
    elif found.partition and found.own and name == "bp":
        yield say("Take the atoms @ as the inliers.", report.named(*found.support))
        yield from basis_pursuit.failure(found.partition)
    elif found.partition and found.cause in ("omp", "bp") and proof.dictionary.rank(atoms) == len(atoms):
        yield _omp(report, found.partition)  # the PRC and the DRC fail with it


def faults(report: Report, sizes: Mapping[str, int]) -> Iterator[Block]:
    """`sizes` holds the size at which each condition fails."""
    proof = cast(Sparsity, report.proof)
    for name, size in sizes.items():
        if (found := breaking(proof, name, size)) and (blocks := list(_worked(report, proof, name, size, found))):
            yield Heading(f"What goes wrong at M = {size}: {TITLES[name]}")
            yield from blocks
