"""The paper's Figure 2, with this dictionary's verdicts."""

from __future__ import annotations

from functools import partial
from typing import Any

from matplotlib.patches import FancyBboxPatch

from certify.kernel.conditions import CONDITIONS
from certify.notation.digits import approximate, telling_digits
from certify.notation.formula import math
from certify.report.common import Report
from certify.report.partition import asked, bound, implied_by, sides
from certify.report.pictures.style import BLUE, GREY, RED, Area, Axes, NoPicture, Panel
from certify.report.terms import SYMBOLS, TITLES


def _inequality(name: str) -> str:
    return f"{TITLES[name]}: ${SYMBOLS[CONDITIONS[name].left].tex} < {bound(name, {'inradius': math('r')}).tex}$"


_SPAN = r"\mathcal{R}(\Phi)"
_BOXES = {  # the verdict, the box's centre and width, and its statement
    "theorem14": ("theorem14", 1.05, 0, 1.9, _inequality("theorem14")),
    "prc": ("prc", 3.35, 0, 1.9, _inequality("prc")),
    "drc": ("drc", 5.65, 0, 1.9, _inequality("drc")),
    "dual": ("omp", 7.95, 0, 1.9, r"$\Vert\Psi^T\omega\Vert_\infty < 1$ on $\mathcal{D}(\Phi)$"),
    "bp test": ("bp", 7.45, 1.15, 2.9, rf"$p(\Phi, \xi) < p(\Psi, \xi)$ for $\xi \ne 0$ in ${_SPAN}$"),
    "bp": ("bp", 3.35, 1.15, 3.4, rf"BP is subspace-sparse for every $\xi$ in ${_SPAN}$"),
    "omp test": (
        "omp",
        7.45,
        -1.15,
        2.9,
        rf"$\Vert\Psi^T\xi\Vert_\infty < \Vert\Phi^T\xi\Vert_\infty$ for $\xi \ne 0$ in ${_SPAN}$",
    ),
    "omp": ("omp", 3.35, -1.15, 3.4, rf"OMP selects only inliers for every $\xi$ in ${_SPAN}$"),
}
_ARROWS = (  # from, to, and the paper's result that proves the step; there is none for a dashed one
    ((2.0, 0), (2.4, 0), "Thm 14"),
    ((4.3, 0), (4.7, 0), ""),
    ((6.6, 0), (7.0, 0), "Lem 1"),
    ((7.95, 0.38), (7.95, 0.77), "Theorem 8"),
    ((7.95, -0.38), (7.95, -0.77), "Theorem 11"),
    ((7.7, -0.77), (7.7, -0.38), ""),
    ((6.0, 1.2), (5.05, 1.2), "Theorem 6"),
    ((5.05, 1.05), (6.0, 1.05), " "),
    ((6.0, -1.1), (5.05, -1.1), "Theorem 9"),
    ((5.05, -1.25), (6.0, -1.25), ""),
)
_TITLE = "Solid arrows are the paper's; dashed ones hold too, but it does not prove them. Every inequality is strict."
_LOOKS: dict[str | None, tuple[str, dict[str, Any]]] = {
    "holds": ("✓ ", {"fc": "#BFDFF2", "ec": BLUE, "lw": 2.2}),
    "fails": ("✗ ", {"fc": "white", "ec": RED, "lw": 1.2, "ls": "--"}),
    "undecided": ("? ", {"fc": "#F2F2F2", "ec": GREY, "lw": 1.2, "ls": ":"}),
    None: ("", {"fc": "white", "ec": "#CCCCCC", "lw": 0.8}),
}


def _numbers(report: Report, name: str) -> str:
    """The two sides, if a few digits show how they compare."""
    left, right = sides(report, name)
    digits = telling_digits(left, right, 4)
    text = f"{approximate(left, digits)} {report.relation(name).replace('>=', '≥')} {approximate(right, digits)}"
    text = text.replace("...", "…")
    return text if len(text) <= 31 and report.relation(name) != "?" and not implied_by(report, name) else ""


def _box(axes: Axes, report: Report, key: str, numbers: dict[str, str]) -> None:
    name, x, y, width, statement = _BOXES[key]
    verdict = report.verdict(name)
    mark, look = _LOOKS[verdict]
    axes.add_patch(FancyBboxPatch((x - width / 2, y - 0.38), width, 0.76, "round,pad=0,rounding_size=0.06", **look))
    applies = name != "theorem14" or report.proof.dictionary.normalize
    word = report.word(name) if verdict else "not asked" if applies else "needs unit atoms"
    word += ": withheld" * (name in report.withheld)
    figures = numbers.get(name, "") if key in ("theorem14", "prc", "drc", "dual", "bp test") else ""
    centred, drop = {"ha": "center", "va": "center"}, 0 if figures else 0.09
    axes.text(x, y + 0.22 - drop, statement, size=8.5, **centred)
    axes.text(x, y - 0.02 - 1.5 * drop, mark + word, weight="bold" if verdict else "normal", **centred)
    axes.text(x, y - 0.24, figures, size=8, color="#333333", **centred)


def _draw(report: Report, numbers: dict[str, str], area: Area) -> None:
    axes = area.subplots()
    axes.set(xlim=(0, 9), ylim=(-1.6, 1.6), title=_TITLE)
    axes.set_axis_off()
    for key in _BOXES:
        _box(axes, report, key, numbers)
    for start, end, text in _ARROWS:
        look = {"arrowstyle": "-|>", "color": "black", "ls": "-" if text else (0, (2, 1.5)), "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", end, start, arrowprops=look)
        x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        if start[0] == end[0]:
            axes.text(x + 0.1, y, text, size=8, ha="left", va="center")
        else:
            axes.text(x, y + 0.14, text, size=8 if y else 6, ha="center", va="center")


def ladder(report: Report) -> Panel:
    if report.proof.dictionary.is_complex:
        raise NoPicture("most of its rungs are for real atoms")
    numbers = {name: _numbers(report, name) for name in asked(report)}
    if not numbers:
        raise NoPicture("no verdict was asked")
    return Panel(9.6, 3.3, partial(_draw, report, numbers))
