"""The phase diagram of a family: each condition's margin against the parameter, above the pieces that are proved."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from certify.notation.tex import written
from certify.report.common import Report
from certify.report.pictures.style import BLUE, GREEN, GREY, ORANGE, RED, Area, Axes, NoPicture, Panel
from certify.report.terms import TITLES

if TYPE_CHECKING:
    from certify.kernel.family.diagram import Piece
    from certify.report.family.sets import FamilyReport

_LINES = {
    "theorem14": (GREY, ":"),
    "prc": (ORANGE, "-."),
    "drc": (BLUE, "--"),
    "omp": (GREEN, "-"),
    "bp": ("black", (0, (5, 1, 1, 1, 1, 1))),
}
_FILLS = {
    "holds": (GREEN, "", "o"),
    "fails": ("#F6D7C3", "//", "X"),
    "undefined": ("#DDDDDD", "xx", "s"),
    "undecided": ("white", "..", "D"),
}


def _bar(axes: Axes, row: int, piece: Piece) -> None:
    """An end that belongs to a piece is marked in its style, which also shows a single point."""
    verdict = piece.label or "undecided"
    colour, hatch, marker = _FILLS[verdict]
    ends = [float(point.ball(64)) for point in (piece.low, piece.high)]
    edge = RED if verdict == "fails" else GREY
    axes.barh(row, ends[1] - ends[0], 0.6, ends[0], color=colour, hatch=hatch, edgecolor=edge, lw=0.5, label=verdict)
    marked = [end for end, included in zip(ends, piece.includes, strict=True) if included]
    face = RED if verdict == "fails" else colour
    axes.plot(marked, [row] * len(marked), marker, mfc=face, mec="black", mew=0.5, ms=6, zorder=3, clip_on=False)


def phases(given: Report) -> Panel:
    from certify.report.family.sets import Wording

    report = cast("FamilyReport", given)
    names, family, wording = list(report.claims["verdicts"]), report.proof, Wording(report)
    if not names or family.first == family.last:
        raise NoPicture("it needs a verdict, and a range that is more than one point")
    curves = report.margins()
    thresholds = sorted({piece.high for name in names for piece in wording.pieces[name]} - {family.first, family.last})
    places = [float(point.ball(64)) for point in thresholds]
    first, last = (float(point.ball(64)) for point in (family.first, family.last))

    def draw(area: Area) -> None:
        top, bottom = area.subplots(2, 1, sharex=True, height_ratios=[3, 0.3 * len(names)])
        top.set_title(f"Where each condition holds, as ${wording.t.tex}$ varies", pad=60 if thresholds else 6)
        for name, (ts, margins) in curves.items():
            top.plot(ts, margins, color=_LINES[name][0], linestyle=_LINES[name][1], label=TITLES[name])
        top.axhline(0, color="black", lw=0.6)
        top.set(xlim=(first, last), ylabel="margin: positive where the condition holds")
        top.set_ylim(max(top.get_ylim()[0], -1.5), min(top.get_ylim()[1], 1.5))
        if curves:
            top.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        shown = -float("inf")
        for point, x in zip(thresholds, places, strict=True):
            for axes in (top, bottom):
                axes.axvline(x, color=GREY, lw=0.5, zorder=0)
            if x - shown > (last - first) / 40:  # or the labels would overlap
                exact, shown = wording.ends[point]["exact"], x
                text = f"${written(exact).tex}$" if exact and len(exact) <= 18 else f"$\\approx {x:.5g}$"
                text = text.replace(r"\frac", r"\dfrac")
                top.text(x, 1.01, text, transform=top.get_xaxis_transform(), rotation=45, va="bottom", fontsize=8)
        for row, name in enumerate(names):
            for piece in wording.pieces[name]:
                _bar(bottom, row, piece)
        bottom.set_yticks(range(len(names)), [TITLES[name] for name in names])
        bottom.set(xlabel=f"${wording.t.tex}$", ylim=(len(names) - 0.4, -0.6))
        handles = dict(zip(*bottom.get_legend_handles_labels()[::-1], strict=True))
        bottom.legend(handles.values(), handles.keys(), loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False)

    return Panel(8, 4.2 + 0.3 * len(names), draw)
