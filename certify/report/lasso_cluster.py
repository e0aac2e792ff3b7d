"""The words of `cluster` with λ: what Lasso-SSC does on each point, and the windows of λ in which it is right."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from certify.kernel.node import JSON
from certify.kernel.noise.cluster import NoisyCluster
from certify.notation.digits import signed, telling_digits
from certify.notation.formula import Math, math
from certify.notation.tex import brief, figures, written
from certify.notation.words import plural, printable
from certify.report import cluster
from certify.report.common import Report, in_time, remarks, stated, value_table
from certify.report.terms import SYMBOLS, TITLES
from certify.report.typeset.document import Block, Heading, Items, Line, Tabular, Together, header, line, say
from certify.results.noise import coefficients

MOST_POINTS, MOST_TERMS = 20, 4  # rows of the table of points, and coefficients in each
SECONDS = 3
_MEANINGS = {
    "holds": "every minimiser of every point is non-zero and uses only that point's class",
    "fails": "some point has a minimiser that is zero, or that uses another class",
    "undecided": "",
}
_VALUES = {
    "preserving_share": "the share of the points at which Lasso-SSC is right",
    "preserving_error": "the mean share of a minimiser's l1 norm on other classes, which is 1 if it is zero",
    "lambda_safe": "the least lambda from which no minimiser uses another class",
    "lambda_trivial": "the least lambda at which some point's minimiser is zero",
}


def _proof(report: Report) -> NoisyCluster:
    return cast(NoisyCluster, report.proof)


def _noiseless(report: Report) -> bool:
    """Whether anything was asked of the subspaces too."""
    return any(part.has_basis for part in _proof(report).classes.values())


def _setting(report: Report) -> Block:
    level = report.proof.question["lambda"]
    return say(
        r"Lasso-SSC minimises $\Vert \phi_j - \Pi x\Vert_2^2/2 + \lambda \Vert x\Vert_1$ with $x_j = 0$, for each "
        "point $j$@.",
        "" if level is None else line(r", at $\lambda = @$", written(level)),
    )


def _classes(report: Report) -> Iterator[Block]:
    points = report.claims.get("points", [])
    for claim, (label, part) in zip(report.claims.get("subspaces", ()), _proof(report).classes.items(), strict=False):
        own: dict[int, JSON] = {j: points[j] if points else {} for j in part.members}
        sentences = [*cluster.tally(report, "ssc_lasso", own, "Lasso-SSC", "is right", "is wrong")]
        if zero := [j for j, point in own.items() if point.get("lasso_support") == []]:
            sentences.append(f"The minimiser is zero at {report.named(*zero)}.")
        if sentences := [*sentences, *cluster.connection(report, claim, "lasso")]:
            yield Together([say("Class @, of @.", label, plural(len(own), "point")), remarks(sentences, 2)])


def _row(report: Report, j: int) -> list[Line]:
    """The largest coefficients, among them the largest on another class."""
    proof, point = _proof(report), report.claims["points"][j]
    found = proof.lassos[j].lassos
    text: Line = []
    if found and found.solution.support:
        x = coefficients(proof.lassos[j], found.solution)
        sizes = abs(x.floats)
        atoms = sorted((code >> 1 for code in found.solution.support), key=lambda k: -sizes[k])
        others = [k for k in atoms if proof.labels[k] != proof.labels[j]]
        listed = sorted({*others[:1], *atoms[: MOST_TERMS - 1]} if len(atoms) > MOST_TERMS else atoms, key=atoms.index)
        for k, number in zip(listed, x.at(listed).to_json(exactly=False), strict=True):
            mark = "*" if k in others else ""
            text += line("@@@: $@$", ", " if text else "", report.named(k), mark, figures(signed(number)))
        text += [f" and {len(atoms) - len(listed)} more"] if len(atoms) > len(listed) else []
        text += [] if found.unique else [" (not unique)"]
    verdict = point.get("verdicts", {}).get("ssc_lasso", "undecided")
    return [[report.named(j)], [proof.labels[j]], [verdict], text or ["all 0"]]


def _points(report: Report) -> Iterator[Block]:
    """If the points are too many, those that go wrong come first."""
    proof, points = _proof(report), report.claims.get("points", [])
    solved = [j for j in range(len(points)) if j in proof.lassos and proof.lassos[j].lassos]
    listed = sorted(
        sorted(solved, key=lambda j: points[j].get("verdicts", {}).get("ssc_lasso") == "holds")[:MOST_POINTS]
    )
    if listed:
        rows = [_row(report, j) for j in listed]
        yield say("Each point by all the others; * marks another class:")
        yield Together([Tabular(header("point", "class", "verdict", "largest coefficients"), rows)], 2)
    if len(solved) > len(listed):
        yield remarks([f"... and {len(solved) - len(listed):,} more; --json gives them all."], 2)


def _window(window: JSON) -> Math:
    low, high = window["from"], window["to"]
    if low["exact"] and low["exact"] == high["exact"]:
        return math(r"\lambda = @", written(low["exact"]))
    digits = telling_digits(low, high)
    left, right = (math(r"\le" if included else "<") for included in window["includes"])
    return math(r"@ @ \lambda @ @", brief(low, digits), left, right, brief(high, digits))


def windows(report: Report) -> list[Math] | None:
    """The conditions on λ, one of which must be met; None unless they are claimed in full."""
    claimed = report.claims.get("lambda_windows")
    if claimed is None or any(window.keys() != {"from", "to", "includes"} for window in claimed):
        return None
    return list(map(_window, claimed))


def _results(report: Report) -> Iterator[Block]:
    if verdict := report.verdict("ssc_lasso"):
        yield Tabular([], [[[TITLES["ssc_lasso"]], [report.word("ssc_lasso")], [_MEANINGS[verdict]]]])
    values = {name: report.values[name] for name in _VALUES if name in report.values}
    yield Together([value_table(report, values), remarks((f"{name} is {_VALUES[name]}." for name in values), 2)])
    yield from _classes(report)
    yield Together(list(in_time(_points(report), SECONDS)))


def findings(report: Report) -> Iterator[Block]:
    yield from cluster.findings(report) if _noiseless(report) else cluster.opening(report)
    yield _setting(report)
    yield from _results(report)
    if report.verdict("ssc_lasso") == "fails" and "lambda_windows" not in report.claims and not report.nearby:
        yield say(
            "--only lambda_safe,lambda_trivial finds every lambda at which it is right, or shows that there is none."
        )


def conclusions(report: Report) -> Iterator[str]:
    yield from cluster.conclusions(report)
    verdict, points = report.verdict("ssc_lasso"), report.claims.get("points", [])
    lead = f"Lasso-SSC with lambda = {printable(str(report.proof.question['lambda'])[:40])}"
    verdicts = [point.get("verdicts", {}).get("ssc_lasso") for point in points]
    if verdict == "holds":
        yield f"{lead} is right at every point"
    elif verdict == "fails":
        wrong = f"{'at least ' if None in verdicts else ''}{verdicts.count('fails'):,}"
        where = f"{wrong} of {plural(len(points), 'point')}" if "fails" in verdicts else "some point"
        yield f"{lead} is wrong at {where}"
    if (conditions := windows(report)) == []:
        yield "there is no lambda at which Lasso-SSC is right at every point"
    elif conditions:
        yield f"Lasso-SSC is right at every point if and only if {' or '.join(each.plain for each in conditions)}"


def given(report: Report) -> Iterator[Block]:
    yield from cluster.given(report)
    yield say(r"Let $\phi_j$ be atom $j$ of $\Pi$.")
    yield _setting(report)
    yield say("Call it right at a point if every minimiser is non-zero and uses only that point's class.")


def _facts(report: Report) -> Iterator[Line]:
    if (verdict := report.verdict("ssc_lasso")) in ("holds", "fails"):
        yield line("Lasso-SSC is @right at every point.", "" if verdict == "holds" else "not ")
    for name, meaning in _VALUES.items():
        if name in report.values:
            yield line("@, where $@$ is @.", stated(SYMBOLS[name], report.values[name]), SYMBOLS[name], meaning)
    if (conditions := windows(report)) == []:
        yield line(r"There is no $\lambda > 0$ at which Lasso-SSC is right at every point.")
    elif conditions:
        yield line(
            f"Lasso-SSC is right at every point if and only if {' or '.join('$@$' for _ in conditions)}.", *conditions
        )


def statement(report: Report) -> Iterator[Block]:
    yield from cluster.statement(report) if _noiseless(report) else [say("Then the following hold.")]
    yield Items(list(_facts(report)))


def working(report: Report) -> Iterator[Block]:
    yield from cluster.working(report) if _noiseless(report) else ()
    yield Heading("Point by point")
    yield say(
        r"A vector $x$ is a minimiser exactly if its residual has no correlation above $\lambda$ in size, and has "
        r"$\lambda$ times the sign of $x_k$ wherever $x_k \ne 0$. So $x = 0$ once $\lambda$ reaches the largest size "
        r"in the point's row of the Gram matrix, off the diagonal. As $\lambda$ falls from there, the minimiser is "
        "linear in it until an atom enters or leaves."
    )
    yield from _results(report)
