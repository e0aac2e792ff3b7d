"""The graph that sparse subspace clustering builds, and Theorem 15 class by class."""

from __future__ import annotations

from typing import Any, cast

import numpy as np
from matplotlib.collections import LineCollection

from certify.kernel.cluster.proof import Cluster
from certify.report.common import Report
from certify.report.pictures.style import (
    BLUE,
    GREEN,
    GREY,
    MOST_LABELS,
    ORANGE,
    RED,
    Area,
    Axes,
    Floats,
    NoPicture,
    Panel,
    chart,
    label,
    legend,
    span,
)
from certify.report.terms import TITLES

_LOOKS = tuple(zip("osD^vP", ("#9CCBE8", ORANGE, "white", "#62BFA3", "#E3B5CE", "#F0E442"), strict=True))
_PURSUITS = {"support": "bp", "selected": "omp", "lasso_support": "lasso"}
_VALUES: dict[str, tuple[str, dict[str, Any]]] = {
    "inradius": ("inradius $r$", {"marker": "|", "color": "black", "ms": 16, "mew": 2.5}),
    "dual_coherence": (r"$\mu(\Psi, \mathcal{D})$, Theorem 15", {"marker": "s", "color": GREEN}),
    "direction_coherence": (
        r"$\mu(\Psi, \mathcal{V})$, condition (24)",
        {"marker": "o", "color": BLUE, "mfc": "white"},
    ),
}


def _ring(proof: Cluster) -> Floats:
    """The points round a circle, class by class, with a gap after each."""
    count, places, at = len(proof.labels), np.zeros(len(proof.labels)), 0.0
    for part in proof.classes.values():
        places[part.members] = at + np.arange(len(part.members))
        at += len(part.members) + max(0.8, count / 12 / len(proof.classes))
    return np.column_stack([np.sin(2 * np.pi * places / at), np.cos(2 * np.pi * places / at)])


def _links(axes: Axes, ring: Floats, pairs: list[tuple[int, int]], **look: Any) -> None:
    """Each bends towards the centre, so that links between neighbours show."""
    s = np.linspace(0, 1, 16)[:, None]
    curves = [(1 - s) ** 2 * ring[i] + s * (1 - s) * 0.55 * (ring[i] + ring[j]) + s**2 * ring[j] for i, j in pairs]
    axes.add_collection(LineCollection(curves, **look))


def _graph(axes: Axes, report: Report, key: str) -> None:
    proof, points, name = cast(Cluster, report.proof), report.claims["points"], _PURSUITS[key]
    ring, few = _ring(proof), len(points) <= 2 * MOST_LABELS
    pairs = sorted({(min(i, j), max(i, j)) for i, point in enumerate(points) for j in point.get(key, ())})
    across = [pair for pair in pairs if proof.labels[pair[0]] != proof.labels[pair[1]]]
    within = sorted(set(pairs) - set(across))
    _links(axes, ring, within, color=GREY, lw=0.8 if few else 0.3, label="link within a class")
    _links(axes, ring, across, color=RED, lw=1.5 if few else 0.7, ls="--", label="link between classes")
    for k, (text, part) in enumerate(proof.classes.items()):
        marker, colour = _LOOKS[k % len(_LOOKS)]
        named = {"label": f"class {label(text)}"} if len(proof.classes) <= len(_LOOKS) else {}
        axes.plot(*ring[part.members].T, marker, mfc=colour, mec="black", mew=0.6, ms=7 if few else 3, **named)
    for j in range(len(points) * few):
        axes.text(*1.13 * ring[j], str(j), size=8, ha="center", va="center")
    verdict = f": {report.word(f'ssc_{name}')}" if report.verdict(f"ssc_{name}") else ""
    missing = sum(key not in point for point in points)
    title = f"{TITLES[f'ssc_{name}']}{verdict}" + f"\n(links of {missing:,} points not known)" * (missing > 0)
    axes.set(xlim=(-1.22, 1.22), ylim=(-1.22, 1.22), aspect="equal", title=title)
    axes.set_axis_off()


def graph(report: Report) -> Panel:
    keys = [key for key in _PURSUITS if any(key in point for point in report.claims.get("points", ()))]
    if not keys:
        raise NoPicture("no point was pursued")

    def draw(area: Area) -> None:
        for axes, key in zip(area.subplots(1, len(keys), squeeze=False).flat, keys, strict=True):
            _graph(axes, report, key)
        legend(area, axes, len(keys) + all(len(text) < 8 for text in cast(Cluster, report.proof).classes))

    return Panel(max(3.3 * len(keys), 4.3), 4.2, draw)


def classes(report: Report) -> Panel:
    labels = list(cast(Cluster, report.proof).classes)
    values = [claim.get("values", {}) for claim in report.claims.get("subspaces", ())][:MOST_LABELS]
    if not any(values):
        raise NoPicture("no class has values")

    def draw(area: Area) -> None:
        axes = chart(area, "Class by class" + f": the first {len(values)}" * (len(values) < len(labels)))
        for shift, (name, (text, look)) in zip((0, -0.1, 0.1), _VALUES.items(), strict=True):
            if known := [(k + shift, *span(own[name])) for k, own in enumerate(values) if name in own]:
                y, low, high = np.array(known).T
                high = np.minimum(high, 1) if report.proof.dictionary.normalize else high
                axes.hlines(y, low, high, color="black", lw=0.8)
                axes.plot(low if name == "inradius" else high, y, ls="", label=text, clip_on=False, **look)
        for k in (k for k, own in enumerate(values) if not own):
            axes.text(0.03, k, "no values", color=GREY, va="center", transform=axes.get_yaxis_transform())
        axes.set_yticks(range(len(values)), map(label, labels[: len(values)]))
        axes.set(ylim=(len(values) - 0.4, -0.6), xlabel="met if left of $r$; a line shows bounds")
        axes.set_xlim(0, 1 if report.proof.dictionary.normalize else None)
        legend(area, axes, 1)

    return Panel(4.2, 2.2 + 0.2 * len(values), draw)
