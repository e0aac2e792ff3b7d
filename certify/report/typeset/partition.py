"""What `check` and `geometry` prove, as a statement and as a table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from certify.kernel.node import JSON
from certify.kernel.partition.proof import LEFT_SIDES, Partition
from certify.notation.digits import telling_digits
from certify.notation.formula import Math, math
from certify.notation.tex import RELATIONS, brief, index_set
from certify.report import ladder
from certify.report.common import Report
from certify.report.geometry import opening
from certify.report.typeset import setting
from certify.report.typeset.document import Block, Line, Table, header, line, say

SYMBOLS = {
    "inradius": math(r"r(\mathcal{K}(\pm\Phi))"),
    "coherence": math(r"\mu(\Pi)"),
    "subspace_coherence": math(r"\mu(\Psi, \mathcal{R}(\Phi))"),
    "dual_coherence": math(r"\mu(\Psi, \mathcal{D}(\Phi))"),
    "omp_ratio": math(r"\max_{\omega}\,\Vert \Psi^\top \omega\Vert_\infty"),
    "bp_ratio": math(r"\sup_{\xi}\,p(\Phi, \xi)/p(\Psi, \xi)"),
}
_MEANINGS = {  # if it holds, and if it fails
    "theorem14": ("The coherence condition holds", "The coherence condition is not met"),
    "prc": ("The principal recovery condition (PRC) holds", "The principal recovery condition (PRC) is not met"),
    "drc": ("The dual recovery condition (DRC) holds", "The dual recovery condition (DRC) is not met"),
    "omp": (
        r"OMP selects only inliers for every signal in $\mathcal{R}(\Phi)$, however ties are broken",
        r"OMP can select an outlier for some signal in $\mathcal{R}(\Phi)$",
    ),
    "bp": (
        r"Every BP solution for every signal in $\mathcal{R}(\Phi)$ is subspace-sparse",
        r"Some BP solution for some signal in $\mathcal{R}(\Phi)$ uses an outlier",
    ),
}


def asked(report: Report) -> list[str]:
    return [name for name in ladder.TITLES if report.verdict(name)]


def condition(report: Report, name: str) -> Math:
    """The two sides of a condition, with the relation that is proved."""
    right = SYMBOLS["inradius"] if name in ("prc", "drc") else math("1/(2M-1)" if name == "theorem14" else "1")
    return math("@ @ @", SYMBOLS[LEFT_SIDES[name]], RELATIONS[report.relation(name)], right)


def comparison(report: Report, name: str) -> Math:
    """The same in numbers, with enough digits to tell them apart."""
    (_, left), (_, right) = ladder.sides(report, name)
    relation = report.relation(name)
    digits = 6 if relation == "=" else telling_digits(left, right)
    return math("@ @ @", brief(left, digits), RELATIONS[relation], brief(right, digits))


def _values(report: Report) -> list[Line]:
    values: JSON = report.claims.get("values", {})
    unequal = [name for name in asked(report) if report.relation(name) in ("<", ">")]
    pairs = [ladder.sides(report, name) for name in unequal]
    digits = max((telling_digits(left, right) for (_, left), (_, right) in pairs), default=6)
    return [setting.stated(SYMBOLS[name], claim, digits) for name, claim in values.items()]


def given(report: Report) -> Iterator[Block]:
    proof = cast(Partition, report.proof)
    if proof.command == "geometry" and len(proof.inliers) < proof.dictionary.count:
        yield say(r"Let $\Phi$ hold those with $j \in @$.", index_set(proof.inliers.tolist()))
    elif proof.command == "geometry":
        yield say(r"Let $\Phi = \Pi$.")
    else:
        yield setting.split(proof.inliers.tolist(), proof.dictionary.count)


def _ranges(report: Report) -> Iterator[Block]:
    named = {*report.claims.get("values", {}), *(LEFT_SIDES[name] for name in asked(report))}
    if named & {"omp_ratio", "bp_ratio"}:
        yield say(
            r"Here $\omega$ runs over the dual points $\mathcal{D}(\Phi)$, and $\xi \ne 0$ over $\mathcal{R}(\Phi)$."
        )


def statement(report: Report) -> Iterator[Block]:
    rank, count = report.claims.get("rank"), report.claims.get("dual_points")
    size = len(cast(Partition, report.proof).inliers)
    yield say(r"Then $\Phi$ has $M = @$ atom@", size, "s" * (size > 1))
    if rank and count:
        yield say("of rank $@$ and exactly $@$ dual points,", rank, count if count < 10**15 else math("2^{@}", rank))
    elif rank:
        yield say("of rank $@$,", rank)
    yield say("and the following hold.")
    verdicts = [
        line(_MEANINGS[name][report.verdict(name) == "fails"] + ": $@$.", condition(report, name))
        for name in asked(report)
        if report.verdict(name) != "undecided"
    ]
    yield from setting.listed([*([*value, "."] for value in _values(report)), *verdicts])
    yield from _ranges(report)


def verdict_table(report: Report) -> Iterator[Block]:
    rows: list[list[Line]] = [
        [[ladder.TITLES[n]], [report.word(n)], [condition(report, n)], [comparison(report, n)]] for n in asked(report)
    ]
    if rows:
        yield Table(header("", "Verdict", "Because", "In numbers"), rows)


def display(report: Report) -> Iterator[Block]:
    yield say("@", " ".join(opening(report)))
    yield from verdict_table(report)
    if names := list(report.claims.get("values", {})):
        rows = [[[name], value] for name, value in zip(names, _values(report), strict=True)]
        yield Table(header("Name", "Value"), rows)
    if asked(report):
        yield say("@", ladder.conclusion(report))
