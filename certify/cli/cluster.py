"""`certify cluster`."""

from typing import Any

import click

from certify.cli.shared import ASKING, READING, ROUNDING, ask, label_options, options
from certify.questions.cluster import cluster


@click.command("cluster")
@click.argument("file")
@label_options
@options("verdicts_only", *ASKING, *ROUNDING, *READING)
def command(file: str, as_json: bool, **given: Any) -> int:
    """Decide Theorem 15 and condition (24), and run SSC exactly.

    FILE has one point a column; - is standard input.
    """
    return ask(cluster, as_json, file, **given)
