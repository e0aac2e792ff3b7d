"""Results as mathematics: a proposition, a worked example, and the display in a notebook.

Each command has a module with `given` (its setting, after the dictionary), `statement` (only what is proved),
`display` and `working`. Each yields the blocks of `document`, which `plain`, `latex` and `markdown` write out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module
from types import ModuleType

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.report.common import Report
from certify.report.typeset import latex, markdown, setting
from certify.report.typeset.document import Block, Heading, say

SECONDS = 10  # for the numbers of one page


def _module(report: Report, for_partition: str = "partition") -> ModuleType:
    command = report.proof.command
    return import_module(f"certify.report.typeset.{for_partition if command in ('check', 'geometry') else command}")


def _in_time(blocks: Iterable[Block]) -> list[Block]:
    """As many blocks as there is time to work out."""
    found: list[Block] = []
    try:
        with time_limit(SECONDS):
            found.extend(blocks)
    except (OutOfTime, Undecided):
        found.append(say("The rest would take too long to write out. The plain report has the results."))
    return found


def _notes(report: Report) -> list[Block]:
    return [say("@", note) for note in report.notes]


def proposition(report: Report) -> str:
    """LaTeX that states the dictionary and what is proved of it. Whatever is undecided is named after it."""
    own = _module(report)
    statement = [*setting.dictionary(report), *own.given(report), *own.statement(report)]
    remarks: list[Block] = [
        say(
            "The notation is that of You and Vidal, Geometric Conditions for Subspace-Sparse Recovery (ICML 2015). "
            "The proof is a computation in exact arithmetic@.",
            f" on the input ({report.origin})" * bool(report.origin),
        )
    ]
    if undecided := [name for name, verdict in report.claims.get("verdicts", {}).items() if verdict == "undecided"]:
        withheld = report.claims.get("within_rounding", ())
        names = [name + " (the rounding of the data decides it)" * (name in withheld) for name in undecided]
        remarks.append(say("No verdict is stated on @.", ", ".join(names)))
    return latex.proposition(statement, remarks)


def _worked(report: Report) -> Iterator[Block]:
    yield Heading("The dictionary")
    yield from setting.dictionary(report)
    yield from _module(report).given(report)
    yield Heading("The Gram matrix")
    yield from setting.gram_matrix(report.proof.dictionary)
    yield from _module(report, "blackboard").working(report)


def explanation(report: Report) -> list[Block]:
    """The example worked through, as on a blackboard."""
    return [*_in_time(_worked(report)), *_notes(report)]


def display(report: Report) -> list[Block]:
    """What a notebook shows."""
    return [*_in_time(_module(report).display(report)), *_notes(report)]


def introduced(lead: str, report: Report, shown: str | None) -> str | None:
    """A result's Markdown, after a text on where it came from and after its dictionary."""
    blocks = [*(say("@", " ".join(part.split())) for part in lead.split("\n\n")), *setting.dictionary(report)]
    return shown and f"{markdown.write(blocks)}\n\n{shown}"
