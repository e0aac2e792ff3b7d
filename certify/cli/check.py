"""`certify check`."""

from typing import Any

import click

from certify.cli.shared import ASKING, READING, ROUNDING, ask, inlier_options, options, outliers_option
from certify.questions.partition import check


@click.command("check")
@click.argument("file")
@inlier_options
@outliers_option
@options("verdicts_only", *ASKING, *ROUNDING, *READING)
def command(file: str, as_json: bool, **given: Any) -> int:
    """Decide Theorem 14, PRC, DRC, OMP and BP for one partition.

    FILE has one atom a column; - is standard input.
    """
    return ask(check, as_json, file, **given)
