"""`certify catalog`."""

import json
from dataclasses import asdict

import click

from certify.cli.streams import say
from certify.notation.words import printable
from certify.questions.catalog import catalog, labels_path
from certify.report.typeset.plain import columns


@click.command("catalog")
@click.argument("words", nargs=-1, metavar="[NAME [SIZE...]]")
@click.option("--seed", type=int, default=0, help="For the random families.")
@click.option("-o", "--output", metavar="FILE", help="Save the dictionary as CSV.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
def command(words: tuple[str, ...], seed: int, output: str | None, as_json: bool) -> None:
    """List the classical dictionaries, or print one.

    Example: certify catalog icosahedron -o icosahedron.csv
    """
    found = catalog(" ".join(words) or None, seed=seed, output=output)
    if isinstance(found, list):
        rows = [(f"{family.name} {family.sizes}", family.summary) for family in found]
        say(json.dumps({"catalog": [family._asdict() for family in found]}) if as_json else "\n".join(columns(rows)))
    elif as_json:
        say(json.dumps(asdict(found)))
    elif output:
        labels = f", and its labels in {labels_path(output)}" if found.labels else ""
        say(printable(f"Saved {found.name} in {output}{labels}.{' Read it with --gram.' * found.gram}"))
    else:
        say(found.csv().rstrip("\n"))
