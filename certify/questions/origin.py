"""How the numbers were read, in the words that open a report."""

from __future__ import annotations

from certify.kernel.distance import Distance
from certify.notation.words import printable
from certify.read import Source
from certify.report.common import Origin
from certify.report.subject import REPLACEMENTS


def origin(source: Source, distance: Distance | None = None) -> Origin:
    """How the numbers were read, to follow the dictionary's size."""
    kind = source.exactness
    if distance:
        kind = f"{source.exactness}, {REPLACEMENTS[distance.method].done}"
    notes = f" ({'; '.join(source.notes)})" if source.notes else ""
    return Origin(printable(f"{kind}, from {source.name}{notes}"), rounded=bool(source.tolerances))
