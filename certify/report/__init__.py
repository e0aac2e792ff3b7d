"""Results for people: text, LaTeX and pictures. Nothing here decides anything."""

from importlib import import_module

from certify.report.common import Report, atom_table, heading, notes, paragraph, table, value_table

__all__ = ["Report", "atom_table", "summary", "text"]

_WRITERS = {"check": "ladder", "geometry": "geometry", "sparsity": "sparsity", "cluster": "cluster", "pursue": "pursue"}


def text(report: Report) -> str:
    """The terminal report. It is plain ASCII apart from users' own names."""
    lines = import_module(f"certify.report.{_WRITERS[report.proof.command]}").lines(report)
    return "\n".join(lines)


def summary(report: Report) -> str:
    """The claims alone, which take no time to write."""
    claims = report.claims
    rows = [(name, report.word(name)) for name in claims.get("verdicts", ())]
    rows += [(f"level({name})", str(level)) for name, level in claims.get("levels", {}).items() if level is not None]
    rows += [(name, str(claims[name])) for name in ("rank", "dual_points", "spark") if claims.get(name)]
    short = "There was no time for the full report. --json and -o give all that is proved."
    lines = [*paragraph(f"{heading(report)}."), "", *table(rows, 2), *value_table(claims.get("values", {}))]
    return "\n".join([*lines, *notes([*report.notes, short])])
