"""Results for people: text, Markdown, LaTeX and pictures. Nothing here decides anything."""

from certify.report.common import Report
from certify.report.subject import atom_table

__all__ = ["Report", "atom_table"]
