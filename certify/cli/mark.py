"""`certify mark`."""

import json

import click

from certify.cli.start import DECIDED, UNDECIDED
from certify.cli.streams import say
from certify.questions.mark import mark


@click.command("mark")
@click.argument("folder")
@click.argument("answers", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
def command(folder: str, answers: str | None, as_json: bool) -> int:
    """Mark answers to the exercises that hunt wrote in FOLDER.

    ANSWERS is a table such as FOLDER/answers.csv, which is the default.

    Example: certify mark exercises answers.csv
    """
    marks = mark(folder, answers)
    say(json.dumps(marks.to_json(), indent=1) if as_json else repr(marks))
    return DECIDED if marks.decided else UNDECIDED
