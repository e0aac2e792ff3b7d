"""The pictures about noise: which λ are safe, the Lasso's path, and how many points stray at each λ."""

from __future__ import annotations

import numpy as np

from certify.exact.entries import as_fraction
from certify.exact.real import Real
from certify.kernel.noise.cluster import NoisyCluster
from certify.kernel.noise.path import strays
from certify.kernel.noise.pursuit import NoisyPursuit
from certify.notation.decimals import enclosure
from certify.report.common import Report
from certify.report.pictures.style import (
    BLUE,
    GREY,
    MOST_LABELS,
    PALE_GREEN,
    RED,
    Area,
    Axes,
    NoPicture,
    Panel,
    caption,
    chart,
    legend,
    span,
)
from certify.results.noise import lasso_path

PALE_RED = "#F8E0D0"


def _double(x: Real) -> float:
    found = float(enclosure(x, 24))
    if not (1e-140 < found < 1e140 or x.compare(0) == 0):
        raise NoPicture("its sizes are beyond floating point")
    return found


def _level(proof: NoisyPursuit | NoisyCluster) -> float | None:
    return None if proof.level is None else _double(Real.of(proof.level))


def _mark_level(axes: Axes, level: float | None) -> None:
    if level is not None:
        axes.axvline(level, color="black", ls=":", label=r"the $\lambda$ given")


def noise(report: Report) -> Panel:
    if "noise_gain" not in report.values:
        raise NoPicture("it has no noise_gain")
    claim, given = report.values["noise_gain"], report.proof.question["noise"]
    (least, most), size = span(claim), _double(Real.of(as_fraction(given))) if given else 0.0
    if not most < 1e140:
        raise NoPicture("noise_gain has no upper bound that can be drawn")
    ends = np.array([0, 2 * size or 1])
    top = 1.2 * (most or 1) * ends[1]

    def draw(area: Area) -> None:
        axes = chart(area, r"Safe if $\lambda \geq \kappa E$; " + caption(r"\kappa", claim))
        axes.fill_between(ends, most * ends, top, fc=PALE_GREEN, label="only inliers, for every signal")
        axes.fill_between(ends, 0, least * ends, fc=PALE_RED, ec=RED, lw=0, hatch="//", label="an outlier, for some")
        axes.plot(ends, most * ends, color="black", lw=1)
        if size:
            axes.plot([size, size, 0], [0, most * size, most * size], color="black", ls=":")
        axes.set(xlim=ends, ylim=(0, top), xlabel="distance $E$ from the subspace", ylabel=r"$\lambda$")
        axes.locator_params(nbins=4)
        legend(area, axes, 1)

    return Panel(4.2, 3.6, draw)


def path(report: Report) -> Panel:
    proof = report.proof
    if not isinstance(proof, NoisyPursuit) or len(proof.knots) < 2:
        raise NoPicture("the Lasso was not run, or is zero throughout")
    found, lambdas = lasso_path(proof), np.array([_double(knot.level) for knot in proof.knots])
    x, level = np.array([each.floats for each in found.coefficients]), _level(proof)
    if not (np.abs(x) < 1e140).all():
        raise NoPicture("its sizes are beyond floating point")
    used, bad = np.flatnonzero(x.any(0)).tolist(), [tuple(map(_double, each)) for each in strays(proof.knots)]

    def draw(area: Area) -> None:
        axes = chart(area, "The Lasso's path" + ("" if lambdas[-1] == 0 else ", as far as it was followed"))
        for k, (low, high) in enumerate(bad):
            axes.axvspan(low, high, color=PALE_RED, lw=0, label="a minimiser uses an outlier" if k == 0 else None)
        for name, look in (("inlier", {"color": BLUE}), ("outlier", {"color": RED, "ls": "--"})):
            for k, j in enumerate(j for j in used if (j in proof.outliers) == (name == "outlier")):
                text = None if k else name if proof.outliers else "atom"
                axes.plot(lambdas, x[:, j], marker="." if len(lambdas) <= MOST_LABELS else "", lw=1, label=text, **look)
                if len(used) <= MOST_LABELS // 2:
                    peak = np.abs(x[:, j]).argmax()
                    axes.annotate(str(j), (lambdas[peak], x[peak, j]), (4, 2), textcoords="offset points", size=8)
        axes.axhline(0, color=GREY, lw=0.6)
        _mark_level(axes, level)
        axes.set(xlabel=r"$\lambda$", ylabel="coefficient")
        legend(area, axes, 2)

    return Panel(4.8, 3.6, draw)


def window(report: Report) -> Panel:
    if "lambda_safe" not in report.values or not isinstance(report.proof, NoisyCluster):
        raise NoPicture("lambda_safe was not asked")
    proof = report.proof
    paths = {j: [_double(knot.level) for knot in own.knots] for j, own in proof.lassos.items() if own.knots}
    bad = {j: [tuple(map(_double, each)) for each in strays(proof.lassos[j].knots)] for j in paths}
    good = [(span(each["from"])[1], span(each["to"])[0]) for each in report.claims.get("lambda_windows", ())]
    level = _level(proof)
    sizes = [x for knots in paths.values() for x in knots if x] + ([level] if level else [])
    if not sizes:
        raise NoPicture("every minimiser is zero")
    left, right = min(sizes) / 2, max(sizes) * 1.5

    def draw(area: Area) -> None:
        axes = chart(area, r"Lasso-SSC at each $\lambda$")
        for k, (low, high) in enumerate(good):
            axes.axvspan(max(low, left), high, fc=PALE_GREEN, lw=0, label=None if k else "right at every point")
        stretches = {
            "keeps to its class": ([(j, knots[-1], knots[0]) for j, knots in paths.items()], BLUE, 1),
            "uses another class": ([(j, *each) for j in paths for each in bad[j]], RED, 3),
            "zero": ([(j, knots[0], right) for j, knots in paths.items()], GREY, 0.4),
        }
        for text, (rows, colour, width) in stretches.items():
            if rows:
                points, lows, highs = np.maximum(np.array(rows), [0, left, left]).T
                axes.hlines(points, lows, highs, color=colour, lw=width * min(1, 100 / len(paths)), label=text)
        _mark_level(axes, level)
        axes.set(xscale="log", xlim=(left, right), xlabel=r"$\lambda$; blank where not followed", ylabel="point")
        axes.yaxis.get_major_locator().set_params(integer=True)
        legend(area, axes, 2)

    return Panel(4.8, 4.2, draw)
