"""`certify hunt`."""

import json
from typing import Any

import click

from certify.cli import DECIDED, FALSE, UNDECIDED
from certify.cli.shared import WORKERS, options, printed, progress_shown, say
from certify.questions.hunt.conjecture import QUESTIONS
from certify.questions.hunt.question import hunt
from certify.questions.showing import SHOWING, Showing


@click.command("hunt")
@click.argument("statement")
@click.option("--counterexample", is_flag=True, help="Look for a dictionary for which STATEMENT is false.")
@click.option("--where", metavar="STATEMENT", help="What the dictionary must meet as well.")
@click.option("--exhaustive", is_flag=True, help="Sweep the whole box: prove an example smallest, or that it has none.")
@click.option("--atoms", metavar="N|A-B", help="The number of atoms, or a range such as 2-4.")
@click.option("--dimension", "--dim", metavar="N|A-B", help="The number of coordinates.")
@click.option("--rank", metavar="N|A-B", help="The rank of the inliers, or of every class.")
@click.option("--inliers", metavar="N|A-B", help="The number of inliers.")
@click.option("--outliers", metavar="N|A-B", help="The number of outliers.")
@click.option("--classes", metavar="N|A-B", help="The number of classes.")
@click.option("--max-entry", "--largest-entry", type=int, metavar="N", help="A bound on the size of the entries.")
@click.option("--degenerate", is_flag=True, help="Take degenerate examples, such as an outlier in the span, gladly.")
@click.option("--level", type=int, metavar="M", help="Verdicts are on all supports of this size, as in sparsity.")
@click.option("--question", type=click.Choice(list(QUESTIONS)), help="By default, told from the statement's names.")
@click.option("--seed", type=int, default=0, metavar="N", help="The same seed gives the same example.")
@click.option("--shrink", type=int, metavar="N", help="Improve on the first example at most this many times.")
@click.option("--time-limit", type=float, metavar="S", help="Seconds; 60 by default, 0 for none.")
@click.option("--csv", metavar="FILE", help="Write the example's matrix here, and any labels beside it.")
@options("normalize", "digits", "output", *SHOWING, *WORKERS)
def command(statement: str, as_json: bool, **given: Any) -> int:
    """Find a small certified dictionary for which STATEMENT is true.

    \b
      certify hunt "drc and not prc"
      certify hunt "omp implies drc" --counterexample
      certify hunt "level(bp) > level(omp)"
      certify hunt "omp and not drc" --exhaustive --dimension 1-3 --max-entry 1

    Exit status: 0 found; 1 proved that there is none, in the box or by a theorem; 3 none found.
    """
    showing = Showing.taken(given)
    with progress_shown():
        result = hunt(statement, **given)
        showing.choose(result)
        text = json.dumps(result.to_json(), indent=1) if as_json else printed(result, showing)
    say(text)
    showing.draw(result)
    return {True: DECIDED, False: FALSE, None: UNDECIDED}[result.found]
