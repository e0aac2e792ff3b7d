"""Each command's help: its options in groups, and an example."""

from __future__ import annotations

from dataclasses import fields

import click

from certify.read import Layout
from certify.report.pictures.request import NAMES, PICTURES

EXAMPLES = {
    "check": 'certify check "spikes-hadamard 8" --inliers 0,8',
    "geometry": "certify geometry icosahedron --list",
    "sparsity": 'certify sparsity "spikes-hadamard 8" --only omp,bp,spark',
    "cluster": 'certify cluster "union 6 2 2 5" -o clusters.json',
    "pursue": 'certify pursue "spikes-hadamard 4" --signal "a0 + a4" --inliers 0,4',
    "family": 'certify family "[[1, 0, 1], [0, 1, 1], [0, 0, t]]" --inliers 0,1 --from 0 --to 2',
    "hunt": 'certify hunt "drc and not prc"',
    "verify": 'certify verify clusters.json --against "union 6 2 2 5" --require ssc_bp',
}
_QUESTION = "The question"
_GROUPS = {  # any other option is part of the question
    "Rounded data": {"tolerance", "as_written", "recognize", "rank", "radius", "save_flips"},
    "Output": {"output", "as_json", "digits", "explain", "latex", "standalone", "count_from", "plot", "picture", "coq"},
    "Time and method": {"time_limit", "memory_limit", "verdicts_only", "jobs", "scheduler", "engine"},
    "Reading the file": {"normalize", "distinct", *(item.name for item in fields(Layout))},
}
_NAMED = {  # an example for --only, and one for --require
    "check": ("prc,drc", "drc and not prc"),
    "geometry": ("inradius", "inradius > 1/2"),
    "sparsity": ("omp,spark", "level(omp) >= 2"),
    "cluster": ("ssc_bp", "ssc_bp and not theorem15"),
    "pursue": ("omp", "bp and not omp"),
}
_IDLE = {"geometry": {"verdicts_only"}}  # accepted, but with nothing to act on


def _text(command: str, option: click.Parameter, general: str) -> str:
    if option.name == "picture":
        return f"Draw only one of: {', '.join(PICTURES.get(command, NAMES))}."
    if option.name == "only" and command in _NAMED:
        return f"Ask only these results, such as {_NAMED[command][0]}."
    if option.name == "require" and command in _NAMED:
        return f'A statement to decide, such as "{_NAMED[command][1]}". Exit 1 if it is false.'
    return general


def write_options(command: click.Command, ctx: click.Context, formatter: click.HelpFormatter) -> None:
    name = str(command.name)
    reads = any(option.name == "gram" for option in command.params)  # or else --rank and --classes are sizes
    rows: dict[str, list[tuple[str, str]]] = {title: [] for title in (_QUESTION, *_GROUPS)}
    for option in command.params:
        listed = isinstance(option, click.Option) and option.name not in _IDLE.get(name, ())
        if listed and (record := option.get_help_record(ctx)):
            title = next((title for title, names in _GROUPS.items() if option.name in names), _QUESTION)
            title = title if reads or title in ("Output", "Time and method") else _QUESTION
            rows[title].append((record[0], _text(name, option, record[1])))
    if name in EXAMPLES:
        with formatter.section("Example"):
            formatter.write(f"  {EXAMPLES[name]}\n")
    for title in filter(rows.get, rows):
        with formatter.section(title):
            formatter.write_dl(rows[title], col_max=24)
