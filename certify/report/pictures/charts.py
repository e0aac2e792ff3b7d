"""Pictures for any rank: the outliers' margins, the dual points' lengths, the sparsity levels, the Gram matrix."""

from __future__ import annotations

from functools import partial
from typing import cast

import numpy as np
from matplotlib.ticker import MaxNLocator

from certify.exact.decide import Rows, in_parts
from certify.kernel.partition.points import Points
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.split import SUBSPACE
from certify.report.common import Report
from certify.report.pictures.style import (
    BLUE,
    GREEN,
    GREY,
    MOST_LABELS,
    RED,
    Area,
    Floats,
    NoPicture,
    Panel,
    caption,
    chart,
    floats,
    legend,
    span,
)
from certify.report.sparsity import TITLES, level_range
from certify.report.terms import SUFFICIENT

MOST_PRODUCTS = 10**8  # of dual points with outliers
MOST_SHOWN = 512  # atoms of a Gram matrix
_SERIES = {
    "prc": (r"PRC: $\Vert P\psi\Vert/r$", {"marker": "o", "mfc": "white", "color": "black", "ms": 7}),
    "drc": (r"DRC: $\mu(\psi, \mathcal{D}(\Phi))/r$", {"marker": "s", "color": GREEN, "ms": 5}),
    "omp": (r"OMP: max $|\psi\cdot\omega|$", {"marker": "^", "color": "#003F63", "ms": 6}),
}


def _over_points(points: Points, outliers: Rows) -> Floats:
    """For each outlier, the largest |ψ·ω|/‖ω‖ and the largest |ψ·ω|."""
    space = points.subspace

    def largest(rows: Rows) -> Floats:
        sizes = np.abs(floats(lambda t: space.correlations(t, points.at(t, rows), outliers)))
        return np.array([(sizes / _norms(points, rows)[:, None]).max(0), sizes.max(0)])

    found: Floats = np.max(list(in_parts(largest, range(points.count), 1 + 2**16 // (len(outliers) + space.rank))), 0)
    return found


def _norms(points: Points, rows: Rows) -> Floats:
    return floats(lambda t: points.subspace.norms(t, points.at(t, rows)), 0)


def _ratios(report: Report) -> dict[str, Floats]:
    """Left side over right side, for each outlier alone: a row of least values and a row of greatest."""
    proof = cast(Partition, report.proof)
    space, points, outliers = proof.fact(SUBSPACE), proof.dual_points, proof.outliers
    if space is None or len(outliers) == 0:
        raise NoPicture("it needs outliers, and the inliers' span")
    inradius = report.claims.get("values", {}).get("inradius")
    by_inradius = {"prc": floats(lambda t: space.shadows(t, outliers), span(inradius)[0] if inradius else 1)}
    ratios = {}
    if points and points.count * len(outliers) <= MOST_PRODUCTS:
        by_inradius["drc"], omp = _over_points(points, outliers)
        ratios["omp"] = np.array([omp, omp])
    elif space.independent:
        omp = np.abs(floats(lambda t: space.coordinates(t)[outliers])).sum(1)
        ratios["omp"] = np.array([omp, omp])
    if inradius:
        ratios |= {name: left / np.array(span(inradius))[::-1, None] for name, left in by_inradius.items()}
    drawable = {name: ratios[name] for name in _SERIES if name in ratios and (ratios[name] < 1e140).all()}
    if not drawable:
        raise NoPicture("too little is known of the outliers")
    return drawable


def margins(report: Report) -> Panel:
    ratios, outliers = _ratios(report), cast(Partition, report.proof).outliers
    # Each condition's worst outlier is among them, or a condition that fails could seem to hold.
    standings = [np.argsort(np.argsort(-high, kind="stable")) for _, high in ratios.values()]
    worst = np.sort(np.argsort(np.min(standings, 0), kind="stable")[:MOST_LABELS])
    most = max(float(ratio.max()) for ratio in ratios.values())

    def draw(area: Area) -> None:
        some = f": the worst {len(worst)} of {len(outliers):,}" * (len(worst) < len(outliers))
        axes, places = chart(area, f"Each outlier's margin{some}"), np.arange(len(worst))
        if most > 30:
            axes.set_xscale("symlog", linthresh=1, linscale=np.log10(most) / 3)
            axes.xaxis.get_major_locator().set_params(numticks=5)
        end = 3 * most if most > 30 else 1.12 * max(most, 1.1)
        padding = max(0.6, 2.5 - len(worst) / 2)
        axes.axvspan(1, end, color="#EEEEEE", lw=0)
        axes.axvline(1, color=RED, lw=1.2)
        for k, (name, (low, high)) in enumerate(ratios.items()):
            text, look = _SERIES[name]
            y, loose = places + 0.2 * (k - (len(ratios) - 1) / 2), bool((high > 1.001 * low).any())
            axes.hlines(y, low[worst], high[worst], color="black", lw=1)
            axes.plot(high[worst], y, ls="", label=text + " (bounds)" * loose, clip_on=False, **look)
        axes.set(
            xlim=(0, end),
            ylim=(len(worst) - 1 + padding, -padding),
            xlabel="a condition holds if all its marks are left of 1",
        )
        axes.set_yticks(places, [rf"$\psi_{{{j}}}$" for j in outliers[worst]])
        axes.hlines(places[1:] - 0.5, 0, end, color="#DDDDDD", lw=0.5)
        legend(area, axes)

    return Panel(4.3, min(2.2 + 0.25 * len(worst), 6.5), draw)


def lengths(report: Report) -> Panel:
    points = cast(Partition, report.proof).dual_points
    if points is None or points.count > 2**22:
        raise NoPicture("the dual points were not listed, or are too many")
    norms = np.concatenate(list(in_parts(partial(_norms, points), range(points.count), 2**12)))
    if not 1e-140 < (top := norms.max()) < 1e140:
        raise NoPicture("the lengths are beyond floating point")

    def draw(area: Area) -> None:
        axes = chart(area, f"Lengths of the {2 * points.count:,} dual points")
        counts, edges = np.histogram(norms, 44, (0, top))
        axes.stairs(2 * counts, edges, fill=True, color=BLUE, alpha=0.6)
        inradius = report.claims.get("values", {}).get("inradius")
        axes.axvline(
            top, color="black", ls="--", label="$R = 1/r$" + (f", {caption('r', inradius)}" if inradius else "")
        )
        axes.set(xlabel=r"$\Vert\omega\Vert$", ylabel="dual points", xlim=(0, 1.09 * top))
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        legend(area, axes)

    return Panel(4.3, 3.4, draw)


def levels(report: Report) -> Panel:
    ranges = {name: level_range(report, name) for name in report.claims.get("levels", {})}
    verdicts = report.claims.get("verdicts", {})
    if not ranges and not verdicts:
        raise NoPicture("no level was asked")

    def draw_verdicts(area: Area) -> None:
        axes = chart(area, f"Does every support of {report.proof.question['level']} atoms meet the condition?")
        for k, (name, verdict) in enumerate(verdicts.items()):
            mark = {"holds": "✓", "fails": "✗"}.get(verdict, "?")
            axes.barh(k, 1, fc="#BFDFF2" if verdict == "holds" else "white", ec=BLUE if verdict == "holds" else GREY)
            axes.text(0.03, k, f"{mark} {report.word(name)}", va="center")
        axes.set_yticks(range(len(verdicts)), [TITLES[name] for name in verdicts])
        axes.set(xticks=[], ylim=(len(verdicts) - 0.4, -0.6), frame_on=False)

    def draw_levels(area: Area) -> None:
        spark = f" (spark {report.claims['spark']})" if report.claims.get("spark") else ""
        axes, places = chart(area, f"Up to which M each condition holds{spark}"), np.arange(len(ranges))
        lower, upper = np.array(list(ranges.values())).T
        for kind, text, colour in (
            (True, "a sufficient condition", "#9CCBE8"),
            (False, "a necessary and sufficient one", BLUE),
        ):
            if (own := np.array([(name in SUFFICIENT) == kind for name in ranges])).any():
                axes.barh(places[own], lower[own], color=colour, ec="black", lw=0.6, label=text)
        if (open_ := upper > lower).any():
            look = {"fc": "white", "ec": GREY, "lw": 0.6, "hatch": "///", "label": "undecided"}
            axes.barh(places[open_], (upper - lower)[open_], left=lower[open_], **look)
        for k, (least, most) in enumerate(ranges.values()):
            axes.text(most, k, f"  {least}" + f" to {most}" * (most > least), va="center")
        axes.set_yticks(places, [TITLES[name] for name in ranges])
        axes.set(xlim=(0, 1.25 * max(upper.max(), 1)), ylim=(len(ranges) - 0.4, -0.6), xlabel="sparsity M")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        legend(area, axes, 3)

    return Panel(6, 1.3 + 0.3 * len(verdicts or ranges), draw_verdicts if verdicts else draw_levels)


def gram(report: Report) -> Panel:
    d = report.proof.dictionary
    atoms = d.atoms[:MOST_SHOWN]
    sizes = floats(lambda t: d.moduli(t, atoms, atoms))
    if not np.isfinite(sizes).all():
        raise NoPicture("the inner products are beyond floating point")

    def draw(area: Area) -> None:
        axes, coherence = area.subplots(), report.claims.get("values", {}).get("coherence")
        title = "Sizes of the inner products" + f", first {len(atoms)} atoms" * (len(atoms) < d.count)
        axes.set(
            title=title + ("\ncoherence " + caption(r"\mu", coherence) if coherence else ""),
            xlabel="atom",
            ylabel="atom",
        )
        area.colorbar(axes.imshow(sizes, cmap="Blues", vmin=0, interpolation="nearest"), ax=axes, shrink=0.8)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))

    return Panel(4.6, 4.2, draw)
