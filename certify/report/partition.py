"""The words of `check` and `geometry`: the ladder of the paper's Figure 2, and the values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import cast

import numpy as np

from certify.exact.clock import time_limit
from certify.exact.decide import Rows, tier_signs
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.tiers import FLOATS, Array, Tier
from certify.kernel.conditions import CONDITIONS, follows_from
from certify.kernel.node import JSON
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.split import SUBSPACE
from certify.kernel.proof import Value
from certify.kernel.subspace import Subspace
from certify.notation.claims import enclose, fraction_claim
from certify.notation.digits import approximate, below, shown, telling_digits
from certify.notation.formula import Math, math
from certify.notation.tex import RELATIONS, brief
from certify.notation.words import plural
from certify.report import subject
from certify.report.common import Report, remarks, stated, value_table
from certify.report.reasons import along_the_ladder, reason
from certify.report.terms import NAMES, SUFFICIENT, SYMBOLS, TITLES
from certify.report.typeset.document import Block, Heading, Items, Ladder, Line, header, line, say

RUNGS = {  # what it means if each holds, and if it fails
    "theorem14": ("The coherence condition holds", "The coherence condition is not met"),
    "prc": ("The principal recovery condition (PRC) holds", "The principal recovery condition (PRC) is not met"),
    "drc": ("The dual recovery condition (DRC) holds", "The dual recovery condition (DRC) is not met"),
    "omp": (
        r"OMP selects only inliers for every signal in $\mathcal{R}(\Phi)$, however ties are broken",
        r"OMP can select an outlier for some signal in $\mathcal{R}(\Phi)$",
    ),
    "bp": (
        r"Every BP solution for every signal in $\mathcal{R}(\Phi)$ is subspace-sparse",
        r"Some BP solution for some signal in $\mathcal{R}(\Phi)$ uses an outlier",
    ),
}
SHAPE = ("inradius", "coherence", "subspace_coherence", "dual_coherence", "omp_ratio", "bp_ratio")  # with no noise


def asked(report: Report) -> list[str]:
    return [name for name in RUNGS if report.verdict(name)]


def sides(report: Report, name: str) -> tuple[JSON, JSON]:
    """The claimed value of each side of a condition."""
    proof = cast(Partition, report.proof)

    def claimed(value: str) -> JSON:
        return report.values.get(value) or enclose((report.nearby or proof).value(value), 30)

    with time_limit(0.2):  # an enclosure is only wider for being cut short
        return CONDITIONS[name].sides(claimed, lambda x: fraction_claim(x, 30), len(proof.inliers))


def _digits(report: Report, name: str) -> int:
    return 6 if report.relation(name) == "=" else telling_digits(*sides(report, name))


def bound(name: str, symbols: Mapping[str, Math]) -> Math:
    right = CONDITIONS[name].right
    return symbols[right] if isinstance(right, str) else math("1/(2M-1)" if callable(right) else str(right))


def _condition(report: Report, name: str, symbols: Mapping[str, Math]) -> Math:
    """The two sides of a condition, with the relation that is proved."""
    return math("@ @ @", symbols[CONDITIONS[name].left], RELATIONS[report.relation(name)], bound(name, symbols))


def implied_by(report: Report, name: str) -> str | None:
    """The rung that a verdict follows from, if its own two sides are known too roughly to show it."""
    proof, verdict, (left, right) = cast(Partition, report.proof), report.verdict(name), sides(report, name)
    rough = any(approximate(side).startswith("[") for side in (left, right))
    if verdict == "undecided" or not rough or below(*((left, right) if verdict == "holds" else (right, left))):
        return None
    for other in [*asked(report), *proof.verdict_names]:
        linked = follows_from(name, other) if verdict == "holds" else follows_from(other, name)
        if other != name and linked and report.verdict(other) in (None, verdict):
            own_left, own_right = CONDITIONS[other].sides(
                (report.nearby or proof).value, Value.point, len(proof.inliers)
            )
            if own_left.against(own_right).verdict == verdict:
                return other
    return None


def _rung(report: Report, name: str, symbols: Mapping[str, Math]) -> list[Line]:
    (left, right), relation, digits = sides(report, name), report.relation(name), _digits(report, name)
    typeset = math("@ @ @", brief(left, digits), RELATIONS[relation], brief(right, digits))
    numbers: Line = [Math(typeset.tex, f"{shown(left, digits)}  {relation}  {shown(right, digits)}")]
    why: Line = []
    if name in report.withheld:
        why = [subject.WITHHELD]
    elif cause := implied_by(report, name):
        numbers, why = [], [along_the_ladder(cause, holds=report.verdict(name) == "holds")]
    elif report.verdict(name) == "fails":
        why = reason(report, cast(Partition, report.proof), name)
    return [[TITLES[name]], [report.word(name)], [_condition(report, name, symbols)], numbers, why]


def ladder(report: Report, symbols: Mapping[str, Math]) -> Block:
    titles = header("", "Verdict", "Condition", "In numbers", "Why")
    return Ladder(titles, [_rung(report, name, symbols) for name in asked(report)])


def _opening(report: Report, proof: Partition) -> Iterator[str]:
    """What was read, which atoms are inliers, and how the dual points were found."""
    facts, inliers = proof.facts(), proof.inliers.tolist()
    rank, count = facts["rank"], facts.get("dual_points")
    which = f"{'inlier' if len(inliers) == 1 else 'inliers'} {report.named(*inliers)}"
    yield f"{subject.heading(report)}; {which}{f' of rank {rank}' if rank else ''}, counting from 0."
    if count:
        points = plural(count, "dual point") if count < 10**15 or count != 2**rank else f"2^{rank} dual points"
        method = report.method or ("Lemma 2" if len(inliers) == rank else "a cover that is proved complete")
        where = " at the centre" if report.nearby and not report.claims.get("dual_points") else ""
        yield f"{points}{where}, by {method}."
    elif rank and not proof.dictionary.is_complex:
        yield "The dual points are not listed: bounds and witnesses give what follows."


def _legend(names: list[str]) -> str:
    if len(names) == len(RUNGS):
        return "Each condition implies the next. The first three are only sufficient; the last two are also necessary."
    kinds = {
        "Only sufficient": [TITLES[name] for name in names if name in SUFFICIENT],
        "Necessary and sufficient": [TITLES[name] for name in names if name not in SUFFICIENT],
    }
    legend = " ".join(f"{kind}: {', '.join(titles)}." for kind, titles in kinds.items() if titles)
    return f"Each condition implies the next. {legend}" if len(names) > 1 else legend


def _within(space: Subspace, atoms: Rows) -> list[int]:
    d = space.dictionary
    if space.rank == d.dimension:
        return list(atoms.tolist())

    def gaps(t: Tier, rows: Rows) -> Array:
        return d.norms(t)[rows] * d.scales(t)[rows] - space.shadows(t, rows)

    near = atoms[tier_signs(FLOATS, gaps, atoms, space.rank) != 1]
    return [j for j in near.tolist() if d.rank(np.append(space.basis, j)) == space.rank]


def _inside(report: Report, proof: Partition) -> str:
    """Point out outliers in S, which the paper excludes."""
    space = proof.fact(SUBSPACE)
    with suppress(OutOfTime, Undecided), time_limit(2):
        if space and len(proof.outliers) and (inside := _within(space, proof.outliers)):
            names = report.named(*inside)
            which = f"Outlier {names} lies" if len(inside) == 1 else f"Outliers {names} lie"
            whole = " (the inliers span the whole space)" if space.rank == proof.dictionary.dimension else ""
            return f"{which} inside the inliers' span{whole}. The paper excludes that, but the verdicts stand."
    return ""


def findings(report: Report) -> Iterator[Block]:
    proof = cast(Partition, report.proof)
    yield remarks(_opening(report, proof))
    yield remarks([_legend(asked(report))])
    yield ladder(report, NAMES)
    yield value_table(report, report.values)
    yield remarks([_inside(report, proof)])


def conclusions(report: Report) -> Iterator[str]:
    names, omp, bp = asked(report), report.verdict("omp"), report.verdict("bp")
    if any(report.verdict(name) == "holds" for name in names if name != "bp"):
        yield "OMP and BP are both guaranteed to use only inliers, for every signal in the inliers' span"
    elif bp == "holds":
        rest = ", but OMP can select an outlier" if omp == "fails" else ""
        yield f"BP is guaranteed to use only inliers, for every signal in the inliers' span{rest}"
    elif bp == "fails":
        yield "neither OMP nor BP is guaranteed: each can use an outlier for some signal in the inliers' span"
    elif omp == "fails":
        yield "OMP is not guaranteed, since it can select an outlier; nothing is proved here about BP"
    elif names and omp is None and report.proof.standing("omp").verdict == "fails":  # a reason above may cite that
        yield "no guarantee is proved here"
    elif names:
        yield "no guarantee is proved here, and no failure of OMP or BP either"
    elif values := [(name, approximate(claim)) for name, claim in report.values.items() if name in SHAPE]:
        yield " and ".join(f"the {name} {'lies in' if '[' in figures else 'is'} {figures}" for name, figures in values)


def given(report: Report) -> Iterator[Block]:
    proof = cast(Partition, report.proof)
    if proof.command == "check":
        yield subject.split(report.first, proof.inliers.tolist(), proof.dictionary.count)
    elif len(proof.inliers) < proof.dictionary.count:
        yield say(r"Let $\Phi$ hold those with $j \in @$.", report.index_set(proof.inliers.tolist()))
    else:
        yield say(r"Let $\Phi = \Pi$.")


def statement(report: Report) -> Iterator[Block]:
    rank, count = report.claims.get("rank"), report.claims.get("dual_points")
    size = len(cast(Partition, report.proof).inliers)
    yield say(r"Then $\Phi$ has $M = @$ @", size, "atom" if size == 1 else "atoms")
    if rank and count:
        yield say(
            "of rank $@$ and exactly $@$ dual points,",
            rank,
            math("2^{@}", rank) if count == 2**rank >= 10**15 else count,
        )
    elif rank:
        yield say("of rank $@$,", rank)
    yield say("and the following hold.")
    decided = [name for name in asked(report) if report.verdict(name) != "undecided"]
    digits = max((_digits(report, name) for name in decided), default=6)
    items = [line("@.", stated(SYMBOLS[name], claim, digits)) for name, claim in report.values.items()]
    for name in decided:
        holds, fails = RUNGS[name]
        meaning = holds if report.verdict(name) == "holds" else fails
        items.append(line(meaning + ": $@$.", _condition(report, name, SYMBOLS)))
    yield Items(items)


def working(report: Report) -> Iterator[Block]:
    from certify.report.worked.partition import steps

    yield from steps(report)
    if asked(report):
        yield Heading("The comparisons")
        yield say(
            "Every condition is a strict inequality, so a tie fails. Theorem 14 is condition (4), the PRC is (10) and "
            "the DRC is (11); these are only sufficient. The conditions for OMP (Theorems 9 and 11) and BP (Theorem 6) "
            "are necessary and sufficient."
        )
        yield ladder(report, SYMBOLS)
