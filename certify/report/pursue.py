"""The words of `pursue`: each step of OMP, and BP's minimiser with its dual vector."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import cast

import numpy as np

from certify.kernel.pursuit.omp import MOST_STATES
from certify.kernel.pursuit.proof import Pursuit
from certify.notation.digits import signed
from certify.notation.formula import Math
from certify.notation.tex import figures, value, vector, written
from certify.notation.words import plural
from certify.report import subject, tolerance
from certify.report.common import Report, in_time, remarks, stated
from certify.report.terms import SYMBOLS, TITLES
from certify.report.typeset.document import Block, Heading, Items, Line, Listing, Tabular, Together, header, line, say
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

MOST_STEPS, MOST_BRANCHES = 24, 12
SECONDS = 3  # for the numbers of one pursuit
HOW_OMP_WORKS = (
    r"OMP's residual starts as $\xi$. Each step selects an atom whose correlation with it is largest in size, and "
    r"the new residual is the part of $\xi$ that is orthogonal to all the atoms selected (Section 2.1)."
)
MEANINGS = {  # by the relation that is proved
    "omp": {
        "<": "OMP never selects an outlier",
        "=": "some branches of OMP select an outlier, and some do not",
        ">=": "at least one branch of OMP takes an outlier",
        ">": "OMP selects an outlier",
    },
    "bp": {
        "<": "every minimiser of BP is subspace-sparse",
        "=": "some minimisers of BP use an outlier, and some do not",
        ">=": "at least one minimiser of BP takes an outlier",
        ">": "BP uses an outlier",
    },
    "lasso": {
        "<": "every minimiser of the Lasso uses only inliers",
        "=": "some minimisers of the Lasso use an outlier, and some do not",
        ">=": "at least one minimiser of the Lasso takes an outlier",
        ">": "the Lasso uses an outlier",
    },
}


def terms(numbers: Numbers, atoms: list[int], letter: str = "x") -> Line:
    listed = atoms[:MOST_STEPS]
    values = [figures(signed(x)) for x in numbers.at(listed).to_json()]
    terms = [
        Math(f"{letter}_{{{j}}} = {x.tex}", f"{letter}{j} = {x.plain}") for j, x in zip(listed, values, strict=True)
    ]
    return line(", ".join("@" for _ in terms) or "all 0", *terms) + ([", ..."] if len(atoms) > MOST_STEPS else [])


def marked(report: Report, atoms: Iterable[int]) -> str:
    """Atoms in the order given, with the outliers marked."""
    outliers = cast(Pursuit, report.proof).outliers
    names = [report.named(j) + ("*" if j in outliers else "") for j in atoms]
    return ", ".join(names if len(names) <= MOST_STEPS else [*names[:MOST_STEPS], "..."])


def labelled(rows: dict[str, Line], indent: int = 2) -> Block:
    return Together([Tabular([], [[[label], text] for label, text in rows.items() if text])], indent)


def _steps(report: Report, branch: Branch) -> Iterator[Block]:
    for k, step in enumerate(branch.steps[:MOST_STEPS], 1):
        if report.proof.dictionary.count > MOST_ENTRIES:
            keenest = np.argsort(-np.abs(step.correlations.floats), kind="stable")[:3].tolist()
            first = list(dict.fromkeys([step.atom, *keenest]))[:3]
            correlations = line("the largest are @", terms(step.correlations, first, "c"))
        else:
            correlations = [step.correlations.brief()]
        tie = f", in a tie of atoms {marked(report, step.choices)}" if len(step.choices) > 1 else ""
        yield remarks([f"Step {k} selects atom {marked(report, [step.atom])}{tie}."], 2)
        yield labelled({"correlations": correlations, "residual": [step.residual.brief()]}, 4)
    if len(branch.atoms) > MOST_STEPS:
        yield remarks([f"... and {len(branch.atoms) - MOST_STEPS} more steps; Python has them in `steps`."], 2)


def _omp(report: Report, proof: Pursuit, branch: Branch) -> Iterator[Block]:
    count = proof.branches.count if proof.branches else None
    if not branch.atoms:
        why = (
            "no correlation exceeds lambda"
            if proof.question.get("lambda")
            else "the signal is orthogonal to every atom"
        )
        yield say("OMP selects nothing: @.", why)
        return
    if count is None and all(len(step.choices) == 1 for step in branch.steps):
        count = 1
    ties = f"meets ties, and has {count:,} branches" if count else "meets ties"
    yield say("OMP meets no tie." if count == 1 else f"OMP {ties}. One of them:")
    yield from _steps(report, branch)
    yield labelled({"Coefficients:": terms(branch.coefficients, sorted(branch.atoms))})
    if count is None:
        yield remarks([f"Not every branch was followed; the limit is {MOST_STATES:,} different residuals."], 2)
    elif count > 1 and proof.branches:
        listed = list(islice(branches(proof, report.lengths), MOST_BRANCHES))
        rows = [
            [line("@", marked(report, each.atoms)), terms(each.coefficients, sorted(each.atoms))] for each in listed
        ]
        yield Together([Tabular(header("Branch, in order of selection", "Coefficients"), rows)], 2)
        if count > len(listed):
            selected = marked(report, proof.branches.selected)
            yield remarks([f"... and {count - len(listed):,} more. Together they select atoms {selected}."], 2)


def _bp(report: Report, found: Minimiser) -> Iterator[Block]:
    norm, normalised = report.values.get("l1_norm"), report.proof.dictionary.normalize
    many = "many minimisers. This one uses every atom that any of them does"
    where = " at the centre" if report.nearby else ""
    yield say("BP@ has @.", where, "a unique minimiser" if found.unique else many)
    yield labelled(
        {
            "l1 norm": [value(norm)] if norm else [],
            "support": [marked(report, found.support) or "empty"],
            "minimiser": terms(found.coefficients, found.support),
            "on the atoms as written": terms(found.as_written, found.support, "c") if normalised else [],
            "dual vector": [found.dual.brief()],
            "its correlations": [found.dual_products.brief()],
        }
    )
    yield remarks(
        ["Those are the signs of the coefficients on the support, and less than 1 in size everywhere else."], 2
    )


def _stops(report: Report) -> bool:
    return report.proof.question.get("lambda") is not None or "steps" in report.proof.question


def _meaning(report: Report, name: str) -> str:
    if name == "bp" and cast(Pursuit, report.proof).in_span is False:
        return "BP has no solution at all"
    clause = MEANINGS[name][report.relation(name)]
    return clause.replace("OMP", "stopped OMP") if _stops(report) else clause


def _outside(report: Report) -> Line:
    claim = report.values.get("residual_norm")
    distance = line(" Its distance from the span is @.", stated(SYMBOLS["residual_norm"], claim)) if claim else ""
    return line("The signal lies outside the span of the atoms, so BP has no solution.@", distance)


def scales(report: Report) -> Iterator[Block]:
    proof = cast(Pursuit, report.proof)
    d = proof.dictionary
    scale = "the normalised atoms" if d.normalize else "the atoms as written"
    vectors = " Vectors are coefficients on the atoms as written." if d.is_gram else ""
    mark = " * marks an outlier." if proof.outliers else ""
    yield say("Correlations and the coefficients x are for @.@@", scale, vectors, mark)
    if proof.in_span is False and not (report.nearby and "in_span" not in report.claims):
        ending = "" if _stops(report) else " OMP ends at the signal's projection, with a residual other than 0."
        yield say("@@", _outside(report), ending)


def outcomes(report: Report, proof: Pursuit) -> Iterator[Block]:
    if branch := leading_branch(proof, report.lengths):
        yield Together(list(in_time(_omp(report, proof, branch), SECONDS)))
    if found := minimiser(proof, report.lengths):
        yield Together(list(in_time(_bp(report, found), SECONDS)))


def verdicts(report: Report) -> Block:
    names = [name for name in MEANINGS if report.verdict(name)]
    return Tabular([], [[[TITLES[name]], [report.word(name)]] for name in names])


def opening(report: Report) -> list[Block]:
    proof = cast(Pursuit, report.proof)
    inliers = proof.inliers.tolist()
    split = f"; {plural(len(inliers), 'inlier')}: {report.named(*inliers)}" if "inliers" in proof.question else ""
    first = say("@@, counting from 0.", subject.heading(report), split)
    named = say(
        "Signal: @@.", signal(proof, report.lengths).brief(), "" if any(proof.target.row) else ", which is zero"
    )
    return [first, named, *scales(report)]


def findings(report: Report) -> Iterator[Block]:
    yield from (Together(opening(report)), *outcomes(report, cast(Pursuit, report.proof)), verdicts(report))
    if report.verdict("omp") == report.verdict("bp") == "fails" and _dense(report):
        yield say("If the signal is noisy, --lambda runs the Lasso and stops OMP early, and --steps stops OMP alone.")


def _dense(report: Report) -> bool:
    """Whether the signal needs as many atoms as there are dimensions, or lies outside their span, as noise makes it."""
    proof = cast(Pursuit, report.proof)
    return proof.in_span is False or 2 < proof.dictionary.dimension <= len(report.claims.get("support", ()))


def conclusions(report: Report) -> Iterator[str]:
    return (_meaning(report, name) for name in MEANINGS if report.verdict(name) in ("holds", "fails"))


def given(report: Report) -> Iterator[Block]:
    proof = cast(Pursuit, report.proof)
    if "inliers" in proof.question:
        yield subject.split(report.first, proof.inliers.tolist(), proof.dictionary.count)
    asked = proof.question["signal"]
    if report.nearby and (own := report.nearby.members.section.value.get("signal")):
        asked = {"coordinates": own["read"]}
    texts = asked.get("coordinates") or asked.get("coefficients", [])
    lead = line(
        "The signal that is given has the coordinates"
        if tolerance.signals(report)
        else r"Let the signal $\xi$ have the coordinates"
    )
    if "atoms" in asked:
        atoms = ", ".join(str(j + report.first) for j in asked["atoms"])
        lead = line(r"Let the signal $\xi$ combine the $a_j$ for $j$ = @, in that order, with the coefficients", atoms)
    if (size := sum(map(len, texts))) > subject.MOST_CHARACTERS:
        yield say("@ that are stored in the certificate.", lead)
    elif size <= 60 and (typeset := vector(list(map(written, texts)))).width <= 60 and len(typeset.tex) < 600:
        yield say("@ $@$.", lead, typeset)
    else:
        yield from (say("@", lead), Listing([f"({', '.join(texts)})"]))


def facts(report: Report) -> Iterator[Line]:
    claims = report.claims
    if claims.get("in_span") is False:
        yield _outside(report)
    elif claims.get("in_span") and "support" in claims and "unique" in claims:
        which = "a unique minimiser, with support" if claims["unique"] else "many minimisers, whose supports make up"
        yield line("BP has @ $@$.", which, report.index_set(claims["support"]))
        if norm := report.values.get("l1_norm"):
            yield line(r"The least $\ell_1$ norm is @.", stated(SYMBOLS["l1_norm"], norm))
    if "branch_count" in claims and "selected" in claims:
        count, selected = claims["branch_count"], report.index_set(claims["selected"])
        if count == 1:
            yield line("OMP meets no tie, and selects the atoms $@$.", selected)
        else:
            yield line("Ties let OMP run in $@$ ways, which together select the atoms $@$.", count, selected)
    yield from (line("@.", clause[0].upper() + clause[1:]) for clause in conclusions(report))


def statement(report: Report) -> Iterator[Block]:
    yield from (say("Then the following hold."), Items(list(facts(report))))


def working(report: Report) -> Iterator[Block]:
    proof = cast(Pursuit, report.proof)
    yield from (Heading("The pursuits"), say(HOW_OMP_WORKS))
    yield say(
        r"BP is problem (5), which seeks the least $\Vert x\Vert_1$ with $\Pi x = \xi$. A solution of its dual (6) "
        "proves the minimum."
    )
    yield from (*scales(report), *outcomes(report, proof), verdicts(report))
