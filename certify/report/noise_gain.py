"""The words of `check --noise`: those of `check`, then κ, the least safe λ, and signals that break any smaller one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from certify.kernel.node import JSON
from certify.kernel.noise.gain import WORST, NoisyPartition
from certify.kernel.proof import Value
from certify.notation.claims import enclose
from certify.notation.digits import approximate, shown
from certify.notation.tex import value, written
from certify.notation.words import printable
from certify.report import partition
from certify.report.common import Report, in_time, stated
from certify.report.terms import SYMBOLS
from certify.report.typeset.document import Block, Code, Heading, Line, Tabular, Together, line, say
from certify.results.noise import noisy_signals
from certify.results.pursuit import MOST_ENTRIES, Numbers

SECONDS = 3  # for the signals
given = partition.given


def _noise(report: Report) -> str | None:
    text: str | None = report.proof.question["noise"]
    return text


def _signal(numbers: Numbers) -> Line:
    """Exactly, as `pursue --signal` reads it, if that is short."""
    entries = numbers.to_json()
    if len(entries) > MOST_ENTRIES or not all(entry["exact"] for entry in entries):
        return [numbers.brief()]
    texts = [entry["exact"] for entry in entries]
    if numbers.proof.dictionary.is_gram:
        return [Code(" + ".join(f"({text})*a{j}" for j, text in enumerate(texts) if text != "0"))]
    return [Code(f"({', '.join(texts)})")]


def _sharpness(report: Report) -> Iterator[Block]:
    found = noisy_signals(cast(NoisyPartition, report.proof), report.lengths)
    if found is None or "lambda_safe" not in report.values:
        return
    whose = "the centre's " if report.nearby else ""
    yield say(
        r"Outlier @ sets @$\kappa$. Every $\lambda$ below @$\kappa E$ goes wrong on these signals, which lie at the "
        "distance $E = @$ from the inliers' span:",
        report.named(found.outlier),
        whose,
        whose,
        written(str(_noise(report))),
    )
    rows = {"The Lasso uses an outlier on": found.lasso, "OMP can select it first on": found.omp}
    yield Together([Tabular([], [[[label], _signal(numbers)] for label, numbers in rows.items()])], 2)


def findings(report: Report) -> Iterator[Block]:
    yield from partition.findings(report)
    if blocks := list(in_time(_sharpness(report), SECONDS)):
        advice = "To run the Lasso on the first, save the certificate and give it to pursue with --from and --lambda."
        yield Together([*blocks, say(advice)])


def _threshold(safe: JSON, noise: str) -> str:
    """The condition on λ. Bounds that do not meet, as under a tolerance, leave a range in doubt."""
    figures = approximate(safe)
    if safe["exact"] == "0":
        return "for every lambda > 0"
    if safe["exact"] or not figures.startswith("["):
        return f"if and only if lambda >= noise_gain * {noise} = {shown(safe)}"
    lower, upper = figures[1:-1].split(", ")
    enough = "" if upper == "Infinity" else f". So lambda >= {upper} is enough, and lambda < {lower} is not"
    return f"if and only if lambda >= noise_gain * {noise}, which lies in {figures}{enough}"


def conclusions(report: Report) -> Iterator[str]:
    yield from partition.conclusions(report)
    noise = printable((_noise(report) or "E")[:40])
    lead = f"for every signal within {noise} of the inliers' span, the Lasso and stopped OMP use only inliers"
    if "lambda_safe" in report.values:
        yield f"{lead} {_threshold(report.values['lambda_safe'], noise)}"
    elif "noise_gain" in report.values:
        yield f"{lead} if and only if lambda >= noise_gain * {noise}"
    elif report.verdict("omp") == "fails":
        yield "no lambda is safe against noise: however large it is, stopped OMP can select an outlier for some signal"


def _definition() -> Block:
    return say(
        r"Let $P$ project onto $\mathcal{R}(\Phi)$, and for an outlier $\psi$ let $\rho(\psi)$ be the largest "
        r"$\psi \cdot \omega$ over the dual points. Then $\kappa$ is the largest "
        r"$\Vert \psi - P\,\psi\Vert/(1 - \rho(\psi))$."
    )


def _theorem(report: Report) -> Block:
    noise = _noise(report)
    distance = line("$E$") if noise is None else line("$E = @$", written(noise))
    return say(
        r"Let $\lambda > 0$. The Lasso minimises $\Vert y - \Pi x\Vert_2^2/2 + \lambda \Vert x\Vert_1$, and stopped "
        r"OMP ends once no correlation exceeds $\lambda$. Each uses only inliers, for every $y$ within @ of "
        r"$\mathcal{R}(\Phi)$, if and only if $\lambda \ge \kappa E$.",
        distance,
    )


def statement(report: Report) -> Iterator[Block]:
    noisy = {"noise_gain", "lambda_safe"} & report.values.keys()
    if noisy:
        yield _definition()
    if "lambda_safe" in noisy:
        yield say(r"Let $@ = \kappa E$, where $E = @$.", SYMBOLS["lambda_safe"], written(str(_noise(report))))
    yield from partition.statement(report)
    if noisy:
        yield _theorem(report)


def working(report: Report) -> Iterator[Block]:
    yield from partition.working(report)
    if "noise_gain" not in report.values:
        return
    yield Heading("Noise")
    yield _definition()
    if worst := report.proof.fact(WORST):
        distance, ratio = (value(enclose(Value.point(x), 30)) for x in (worst.distance, worst.ratio))
        yield say(
            r"Outlier @ attains that, at the distance $@$ with the ratio $@$. Its correlation with a residual is at "
            r"most $\lambda$ times that ratio, plus $E$ times that distance.",
            report.named(worst.atom),
            distance,
            ratio,
        )
    yield say("So @.", stated(SYMBOLS["noise_gain"], report.values["noise_gain"]))
    yield _theorem(report)
    yield from _sharpness(report)
