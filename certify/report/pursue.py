"""The report of `pursue`: each step of OMP, and BP's minimiser with its dual certificate."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any, cast

import numpy as np

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.pursuit.omp import MOST_STATES
from certify.kernel.pursuit.proof import Pursuit
from certify.notation.digits import shown, signed
from certify.notation.words import index_list, plural, printable
from certify.report.common import Report, heading, notes, paragraph, table
from certify.results.pursuit import (
    MOST_ENTRIES,
    Branch,
    Minimiser,
    Numbers,
    branches,
    leading_branch,
    minimiser,
    signal,
)

MOST_STEPS, MOST_BRANCHES = 24, 12  # in the text
SECONDS = 3  # for the numbers of one part of the text


def _terms(numbers: Numbers, atoms: list[int], letter: str = "x") -> str:
    listed = atoms[:MOST_STEPS]
    values = Numbers(numbers.proof, lambda t: numbers.formula(t)[listed]).to_json()
    terms = [f"{letter}{j} = {signed(value)}" for j, value in zip(listed, values, strict=True)]
    return ", ".join(terms + ["..."] * (len(atoms) > MOST_STEPS)) or "all 0"


def _atoms(proof: Pursuit, atoms: Any) -> str:
    """Atoms in the order given, with the outliers marked."""
    marked = [f"{j}{'*' * (j in proof.outliers)}" for j in atoms]
    return ", ".join(marked if len(marked) <= MOST_STEPS else [*marked[:MOST_STEPS], "..."])


def _labelled(rows: list[tuple[str, str]], indent: int) -> Iterator[str]:
    width = indent + max(len(label) for label, _ in rows) + 2
    for label, text in rows:
        for k, line in enumerate(paragraph(text.replace(" = ", "\0=\0"), width)):
            yield ((" " * indent + label * (k == 0)).ljust(width) + line.lstrip()).replace("\0", " ")


def _steps(proof: Pursuit, branch: Branch) -> Iterator[str]:
    for k, step in enumerate(branch.steps[:MOST_STEPS], 1):
        tie = f", in a tie of atoms {_atoms(proof, step.choices)}" * (len(step.choices) > 1)
        correlations = repr(step.correlations)
        if proof.dictionary.count > MOST_ENTRIES:
            keenest = np.argsort(-np.abs(step.correlations.floats), kind="stable")[:3].tolist()
            shown_first = list(dict.fromkeys([step.atom, *keenest]))[:3]
            correlations = "the largest are " + _terms(step.correlations, shown_first, "c")
        yield from paragraph(f"Step {k} selects atom {_atoms(proof, [step.atom])}{tie}.", 2)
        yield from _labelled([("correlations", correlations), ("residual", repr(step.residual))], 4)
    if len(branch.atoms) > MOST_STEPS:
        yield f"  ... and {len(branch.atoms) - MOST_STEPS} more steps; Python has them in `steps`."


def _omp(proof: Pursuit, branch: Branch) -> Iterator[str]:
    count = proof.branches.count if proof.branches else None
    if not branch.atoms:
        yield "OMP selects nothing: the signal is orthogonal to every atom."
        return
    if count is None and all(len(step.choices) == 1 for step in branch.steps):
        count = 1
    ties = "meets ties" if count is None else f"meets ties, and has {count:,} branches" if count > 1 else "meets no tie"
    yield f"OMP {ties}.{' One of them:' * (count != 1)}"
    yield from _steps(proof, branch)
    yield from _labelled([("Coefficients:", _terms(branch.coefficients, sorted(branch.atoms)))], 2)
    if count is None:
        yield f"  Not every branch was followed; the limit is {MOST_STATES:,} different residuals."
    elif count > 1 and proof.branches:
        listed = list(islice(branches(proof), MOST_BRANCHES))
        rows = [(_atoms(proof, each.atoms), _terms(each.coefficients, sorted(each.atoms))) for each in listed]
        yield from table([("Branch, in order of selection", "Coefficients"), *rows], indent=2)
        if count > len(listed):
            rest = f"... and {count - len(listed):,} more. Together they select atoms"
            yield from paragraph(f"{rest} {_atoms(proof, proof.branches.selected)}.", 2)


def _bp(report: Report, proof: Pursuit, found: Minimiser) -> Iterator[str]:
    norm = report.claims.get("values", {}).get("l1_norm")
    many = "many minimisers. This one uses every atom that any of them does"
    yield f"BP has {'a unique minimiser' if found.unique else many}."
    rows = [
        *([("l1 norm", shown(norm))] if norm else []),
        ("support", _atoms(proof, found.support) or "empty"),
        ("minimiser", _terms(found.coefficients, found.support)),
    ]
    if proof.dictionary.normalize:
        rows.append(("on the atoms as written", _terms(found.as_written, found.support, "c")))
    rows += [("dual certificate", repr(found.dual)), ("its correlations", repr(found.dual_products))]
    yield from _labelled(rows, 2)
    yield "  Those are the signs of the coefficients on the support, and less than 1 in size everywhere else."


def _verdicts(report: Report, proof: Pursuit) -> Iterator[str]:
    sentences = {
        "omp": (
            "OMP never selects an outlier",
            "Some branches select an outlier, and some do not",
            "OMP selects an outlier",
        ),
        "bp": (
            "Every minimiser is subspace-sparse",
            "Some minimisers use an outlier, and some do not",
            "BP uses an outlier",
        ),
    }
    rows = []
    for name, (holds, tie, fails) in sentences.items():
        if verdict := report.verdict(name):
            text = holds if verdict == "holds" else tie if name in report.claims["ties"] else fails
            if name in report.claims["ties_undecided"]:
                text = f"At least one {'branch' if name == 'omp' else 'minimiser'} takes an outlier"
            if name == "bp" and proof.in_span is False:
                text = "There is no representation at all"
            rows.append((name.upper(), report.word(name), f"{text}." * (verdict != "undecided")))
    yield from ["", *table(rows)] if rows else []


def _in_time(part: Iterator[str]) -> Iterator[str]:
    """As much of a part as there is time to work out, after an empty line."""
    found = [""]
    try:
        with time_limit(SECONDS):
            found.extend(part)
    except (OutOfTime, Undecided):
        found.append("  ... the rest would take too long to write out; the certificate and Python have it.")
    return iter(found)


def lines(report: Report) -> Iterator[str]:
    proof = cast(Pursuit, report.proof)
    d, inliers = proof.dictionary, proof.inliers.tolist()
    split = f"; {plural(len(inliers), 'inlier')}: {index_list(inliers)}" * ("inliers" in proof.question)
    yield from paragraph(f"{heading(report)}{split}, counting from 0.{' * marks an outlier.' * bool(proof.outliers)}")
    yield from paragraph(f"Signal: {signal(proof)!r}{', which is zero' * (not any(proof.target.row))}.")
    scale = "the normalised atoms" if d.normalize else "the atoms as written"
    vectors = " Vectors are coefficients on the atoms as written." * d.is_gram
    yield from paragraph(f"Correlations and the coefficients x are for {scale}.{vectors}")
    if withheld := report.claims.get("within_rounding"):
        yield ""
        yield from paragraph(
            f"The rounding decides these results, which are withheld: {printable(', '.join(withheld))}. What follows "
            "shows the pursuits on the numbers taken literally, rounding errors and all."
        )
    if proof.in_span is False:
        distance = report.claims.get("values", {}).get("residual_norm")
        yield ""
        yield from paragraph(
            f"The signal lies outside the span of the atoms{f' (by {shown(distance)})' if distance else ''}. "
            "So BP has no solution, and OMP ends at the signal's projection, with a residual other than 0."
        )
    if branch := leading_branch(proof):
        yield from _in_time(_omp(proof, branch))
    if found := minimiser(proof):
        yield from _in_time(_bp(report, proof, found))
    yield from _verdicts(report, proof)
    yield from notes(report.notes)
