"""The steps of OMP on one signal, and the coefficients that OMP and BP end with."""

from __future__ import annotations

from typing import cast

import numpy as np
from matplotlib.ticker import MaxNLocator

from certify.kernel.noise.pursuit import NoisyPursuit
from certify.kernel.pursuit.proof import Pursuit
from certify.report.common import Report
from certify.report.pictures.style import BLUE, GREEN, GREY, ORANGE, Area, Axes, Floats, NoPicture, Panel, chart, legend
from certify.results import pursuit
from certify.results.noise import lasso_minimiser

MOST_STEPS = 5


def _drawable(numbers: pursuit.Numbers) -> Floats:
    found: Floats = numbers.floats
    if not (np.abs(found) < 1e140).all():
        raise NoPicture("its sizes are beyond floating point")
    return found


def _atom_axis(axes: Axes, proof: Pursuit) -> None:
    for k, j in enumerate(sorted(proof.outliers)):
        axes.axvspan(j - 0.5, j + 0.5, color="#E8E8E8", lw=0, zorder=0, label="outlier" if k == 0 else None)
    axes.set_xlim(-0.6, proof.dictionary.count - 0.4)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def steps(report: Report) -> Panel:
    proof = cast(Pursuit, report.proof)
    branch = pursuit.leading_branch(proof, report.lengths)
    if branch is None or not branch.atoms:
        raise NoPicture("OMP took no step")
    shown = branch.steps[:MOST_STEPS]
    sizes = [np.abs(_drawable(step.correlations)) for step in shown]

    def draw(area: Area) -> None:
        column = area.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
        some = f", first {len(shown)} of {len(branch.atoms)} steps" * (len(shown) < len(branch.atoms))
        column[0].set_title(f"OMP: sizes of the correlations{some}")
        for k, (axes, step, size) in enumerate(zip(column, shown, sizes, strict=True), 1):
            axes.bar(range(len(size)), size, 0.6, fc="white", ec=GREY)
            axes.bar(step.choices, size[list(step.choices)], 0.6, fc="#9CCBE8", ec="black", hatch="///", label="tied")
            axes.bar(step.atom, size[step.atom], 0.6, fc=BLUE, ec="black", label="selected")
            axes.set_ylabel(f"step {k}")
            axes.spines[["top", "right"]].set_visible(False)
            _atom_axis(axes, proof)
        axes.set_xlabel("atom")
        legend(area, axes, 3)

    return Panel(4.8, max(1.3 + 0.9 * len(shown), 3), draw)


def coefficients(report: Report) -> Panel:
    proof, series = cast(Pursuit, report.proof), []
    if branch := pursuit.leading_branch(proof, report.lengths):
        text = "OMP" if report.claims.get("branch_count") == 1 else "OMP (one branch)"
        series.append((_drawable(branch.coefficients), {"fc": BLUE, "label": text}))
    if found := pursuit.minimiser(proof, report.lengths):
        text = "BP" if found.unique else "BP (one of many)"
        series.append((_drawable(found.coefficients), {"fc": ORANGE, "hatch": "...", "label": text}))
    if isinstance(proof, NoisyPursuit) and (lasso := lasso_minimiser(proof, report.lengths)):
        text = "Lasso" if lasso.unique else "Lasso (one of many)"
        series.append((_drawable(lasso.coefficients), {"fc": GREEN, "hatch": "///", "label": text}))
    if not series:
        raise NoPicture("neither pursuit was run")

    def draw(area: Area) -> None:
        axes = chart(area, f"Coefficients on the atoms{', once normalised' * proof.dictionary.normalize}")
        width = 0.68 / max(len(series), 2)
        for k, (x, look) in enumerate(series):
            axes.bar(np.arange(len(x)) + (k - (len(series) - 1) / 2) * width, x, width, ec="black", lw=0.5, **look)
        axes.axhline(0, color="black", lw=0.6)
        axes.set_xlabel("atom")
        _atom_axis(axes, proof)
        legend(area, axes, 3)

    return Panel(4.8, 3, draw)
