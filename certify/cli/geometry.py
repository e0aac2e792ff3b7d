"""`certify geometry`."""

from typing import Any

import click

from certify.cli.shared import ASKING, READING, ROUNDING, ask, inlier_options, options
from certify.questions.partition import geometry


@click.command("geometry")
@click.argument("file")
@inlier_options
@click.option("--list", is_flag=True, help="Print every dual point exactly.")
@options("verdicts_only", *ASKING, *ROUNDING, *READING)
def command(file: str, as_json: bool, **given: Any) -> int:
    """Find the rank, coherence, inradius and dual points.

    FILE has one atom a column; - is standard input. All atoms are inliers unless some are named.
    """
    return ask(geometry, as_json, file, **given)
