"""Panels put together into a figure, and the figure as a file."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Sequence

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from certify.exact.clock import time_limit
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.report.common import Report
from certify.report.pictures import bodies, charts, clusters, constants, ladder, lassos, phases, pursuits
from certify.report.pictures.style import GREY, Axes, NoPicture, Panel
from certify.report.pictures.within import Within
from certify.report.subject import caption

SECONDS = 10  # for the numbers of one panel
WIDEST = 11  # inches of one row of panels
_PANELS: dict[str, Callable[[Report], Panel]] = {
    "geometry": bodies.geometry,
    "margins": charts.margins,
    "ladder": ladder.ladder,
    "lengths": charts.lengths,
    "levels": charts.levels,
    "constants": constants.constants,
    "gram": charts.gram,
    "graph": clusters.graph,
    "classes": clusters.classes,
    "phases": phases.phases,
    "steps": pursuits.steps,
    "coefficients": pursuits.coefficients,
    "noise": lassos.noise,
    "path": lassos.path,
    "window": lassos.window,
}
_UNDATED: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Picture(Figure):
    """A matplotlib figure that needs no pyplot, and shows itself in a notebook."""

    def encoded(self, kind: str, dpi: int = 150) -> bytes:
        """The same result always gives the same bytes."""
        file = io.BytesIO()
        with matplotlib.rc_context({"svg.hashsalt": "certify", "pdf.fonttype": 42}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.savefig(file, format=kind, dpi=dpi, metadata=_UNDATED[kind], facecolor="white")
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.encoded("png", int(self.dpi))


def _panel(report: Report, name: str) -> Panel:
    try:
        with time_limit(SECONDS), np.errstate(all="ignore"):
            return _PANELS[name](report)
    except (OutOfTime, Undecided):
        raise NoPicture("its numbers would take too long to work out") from None


def _panels(report: Report, names: Sequence[str]) -> list[Panel]:
    panels: list[Panel] = []
    for name in names:
        try:
            panels += [] if panels and name == names[-1] else [_panel(report, name)]
        except NoPicture as error:
            if name == names[-1]:
                raise InputError(f"There is no picture '{name}' of this result: {error}.") from None
    return panels


def _subject(report: Report) -> str | None:
    if report.nearby:
        return "Drawn for the centre of the tolerance; verdicts are for all of it"
    return f"For {caption(report.distance)}" if report.distance else None


def compose(report: Report, names: Sequence[str]) -> Picture:
    """Those of the named panels that can be drawn, in rows."""
    rows: list[list[Panel]] = []
    for panel in _panels(report, names):
        if not rows or sum(each.width for each in (*rows[-1], panel)) > WIDEST:
            rows.append([])
        rows[-1].append(panel)
    heights = [max(panel.height for panel in row) for row in rows]
    size = max(sum(panel.width for panel in row) for row in rows), sum(heights)
    with matplotlib.rc_context({"font.size": 9, "axes.titlesize": 10, "text.usetex": False}):
        figure = Picture(figsize=size, layout="constrained")
        for row, strip in zip(
            rows, figure.subfigures(len(rows), squeeze=False, height_ratios=heights).flat, strict=True
        ):
            areas = strip.subfigures(1, len(row), squeeze=False, width_ratios=[panel.width for panel in row])
            for panel, area in zip(row, areas.flat, strict=True):
                panel.draw(area)
        if subject := _subject(report):
            figure.suptitle(subject, color=GREY)
    return figure


def draw_in(axes: Axes, report: Report, names: Sequence[str]) -> None:
    """The first of the named panels that can be drawn, in the user's own axes."""
    _panels(report, names)[0].draw(Within(axes))
    if subject := _subject(report):
        axes.set_title(f"{axes.get_title()}\n({subject})")
