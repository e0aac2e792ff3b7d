"""The words of `pursue` with λ or a number of steps: stopped OMP, and the Lasso's minimiser with its KKT proof."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from certify.kernel.noise.pursuit import NoisyPursuit
from certify.notation.tex import written
from certify.notation.words import plural
from certify.report import pursue
from certify.report.common import Report, in_time, remarks, stated, value_table
from certify.report.terms import SYMBOLS
from certify.report.typeset.document import Block, Heading, Items, Line, Together, line, say
from certify.results.noise import LassoMinimiser, lasso_minimiser

conclusions = pursue.conclusions
OBJECTIVE = r"$\Vert \xi - \Pi x\Vert_2^2/2 + \lambda \Vert x\Vert_1$"
_THRESHOLDS = {
    "lambda_safe": r"No minimiser uses an outlier if $\lambda$ is at least @",
    "lambda_trivial": r"The minimiser is 0 exactly if $\lambda$ is at least @",
}


def _settings(report: Report) -> Line:
    """What λ and the number of steps mean."""
    level, steps = (report.proof.question.get(key) for key in ("lambda", "steps"))
    rules = [] if level is None else [line(r"once no correlation exceeds $\lambda$")]
    rules += [] if steps is None else [line("after @", plural(steps, "selection"))]
    lasso = line(
        f"The Lasso minimises {OBJECTIVE}@. ", "" if level is None else line(r", with $\lambda = @$", written(level))
    )
    stopping = line("OMP stops " + ", or ".join("@" for _ in rules) + ".", *rules) if rules else []
    return [*(lasso if "lambda" in report.proof.question else []), *stopping]


def _minimiser(report: Report, found: LassoMinimiser) -> Iterator[Block]:
    normalised = report.proof.dictionary.normalize and found.support
    many = f"many minimisers, which together use atoms {pursue.marked(report, found.in_use)}. One of them:"
    yield say("The Lasso has @", "a unique minimiser." if found.unique else many)
    yield pursue.labelled(
        {
            "support": [pursue.marked(report, found.support) or "empty"],
            "minimiser": pursue.terms(found.coefficients, found.support),
            "on the atoms as written": pursue.terms(found.as_written, found.support, "c") if normalised else [],
            "residual": [found.residual.brief()],
            "its correlations": [found.correlations.brief()],
        }
    )
    yield remarks(
        ["Those are lambda times the signs on the support, and nowhere larger in size (the KKT conditions)."], 2
    )


def _outcomes(report: Report) -> Iterator[Block]:
    proof = cast(NoisyPursuit, report.proof)
    yield from pursue.outcomes(report, proof)
    if found := lasso_minimiser(proof, report.lengths):
        yield Together(list(in_time(_minimiser(report, found), pursue.SECONDS)))
    values = {name: report.values[name] for name in _THRESHOLDS if name in report.values}
    meanings = {
        "lambda_safe": "From lambda_safe up, no minimiser uses an outlier.",
        "lambda_trivial": "From lambda_trivial up, the minimiser is 0.",
    }
    yield Together([remarks([" ".join(meanings[name] for name in values)]), value_table(report, values)])
    yield pursue.verdicts(report)


def findings(report: Report) -> Iterator[Block]:
    yield Together([*pursue.opening(report), say("@", _settings(report))])
    yield from _outcomes(report)


def given(report: Report) -> Iterator[Block]:
    yield from pursue.given(report)
    yield say("@", _settings(report))


def _facts(report: Report) -> Iterator[Line]:
    claims = report.claims
    if "lasso_support" in claims and "lasso_unique" in claims:
        one, many = "a unique minimiser, with support", "many minimisers, whose supports make up"
        yield line(
            "The Lasso has @ $@$.", one if claims["lasso_unique"] else many, report.index_set(claims["lasso_support"])
        )
    for name, sentence in _THRESHOLDS.items():
        if name in report.values:
            least = ", and that is the least such bound" if name == "lambda_safe" else ""
            yield line(f"{sentence}{least}.", stated(SYMBOLS[name], report.values[name]))


def statement(report: Report) -> Iterator[Block]:
    yield from (say("Then the following hold."), Items([*_facts(report), *pursue.facts(report)]))


def working(report: Report) -> Iterator[Block]:
    yield from (Heading("The pursuits"), say(pursue.HOW_OMP_WORKS))
    if "lambda" in report.proof.question:
        yield say(
            r"A vector $x$ minimises the Lasso exactly if its residual $\xi - \Pi x$ has no correlation above "
            r"$\lambda$ in size, and has $\lambda$ times the sign of $x_j$ wherever $x_j \ne 0$. Given the support and "
            "the signs, those are linear equations."
        )
    yield from pursue.scales(report)
    yield from _outcomes(report)
