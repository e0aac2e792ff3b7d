"""What a hunt for exercises returns, and the folder that it writes."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from certify.exact.errors import InputError
from certify.exact.grammar import Tree
from certify.kernel.node import JSON
from certify.questions.catalog import save_atoms
from certify.questions.files import check_writable, csv_text, destination, write_atomically
from certify.questions.hunt.exercises import Exercise
from certify.questions.options import FilePath
from certify.questions.showing import Page, Showing
from certify.report import exercises, pages
from certify.report.common import remarks
from certify.report.typeset import latex, markdown, plain
from certify.report.typeset.document import Block, say


def file_name(number: int, extension: str) -> str:
    return f"exercise-{number:02}.{extension}"


def check_folder(folder: FilePath) -> None:
    """A folder in use may hold the students' answers, or the certificates that they are marked by."""
    path = destination(folder)
    if not os.path.exists(path):
        check_writable(folder)
    elif not os.path.isdir(path) or os.listdir(path):
        raise InputError(f"--folder takes a new or empty folder, and {str(folder)!a} is not one. Choose another.")
    else:
        check_writable(os.path.join(path, "answers.csv"))


@dataclass(repr=False, eq=False)
class Sheet:
    """Each of the `exercises` has its `answers`, and its `result` with the `matrix` and the certificate.

    `found` is True if there are as many as were wanted, and otherwise None.
    """

    exercises: list[Exercise]
    numbers: Mapping[str, Tree]  # those that are asked, by name
    found: bool | None
    notes: list[str]
    command: str | None
    showing: Showing = field(default_factory=Showing)

    def _questions(self) -> list[Block]:
        each = (
            exercises.exercise(k, one.result.report, one.answers, self.numbers)
            for k, one in enumerate(self.exercises, 1)
        )
        return [say(exercises.SOURCE), *(block for blocks in each for block in blocks)]

    def _solutions(self, worked: bool) -> list[Block]:
        blocks: list[Block] = []
        for k, one in enumerate(self.exercises, 1):
            blocks += exercises.solution(k, one.answers)
            blocks += pages.explanation(one.result.report) if worked else ()
        return blocks

    def latex(self, standalone: bool = False, explain: bool = False) -> Page:
        """The exercises or, with `explain`, their worked solutions."""
        return Page(latex.finished(latex.worked(self._solutions(True) if explain else self._questions()), standalone))

    def explain(self) -> Page:
        """The worked solutions."""
        blocks = self._solutions(True)
        return Page(plain.write(blocks), markdown.write(blocks))

    def save(self, folder: FilePath) -> None:
        """Write the sheet, the solutions, a table for answers, and each exercise's matrix and certificate."""
        check_folder(folder)
        files = {"exercises.tex": f"{self.latex(True)}\n", "solutions.tex": f"{self.latex(True, True)}\n"}
        names = list(self.exercises[0].answers) if self.exercises else []
        rows = (["", k, *[""] * len(names)] for k in range(1, len(self.exercises) + 1))
        files["answers.csv"] = csv_text([["student", "exercise", *names], *rows])
        try:
            os.makedirs(path := destination(folder), exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {str(folder)!a}: {error.strerror}.") from None
        for name, content in files.items():
            write_atomically(os.path.join(path, name), content)
        for k, result in enumerate((one.result for one in self.exercises), 1):
            table = csv_text(result.matrix)
            save_atoms(os.path.join(path, file_name(k, "csv")), table, result.proof.question.get("labels"))
            result.save(os.path.join(path, file_name(k, "json")))

    def to_json(self) -> JSON:
        """What `--json` prints."""
        listed = [
            {"matrix": one.result.matrix.tolist(), **one.result.proof.question, "answers": one.answers}
            for one in self.exercises
        ]
        return {"found": self.found, "exercises": listed, "command": self.command, "notes": self.notes}

    def _blocks(self) -> list[Block]:
        shown = [*self._questions(), *self._solutions(self.showing.explain)] if self.exercises else []
        return self.showing.respelled([*shown, remarks(self.notes)])

    def _repr_markdown_(self) -> str:
        return markdown.write(self._blocks())

    def __repr__(self) -> str:
        if self.showing.in_latex:
            notes = [f"% {line}" for line in plain.write([remarks(self.notes)]).splitlines()]
            return "\n".join([*notes, self.latex(self.showing.standalone, self.showing.explain)])
        repeat = f"\n\nTo repeat this hunt:\n  {self.command}" if self.command else ""
        return plain.write(self._blocks()) + repeat
