"""`certify pursue`."""

from typing import Any

import click

from certify.cli.shared import ASKING, READING, ROUNDING, ask, inlier_options, options, outliers_option
from certify.questions.pursue import pursue


@click.command("pursue")
@click.argument("file", required=False)
@click.option("--signal", metavar="VECTOR", help='Coordinates such as 1,-1/2,sqrt(2), a file, or "2*a0 - a3".')
@click.option("--from", "from_", metavar="CERTIFICATE", help="Take the failure signal of a certificate of check.")
@click.option("--witness", type=click.Choice(["omp", "bp"]), help="Which signal --from takes; BP's, if it has one.")
@inlier_options
@outliers_option
@options(*(name for name in ASKING if name != "engine"), *ROUNDING, *READING)
def command(file: str | None, as_json: bool, **given: Any) -> int:
    """Run OMP and BP exactly on one signal.

    FILE has one atom a column; - is standard input. With --from it may be left out.
    """
    return ask(pursue, as_json, file, **given)
