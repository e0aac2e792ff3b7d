"""What the commands share: progress, and printing a result."""

from __future__ import annotations

import json
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import unwrap
from typing import Any

from certify.cli.start import DECIDED, FALSE, UNDECIDED
from certify.cli.streams import say
from certify.notation.words import printable
from certify.questions.options import Common
from certify.questions.result import Result
from certify.questions.showing import Showing
from certify.runtime import progress

QUIET_SECONDS = 0.7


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


def requirement(result: Result) -> tuple[str, int]:
    """The line on `--require`, and the exit status that it calls for."""
    if result.statement is None:
        return "", DECIDED
    word, status = {"holds": ("true", DECIDED), "fails": ("false", FALSE)}.get(
        str(result.required), ("undecided", UNDECIDED)
    )
    if getattr(result, "counterexample", None):  # the report of a family says where it is false
        return "", status
    comment = "% " * result.showing.in_latex
    return f'{comment}The required statement "{printable(result.statement.text)}" is {word}.', status


def ask(question: Callable[..., Result], options: Common, as_json: bool) -> int:
    """Ask a question, print its result and return the exit status. The picture comes last, as it is slow."""
    showing = options.showing
    with progress_shown():
        result = unwrap(question)(options)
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
