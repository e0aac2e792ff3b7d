"""The constants of `sparsity`, against the size of the supports."""

from __future__ import annotations

import numpy as np
from matplotlib.ticker import MaxNLocator

from certify.report.common import Report
from certify.report.constants import symbol, table_of
from certify.report.pictures.style import BLUE, GREEN, GREY, RED, Area, NoPicture, Panel, chart, legend, span

_LOOKS = {
    "babel_function": {"color": "black", "marker": "o"},
    "erc": {"color": GREEN, "marker": "^"},
    "nsc": {"color": BLUE, "marker": "s"},
    "ric": {"color": RED, "marker": "D"},
    "ric_lower": {"color": RED, "marker": "v", "ls": ":", "mfc": "white"},
    "ric_upper": {"color": RED, "marker": "^", "ls": "--", "mfc": "white"},
}
_LIMITS = {"erc": (1, "OMP recovers if erc < 1"), "nsc": (0.5, "BP recovers if nsc < 1/2")}


def constants(report: Report) -> Panel:
    """A mark is a lower bound, and a bar reaches the upper bound or the top of the picture."""
    table = {name: np.array([(m, *span(row[m])) for m in sorted(row)]) for name, row in table_of(report).items()}
    if not table:
        raise NoPicture("it needs a constant that is named without --level, as in --only nsc")
    ends = np.concatenate([rows[:, 1:].ravel() for rows in table.values()])
    lowest = max(rows[:, 1].max() for rows in table.values())
    if not lowest < 1e140:
        raise NoPicture("the constants are beyond floating point")
    top = 1.08 * max(min(ends[np.isfinite(ends)].max(), 2 * lowest), 0.6)

    def draw(area: Area) -> None:
        axes = chart(area, "The constants of the supports of M atoms")
        for name, rows in table.items():
            sizes, lower, upper = rows.T
            axes.plot(sizes, lower, ms=4, lw=1, label=f"{name}, ${symbol(name, 'M').tex}$", **_LOOKS[name])
            axes.vlines(sizes, lower, np.minimum(upper, top), color=_LOOKS[name]["color"], lw=3, alpha=0.3)
            if name in _LIMITS and (limit := _LIMITS[name])[0] < top:
                axes.axhline(limit[0], color=_LOOKS[name]["color"], lw=0.7, ls="-.", label=limit[1])
        if any((rows[:, 2] > 1.01 * rows[:, 1]).any() for rows in table.values()):
            axes.plot([], [], color=GREY, lw=3, alpha=0.5, label="only bounds are proved")
        if top > 8:  # `erc` soars where supports come near to being dependent
            axes.set_yscale("symlog", linthresh=1, linscale=np.log10(top) / 1.5)
        axes.set(xlabel="M", ylim=(0, 1.5 * top if top > 8 else top))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        legend(area, axes)

    return Panel(4.8, 4.2, draw)
