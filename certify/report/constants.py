"""The words for the constants of `sparsity`: their supports at one size, and their table over the sizes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from certify.kernel.node import JSON
from certify.kernel.sparsity import Sparsity
from certify.notation.digits import approximate
from certify.notation.formula import Math, math
from certify.notation.tex import figures, written
from certify.report.common import Report, stated
from certify.report.typeset.document import Block, Line, Tabular, Together, header, line, say
from certify.results.attained import attained

SYMBOLS = {
    "babel_function": r"\mu_1(@)",
    "erc": r"\rho_{@}",
    "nsc": r"\alpha_{@}",
    "ric": r"\delta_{@}",
    "ric_lower": r"\delta^-_{@}",
    "ric_upper": r"\delta^+_{@}",
}
MEANINGS = {
    "babel_function": r"The Babel function $\mu_1(M)$ is the largest sum of $|\phi_j^\top\phi_k|$ over $M$ atoms "
    r"$k \ne j$.",
    "erc": r"$\rho_M$ is the largest OMP ratio of a support $K$ of $M$ atoms, which is "
    r"$\max_{j \notin K} \Vert \Pi_K^+ \phi_j\Vert_1$ if they are independent. "
    r"The exact recovery coefficient is $1 - \rho_M$.",
    "nsc": r"The null space constant $\alpha_M$ is the largest $\Vert z_K\Vert_1 / \Vert z\Vert_1$ over the null "
    r"vectors $z$ and the supports $K$ of $M$ atoms.",
    "ric": r"The restricted isometry constant $\delta_M$ is the least $\delta$ such that every $M$-sparse $x$ has "
    r"$(1 - \delta) \Vert x\Vert^2 \le \Vert \Pi x\Vert^2 \le (1 + \delta) \Vert x\Vert^2$.",
    "ric_lower": r"$\delta^-_M$ is the least $\delta \ge 0$ such that every $M$-sparse $x$ has "
    r"$(1 - \delta) \Vert x\Vert^2 \le \Vert \Pi x\Vert^2$.",
    "ric_upper": r"$\delta^+_M$ is the least $\delta \ge 0$ such that every $M$-sparse $x$ has "
    r"$\Vert \Pi x\Vert^2 \le (1 + \delta) \Vert x\Vert^2$.",
}
SHORT = 14  # characters of a closed form in the table


def symbol(name: str, size: int | str) -> Math:
    return math(SYMBOLS[name].replace("@", str(size)))


def table_of(report: Report) -> dict[str, dict[int, JSON]]:
    """The claims on the constants, by name and size, apart from those that are values."""
    claimed = report.claims.get("constants", {})
    return {name: {int(size): claim for size, claim in claimed[name].items()} for name in claimed if claimed[name]}


def supports(report: Report) -> Iterator[Block]:
    proof, rows = cast(Sparsity, report.proof), list[list[Line]]()
    names = [name for name in report.values if name in SYMBOLS]
    for name in names:
        both_sides = name == "ric" and {"ric_lower", "ric_upper"} <= {*names}
        if not both_sides and (found := attained(proof, name, proof.size or 1)):
            outlier = "" if found.outlier is None else f", with atom {report.named(found.outlier)}"
            rows.append([[name], line("Support @@.", report.named(*found.support, most=40), outlier)])
    if rows:
        yield say("These supports reach the constants, or their lower bounds; --json has the vectors.")
        yield Together([Tabular([], rows)], indent=2)


def _cell(claim: JSON | None) -> Line:
    if claim is None:
        return []
    exact = claim["exact"]
    return [written(exact) if exact and len(exact) <= SHORT else figures(approximate(claim, 6))]


def table(report: Report) -> Iterator[Block]:
    if found := table_of(report):
        sizes = sorted({size for claims in found.values() for size in claims})
        rows: list[list[Line]] = [
            [[str(size)], *(_cell(claims.get(size)) for claims in found.values())] for size in sizes
        ]
        yield say("The constants of the supports of M atoms; --json has their digits, supports and vectors.")
        yield Tabular(header("M", *found), rows)


def definitions(report: Report) -> Iterator[Block]:
    for name, meaning in MEANINGS.items():
        if name in report.values or name in table_of(report):
            yield say(meaning)


def items(report: Report) -> Iterator[Line]:
    """The table, as parts of a proposition."""
    for name, claims in table_of(report).items():
        yield from (line("@.", stated(symbol(name, size), claim)) for size, claim in claims.items())
