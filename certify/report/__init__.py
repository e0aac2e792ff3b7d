"""Results for people: text, LaTeX and pictures. Nothing here decides anything."""

from importlib import import_module

from certify.report.common import Report, atom_table, origin, printable

__all__ = ["Report", "atom_table", "origin", "printable", "text"]

_WRITERS = {"check": "ladder", "geometry": "geometry", "sparsity": "sparsity", "cluster": "cluster", "pursue": "pursue"}


def text(report: Report) -> str:
    """The terminal report. It is plain ASCII apart from users' own names."""
    lines = import_module(f"certify.report.{_WRITERS[report.proof.command]}").lines(report)
    return "\n".join(lines)
