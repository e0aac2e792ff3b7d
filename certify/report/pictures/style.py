"""What the pictures share. Colours are Okabe and Ito's, and shape, lightness or a word always repeats their meaning."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certify.exact.tiers import FLOATS, Array, Constant, Tier
from certify.kernel.node import JSON
from certify.notation.closed_forms import FINE
from certify.notation.digits import approximate, decimals
from certify.notation.tex import figures, written
from certify.notation.words import printable

Floats: TypeAlias = NDArray[np.float64]
Axes: TypeAlias = Any
Area: TypeAlias = Any  # a subfigure

BLUE, GREEN, RED, ORANGE, GREY = "#0072B2", "#009E73", "#D55E00", "#E69F00", "#666666"
PALE_BLUE, PALE_GREEN = "#E3F0F8", "#C5E8DD"
MOST_LABELS = 24  # of atoms in one picture


class Panel(NamedTuple):
    """One picture, ready to draw, and its size in inches."""

    width: float
    height: float
    draw: Callable[[Area], None]


class NoPicture(Exception):
    """This result has no such picture. The message says why."""


def floats(formula: Callable[[Tier], Array], unit: float = 1) -> Floats:
    """Entries that are right to the eye, next to themselves or to `unit`. Arb steps in where doubles cancel."""
    quick = FLOATS.run(formula)
    sharp = np.isfinite(quick.mid).all() and (quick.rad <= 1e-4 * (np.abs(quick.mid) + unit)).all()
    found: Floats = quick.mid if sharp else Constant(formula)(FINE).astype(float)
    return found


def span(claim: JSON) -> tuple[float, float]:
    lower, upper = map(float, decimals(claim))
    return max(lower, 0.0), upper


def caption(symbol: str, claim: JSON) -> str:
    """A symbol and its value, typeset. Matplotlib knows the TeX of square roots, fractions and cosines."""
    exact = claim["exact"] or ""
    short = len(exact) <= 28 and re.fullmatch(r"(?:[-+*/() 0-9]|sqrt|cos|sin|pi)+", exact)
    value = written(exact) if short else figures(approximate(claim, 4))
    relation = r"\in" if value.plain.startswith("[") else "="
    return f"${symbol} {relation} {value.tex}$".replace(
        r"\frac", r"\dfrac" if value.tex.count("frac") == 1 else r"\frac"
    )


def label(text: str) -> str:
    """A user's text, shortened, and with its dollars hidden from matplotlib's mathtext."""
    shown = printable(text)
    return (shown if len(shown) <= 18 else f"{shown[:16]}...").replace("$", r"\$")


def legend(area: Area, axes: Axes, columns: int = 2) -> None:
    area.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns, frameon=False)


def chart(area: Area, title: str) -> Axes:
    axes = area.subplots()
    axes.set_title(title)
    axes.spines[["top", "right"]].set_visible(False)
    return axes
