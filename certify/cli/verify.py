"""`certify verify`."""

import json
from functools import partial
from typing import Any

import click

from certify.cli import REJECTED, UNDECIDED
from certify.cli.shared import (
    READING,
    ROUNDING,
    WORKERS,
    inlier_options,
    options,
    outliers_option,
    printed,
    progress_shown,
    requirement,
    say,
)
from certify.exact.errors import InputError
from certify.questions.showing import SHOWING, Showing
from certify.questions.verify import Verification, draw, verified


def _report(showing: Showing, as_json: bool, checked: Verification) -> tuple[Any, int, Verification | None]:
    """What to print, the exit status, and what to draw."""
    showing.choose(checked)
    line, status = requirement(checked.result) if checked.result else ("", UNDECIDED)
    answer = checked.to_json() if as_json else printed(checked, showing) + f"\n{line}" * bool(line)
    return answer, REJECTED if checked.valid is False else status, checked if showing.plot and checked.valid else None


@click.command("verify")
@click.argument("certificates", nargs=-1, required=True)
@click.option("--against", metavar="FILE", help="Confirm that the certificate is about this dictionary.")
@click.option("--signal", metavar="VECTOR", help="Confirm that a certificate of pursue is about this signal.")
@click.option("--level", type=int, metavar="M", help="Confirm that a certificate of sparsity is about this level.")
@click.option(
    "--memory-limit",
    type=float,
    metavar="GB",
    help="Gigabytes; by default 1, and more for a large certificate; 0 for none.",
)
@inlier_options
@outliers_option
@options("require", "time_limit", *SHOWING, *WORKERS, *ROUNDING, *READING)
def command(certificates: tuple[str, ...], as_json: bool, **given: Any) -> int:
    """Check certificates, and print what each proves."""
    showing = Showing.taken(given, *certificates)
    if len(certificates) > 1 and (showing.plot is not None or showing.standalone):
        raise InputError("--plot and --standalone take one certificate at a time. Run verify once for each.")
    answers, statuses = [], set()
    for path in certificates:
        with progress_shown():
            answer, status, to_draw = verified(path, partial(_report, showing, as_json), **given)
        statuses.add(status)
        answers.append(answer | {"certificate": path} if as_json else {})
        if not as_json:
            say("\n" * (len(answers) > 1) + answer)
    if as_json:
        valid = [answer["valid"] for answer in answers]
        whole = {"valid": False if False in valid else None if None in valid else True, "certificates": answers}
        say(json.dumps(answers[0] if len(answers) == 1 else whole, indent=1))
    if to_draw is not None:
        draw(path, to_draw, showing, given["time_limit"], given["memory_limit"])
    return REJECTED if REJECTED in statuses else min(statuses - {0}, default=0)
