"""A result as a proposition in LaTeX: what was asked, the definitions that it needs, and the source of its proof."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from importlib.metadata import version

from certify.kernel.conditions import CONDITIONS
from certify.report import conjecture, pages, radius, subject
from certify.report.common import Report
from certify.report.definitions import definitions
from certify.report.typeset import latex
from certify.report.typeset.document import Block, Code, say


def source(origin: str, digest: str) -> Block:
    """`digest` is the SHA-256 of the certificate's file."""
    return say(
        "The notation is that of You and Vidal, Geometric Conditions for Subspace-Sparse Recovery (ICML 2015). "
        "The proof is a computation in exact arithmetic by the program @, version @. @The certificate has the "
        "SHA-256 hash @.",
        Code("certify"),
        version("subspace-certify"),
        f"The numbers are {origin}. " if origin else "",
        Code(digest),
    )


def _narrowed(report: Report, names: Collection[str]) -> Report:
    """Only the results that a required statement names, and the values that they compare."""
    claims, kept = dict(report.claims), {*names}
    kept |= {side for name in names if name in CONDITIONS for side in CONDITIONS[name].values}
    for key in {"verdicts", "values", "levels", "bounds"} & claims.keys():
        claims[key] = {name: claim for name, claim in claims[key].items() if name in kept}
    if not kept & {"spark", "kruskal_rank"}:
        claims.pop("spark", None)
    return replace(report, claims=claims) if kept & _stated(report) else report


def _stated(report: Report) -> set[str]:
    return {name for key in ("verdicts", "values", "bounds") for name in report.claims.get(key, ())}


def proposition(report: Report, digest: str, required: Collection[str] = ()) -> str:
    """Whatever is undecided is named after it."""
    report = report if report.conjecture else _narrowed(report, required)
    own, after = pages.wording(report), [source(report.origin.words, digest)]
    if undecided := [name for name, verdict in report.claims.get("verdicts", {}).items() if verdict == "undecided"]:
        names = [
            f"{name} (withheld, as the data is rounded)" if name in report.withheld else name for name in undecided
        ]
        after.append(say("No verdict is stated on @.", ", ".join(names)))
    given = [*subject.dictionary(report), *own.given(report)]
    proved = [*own.statement(report), *radius.statement(report), *conjecture.statement(report)]
    return latex.proposition([given, definitions(report), proved], after)
