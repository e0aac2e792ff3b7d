"""What `pursue` proves, and its steps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

import numpy as np

from certify.kernel.pursuit.proof import Pursuit
from certify.notation.formula import Math, math
from certify.notation.tex import index_set, vector, written
from certify.notation.words import index_list
from certify.report.common import Report, heading
from certify.report.typeset import setting
from certify.report.typeset.document import Block, Heading, Line, Listing, Table, header, line, say
from certify.report.typeset.working import worked_vector
from certify.results import pursuit

MOST_ENTRIES, MOST_STEPS = 12, 12
_MEANINGS = {
    "omp": ("OMP selects only inliers, however ties are broken.", "OMP can select an outlier."),
    "bp": ("Every BP solution is subspace-sparse.", "Some BP solution uses an outlier."),
}


def _vector(numbers: pursuit.Numbers) -> Math:
    entries = worked_vector(numbers.proof.dictionary, lambda t: np.asarray(numbers.formula(t))[: MOST_ENTRIES + 1])
    return vector(entries[:MOST_ENTRIES] + [math(r"\dots")] * (len(entries) > MOST_ENTRIES))


def given(report: Report) -> Iterator[Block]:
    proof = cast(Pursuit, report.proof)
    if "inliers" in proof.question:
        yield setting.split(proof.inliers.tolist(), proof.dictionary.count)
    signal = proof.question["signal"]
    texts = signal.get("coordinates") or signal.get("coefficients", [])
    lead, parts = r"Let the signal $\xi$ have the coordinates", []
    if "atoms" in signal:
        lead = r"Let the signal $\xi$ combine the $a_j$ for $j$ = @, with the coefficients"
        parts = [", ".join(map(str, signal["atoms"]))]
    if (size := sum(map(len, texts))) > setting.MOST_CHARACTERS:
        yield say(lead + " that are stored in the certificate.", *parts)
    elif size <= 60 and (typeset := vector(list(map(written, texts)))).width <= 60 and len(typeset.tex) < 600:
        yield say(lead + " $@$.", *parts, typeset)
    else:
        yield from (say(lead, *parts), Listing([f"({', '.join(texts)})"]))


def _facts(report: Report) -> Iterator[Line]:
    claims, values = report.claims, report.claims.get("values", {})
    if claims.get("in_span") is False:
        yield line(r"The signal lies outside the span of $\Pi$, so BP has no solution.")
        if "residual_norm" in values:
            yield ["Its distance from the span is ", *setting.stated(math("d"), values["residual_norm"]), "."]
    elif claims.get("in_span") and "support" in claims and "unique" in claims:
        which = "one solution, with support" if claims["unique"] else "many solutions, whose supports have the union"
        yield line("BP has @ $@$.", which, index_set(claims["support"]))
        if "l1_norm" in values:
            yield [*line(r"The least $\ell_1$ norm is "), *setting.stated(math(r"p(\Pi, \xi)"), values["l1_norm"]), "."]
    if "branch_count" in claims and "selected" in claims:
        count, selected = claims["branch_count"], index_set(claims["selected"])
        if count == 1:
            yield line("OMP meets no tie, and selects the atoms $@$.", selected)
        else:
            yield line("Ties let OMP run in $@$ ways, which together select the atoms $@$.", count, selected)
    for name, meanings in _MEANINGS.items():
        verdict = report.verdict(name)
        if verdict == "holds" or (verdict == "fails" and (name == "omp" or claims.get("in_span"))):
            yield line(meanings[verdict == "fails"])


def statement(report: Report) -> Iterator[Block]:
    yield say("Then the following hold.")
    yield from setting.listed(list(_facts(report)))


def _steps(branch: pursuit.Branch) -> Iterator[Block]:
    rows: list[list[Line]] = [
        [
            [str(k)],
            [_vector(step.correlations)],
            [str(step.atom) + f" (a tie of {index_list(sorted(step.choices))})" * (len(step.choices) > 1)],
            [_vector(step.residual)],
        ]
        for k, step in enumerate(branch.steps[:MOST_STEPS], 1)
    ]
    if rows:
        yield Table(header("Step", r"Correlations $\Pi^\top \eta$", "Selects", r"New residual $\eta$"), rows)
    if len(branch.atoms) > len(rows):
        yield say("There are @ more steps.", len(branch.atoms) - len(rows))
    yield say("OMP ends with the coefficients $x = @$.", _vector(branch.coefficients))


def _minimiser(found: pursuit.Minimiser) -> Block:
    return say(
        r"BP is solved by $x = @$. The dual vector $\omega = @$ proves it, since its correlations $@$ are the signs of "
        "$x$ on the support, and less than 1 in size elsewhere.",
        *map(_vector, (found.coefficients, found.dual, found.dual_products)),
    )


def _scale(proof: Pursuit) -> Block:
    d = proof.dictionary
    return say(
        "The coefficients $x$ are for the atoms @.@",
        "once normalised" if d.normalize else "as written",
        " Vectors are given by their coefficients on the atoms as written." * d.is_gram,
    )


def display(report: Report) -> Iterator[Block]:
    proof = cast(Pursuit, report.proof)
    yield say("@.", heading(report))
    yield from given(report)
    yield from setting.listed(list(_facts(report)))
    if branch := pursuit.leading_branch(proof):
        yield from _steps(branch)
    if found := pursuit.minimiser(proof):
        yield _minimiser(found)
    yield _scale(proof)


def working(report: Report) -> Iterator[Block]:
    proof = cast(Pursuit, report.proof)
    yield _scale(proof)
    if branch := pursuit.leading_branch(proof):
        yield Heading("Orthogonal matching pursuit")
        yield say(
            r"The residual starts as $\xi$. Each step selects an atom whose correlation with it is largest in size, "
            r"and the new residual is the part of $\xi$ that is orthogonal to all the atoms selected (Section 2.1)."
        )
        yield from _steps(branch)
    if found := pursuit.minimiser(proof):
        yield Heading("Basis pursuit")
        yield say(r"Problem (5) seeks the least $\Vert x\Vert_1$ with $\Pi x = \xi$, and (6) is its dual.")
        yield _minimiser(found)
    yield Heading("The outcome")
    yield from setting.listed(list(_facts(report)))
