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
    progress_shown,
    requirement,
    say,
)
from certify.questions.verify import verify


@click.command("verify")
@click.argument("certificates", nargs=-1, required=True)
@click.option("--against", metavar="FILE", help="Confirm that the certificate is about this dictionary.")
@inlier_options
@outliers_option
@options("require", "time_limit", *WORKERS, *ROUNDING, *READING)
def command(certificates: tuple[str, ...], as_json: bool, **given: Any) -> int:
    """Check certificates, and print what each proves."""
    answers, statuses = [], set()
    for path in certificates:
        with progress_shown():
            checked = verify(path, **given)
            line, status = requirement(checked.result) if checked.result else ("", UNDECIDED)
            answers.append(checked.to_json() | {"certificate": path})
        statuses.add(REJECTED if checked.valid is False else status)
        if not as_json:
            say("\n" * (len(answers) > 1) + repr(checked) + line)
    if as_json:
        valid = [answer["valid"] for answer in answers]
        whole = {"valid": False if False in valid else None if None in valid else True, "certificates": answers}
        say(json.dumps(answers[0] if len(answers) == 1 else whole, indent=1))
    return REJECTED if REJECTED in statuses else min(statuses - {0}, default=0)
