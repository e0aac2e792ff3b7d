"""Which pictures there are. This module does not load matplotlib."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from certify.exact.errors import InputError
from certify.exact.grammar import quote
from certify.logic.spelling import suggestion
from certify.report.common import Report

if TYPE_CHECKING:
    from certify.report.pictures.figure import Picture

FORMATS = ("png", "svg", "pdf")
# By command. The last is drawn only if it is named, or if nothing else can be.
PICTURES = {
    "check": ("geometry", "margins", "ladder", "noise", "gram"),
    "geometry": ("geometry", "lengths", "gram"),
    "sparsity": ("levels", "constants", "gram"),
    "cluster": ("graph", "classes", "window", "gram"),
    "pursue": ("steps", "coefficients", "path", "gram"),
    "family": ("phases",),
}
NAMES = tuple(dict.fromkeys(name for names in PICTURES.values() for name in names))


def check_request(path: Any, picture: str | None) -> None:
    """Refuse a picture that could not be made, whatever the result."""
    if path is not None and file_format(path) not in FORMATS:
        raise InputError(f"--plot: {quote(str(path))} must end in .png, .svg or .pdf, which chooses the format.")
    if picture is not None and picture not in NAMES:
        advice = f"Choose from {', '.join(NAMES)}.{suggestion(str(picture), NAMES)}"
        raise InputError(f"--picture: there is no {quote(str(picture))}. {advice}")
    if find_spec("matplotlib") is None:
        raise InputError('Pictures need matplotlib. Install the extra: pip install ".[plot]" in the project\'s folder.')


def file_format(path: Any) -> str:
    return PurePath(path).suffix[1:].lower()


def draw(report: Report, picture: str | None = None, ax: Any = None) -> Picture:
    """The named picture, or all that apply in one figure. With `ax`, one picture, and those axes' figure."""
    from certify.report.pictures.figure import compose, draw_in

    own = PICTURES[report.proof.command]
    if picture is not None and picture not in own:
        raise InputError(f"--picture: {report.proof.command} has no {picture}. Choose from {', '.join(own)}.")
    names = own if picture is None else (picture,)
    if ax is None:
        return compose(report, names)
    draw_in(ax, report, names)
    figure: Picture = ax.figure
    return figure
