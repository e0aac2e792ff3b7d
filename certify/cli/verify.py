"""`certify verify`."""

import json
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
from certify.questions.verify import verify


@click.command("verify")
@click.argument("certificates", nargs=-1, required=True)
@click.option("--against", metavar="FILE", help="Confirm that the certificate is about this dictionary.")
@click.option("--signal", metavar="VECTOR", help="Confirm that a certificate of pursue is about this signal.")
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
            checked = verify(path, **given)
            showing.choose(checked)
            line, status = requirement(checked.result) if checked.result else ("", UNDECIDED)
            answers.append(checked.to_json() | {"certificate": path} if as_json else {})
        statuses.add(REJECTED if checked.valid is False else status)
        if not as_json:
            say("\n" * (len(answers) > 1) + printed(checked, showing) + f"\n{line}" * bool(line))
    if as_json:
        valid = [answer["valid"] for answer in answers]
        whole = {"valid": False if False in valid else None if None in valid else True, "certificates": answers}
        say(json.dumps(answers[0] if len(answers) == 1 else whole, indent=1))
    showing.draw(checked)
    return REJECTED if REJECTED in statuses else min(statuses - {0}, default=0)
