"""What the commands share: options made from the questions' own, progress, and printing a result."""

from __future__ import annotations

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import Field, fields
from typing import Any, TypeVar

import click

from certify.cli import DECIDED, FALSE, UNDECIDED
from certify.notation.words import printable
from certify.questions.options import Options
from certify.questions.result import Result
from certify.questions.run import sole_question
from certify.questions.showing import SHOWING, Showing
from certify.read import Layout
from certify.runtime import progress

F = TypeVar("F", bound=Callable[..., Any])

READING = (*(item.name for item in fields(Layout)), "normalize", "distinct")
ASKING = ("only", "require", "digits", "time_limit", "engine", "output", *SHOWING)
ROUNDING = ("rank", "as_written", "recognize")
WORKERS = ("jobs", "scheduler")
_TYPES = {"N": int, "S": float}
QUIET_SECONDS = 0.7


def _option(item: Field[Any]) -> Any:
    flag, about = "--" + item.name.replace("_", "-"), item.metadata
    if "metavar" not in about and "choices" not in about:
        switch = flag if item.default is False else f"{flag}/--no-{flag[2:]}"
        return click.option(switch, is_flag=True, default=item.default, help=about["help"])
    kind = click.Choice(about["choices"]) if "choices" in about else _TYPES.get(about["metavar"], str)
    flags = [about["short"], flag] if "short" in about else [flag]
    return click.option(*flags, type=kind, default=item.default, metavar=about.get("metavar"), help=about["help"])


def options(*names: str) -> Callable[[F], F]:
    """Add these fields of `Options`, `Layout` and `Showing` to a command, and `--json`."""
    known = {item.name: item for item in (*fields(Options), *fields(Layout), *fields(Showing))}

    def decorate(command: F) -> F:
        for name in reversed(names):
            command = _option(known[name])(command)
        return click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")(command)

    return decorate


def label_options(command: F) -> F:
    """`--labels` and `--label-column`."""
    column = "The column of FILE (its row, when atoms are columns) that holds the labels."
    command = click.option("--label-column", metavar="NAME", help=column)(command)
    return click.option("--labels", metavar="FILE", help="One label for each atom; FILE:VARIABLE for a MAT file.")(
        command
    )


def inlier_options(command: F) -> F:
    """`--inliers`, and `--class` with the labels."""
    command = label_options(click.option("--class", "class_", metavar="LABEL", help="The inliers' label.")(command))
    return click.option("--inliers", metavar="LIST", help="The inliers, such as 0-2,5, counting from 0.")(command)


outliers_option = click.option("--outliers", metavar="FILE", help="The outliers, if FILE holds only the inliers.")


@contextmanager
def progress_shown() -> Iterator[None]:
    """On a terminal, show verdicts as they are proved and what is being done, once the work has taken a moment."""
    if not sys.stderr.isatty():
        yield
        return
    done, state = threading.Event(), {"status": "reading", "proved": ""}

    def listen(text: str, lasting: bool) -> None:
        state["proved" if lasting else "status"] = f"{state['proved']}{text}; " if lasting else text

    def display() -> None:
        if done.wait(QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = SpinnerColumn("line"), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("")
            while not done.wait(0.1):
                bar.update(task, description=printable(state["proved"] + state["status"]))

    thread = threading.Thread(target=display, daemon=True)
    thread.start()
    try:
        with progress.listening(listen):
            yield
    finally:
        done.set()
        thread.join()


def say(text: str) -> bool:
    """Print to standard output, and tell whether it is still read. If not, that does not change the exit status."""
    try:
        click.echo(text)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def requirement(result: Result) -> tuple[str, int]:
    """The line on `--require`, and the exit status that it calls for."""
    if result.statement is None:
        return "", DECIDED
    word, status = {"holds": ("true", DECIDED), "fails": ("false", FALSE)}.get(
        str(result.required), ("undecided", UNDECIDED)
    )
    comment = "% " * result.showing.in_latex
    return f'{comment}The required statement "{printable(result.statement.text)}" is {word}.', status


def ask(question: Callable[..., Result], as_json: bool, *arguments: Any, **given: Any) -> int:
    """Ask a question, print its result and return the exit status."""
    showing = Showing.taken(given, *arguments)
    with progress_shown(), sole_question():
        result = question(*arguments, **given)
        showing.choose(result)
        line, status = requirement(result)
        found = result.to_json() if as_json else result.claims  # the slow part of writing
    if as_json:
        say(json.dumps(found, indent=1))
    else:
        result.write(say)
        if line:
            say(line)
    showing.draw(result)
    return status or (DECIDED if result.decided else UNDECIDED)


def printed(answer: Any, showing: Showing) -> str:
    """The report of `hunt` or `verify`. With LaTeX, all that is not LaTeX is left out or made a comment."""
    if not showing.in_latex:
        return repr(answer)
    return repr(answer.result) if answer.result else "\n".join(f"% {line}" for line in repr(answer).splitlines())
