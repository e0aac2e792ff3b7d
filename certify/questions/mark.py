"""Mark students' answers by the certificates of their exercises."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from certify.exact.entries import read_numbers
from certify.exact.errors import InputError
from certify.exact.grammar import quote
from certify.kernel.node import JSON
from certify.logic.statement import value_of
from certify.notation.words import printable
from certify.questions.files import destination
from certify.questions.hunt.numbers import parsed_number
from certify.questions.hunt.sheet import file_name
from certify.questions.keywords import suggesting
from certify.questions.options import FilePath
from certify.questions.result import Result
from certify.questions.verify import verify
from certify.read.answers import Row, read_answers
from certify.report.typeset.plain import columns

TRUTHS = {
    **dict.fromkeys(("holds", "met", "yes", "y", "true"), True),
    **dict.fromkeys(("fails", "not met", "no", "n", "false"), False),
}
LEAST_PLACES = 2
_DECIMAL = re.compile(r"([-+]?[0-9]*)(?:[.,]([0-9]+)|(?<=[0-9])(?=[eE]))(?:[eE]([-+]?[0-9]{1,4}))?")


class Marked(NamedTuple):
    """Each mark is "right", "wrong", "blank", "unreadable" or "undecided"."""

    student: str
    exercise: int
    marks: dict[str, str]

    @property
    def score(self) -> int:
        return list(self.marks.values()).count("right")


@dataclass(frozen=True, repr=False)
class Marks:
    """One of the `rows` for each row of answers. The `unmarked` columns name no verdict or number."""

    rows: list[Marked]
    unmarked: list[str]

    @property
    def decided(self) -> bool:
        return all("undecided" not in row.marks.values() for row in self.rows)

    def to_json(self) -> JSON:
        return {"rows": [row._asdict() | {"score": row.score} for row in self.rows], "unmarked": self.unmarked}

    def __repr__(self) -> str:
        table = [["student", "exercise", *self.rows[0].marks, "score"]]
        table += [
            [row.student, str(row.exercise), *row.marks.values(), f"{row.score}/{len(row.marks)}"] for row in self.rows
        ]
        notes = [f"The column {quote(name)} names no verdict or number, so it is not marked." for name in self.unmarked]
        return "\n".join([*columns([list(map(printable, cells)) for cells in table]), *notes])


def _as_statement(name: str, answer: str, is_verdict: bool) -> str | None:
    """What an answer says; None if it is no verdict or number. A decimal may be off by less than its last place."""
    if is_verdict:
        truth = TRUTHS.get(" ".join(answer.lower().split()))
        return None if truth is None else name if truth else f"not {name}"
    if decimal := _DECIMAL.fullmatch(answer):
        whole, places, exponent = decimal[1], decimal[2] or "", int(decimal[3] or 0)
        return f"abs(({name}) - ({whole}.{places}e{exponent})) < 1e-{max(len(places) - exponent, LEAST_PLACES)}"
    with suppress(InputError):
        read_numbers([answer], str)  # it must be a number by itself, and cannot speak of the dictionary
        return f"({name}) == ({answer})"
    return None


def _is_asked(result: Result, name: str) -> bool:
    with suppress(InputError):
        if name not in result.proof.verdict_names:
            value_of(parsed_number(name, "a column"), result.proof)
        return True
    return False


def _mark(result: Result, name: str, answer: str) -> str:
    if not answer:
        return "blank"
    with suppress(InputError):  # an answer may pass the limits on a statement
        if statement := _as_statement(name, answer.removesuffix("."), name in result.proof.verdict_names):
            return {"holds": "right", "fails": "wrong"}.get(str(result.satisfies(statement)), "undecided")
    return "unreadable"


def _verified(folder: FilePath, row: Row) -> Result:
    path = os.path.join(destination(folder), file_name(row.exercise, "json"))
    if not os.path.isfile(path):
        raise InputError(f"{row.place}: there is no exercise {row.exercise} in {str(folder)!a}.")
    checked = verify(path, time_limit=0, memory_limit=0)  # in this process, as the lecturer's own hunt wrote it
    if checked.result is None:
        raise InputError(f"The certificate of exercise {row.exercise} is not valid: {checked.reason}")
    return checked.result


@suggesting
def mark(folder: FilePath, answers: FilePath | None = None) -> Marks:
    """Mark a table of answers to the exercises that `hunt` wrote in a folder; by default, the answers.csv there.

    The table has a column `exercise`, perhaps one called `student`, and one for each verdict or number. A number may
    be in any exact form, or be a decimal that is right to its last place and to two places at least.
    """
    rows = read_answers(os.path.join(destination(folder), "answers.csv") if answers is None else answers)
    results = {number: _verified(folder, row) for number, row in {row.exercise: row for row in rows}.items()}
    names = [name for name in rows[0].answers if all(_is_asked(result, name) for result in results.values())]
    if not names:
        raise InputError("No column is named after a verdict or a number of the exercises, such as prc or inradius.")
    marks = ({name: _mark(results[row.exercise], name, row.answers[name]) for name in names} for row in rows)
    marked = [Marked(row.student, row.exercise, each) for row, each in zip(rows, marks, strict=True)]
    return Marks(marked, [name for name in rows[0].answers if name not in names])
