"""`certify sparsity`."""

from typing import Any

import click

from certify.cli.shared import ASKING, READING, ROUNDING, WORKERS, ask, options
from certify.questions.sparsity import sparsity


@click.command("sparsity")
@click.argument("file")
@click.option("--level", type=int, metavar="M", help="Give verdicts on the supports of exactly this size.")
@options("verdicts_only", *(name for name in ASKING if name != "engine"), *WORKERS, *ROUNDING, *READING)
def command(file: str, as_json: bool, **given: Any) -> int:
    """Find up to which M every M-sparse vector is recovered.

    The levels of Theorem 14, the Babel bound, Theorem 13 by PRC and DRC, OMP, BP and uniqueness, and the spark.
    FILE has one atom a column; - is standard input.
    """
    return ask(sparsity, as_json, file, **given)
