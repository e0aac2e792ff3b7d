"""What a page is about: the dictionary, and where it came from."""

from __future__ import annotations

from collections.abc import Iterator

from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON
from certify.notation.formula import Math, math
from certify.notation.tex import equation, index_set, written
from certify.report.common import Report
from certify.report.typeset.document import Block, Items, Line, Listing, Matrix, line, say
from certify.report.typeset.working import worked

MOST_ROWS, MOST_COLUMNS, WIDEST_ENTRY = 24, 64, 42  # of a typeset matrix
MOST_CHARACTERS = 20_000  # of a dictionary that is written out
MOST_WORKED = 12  # atoms of a Gram matrix on the blackboard


def _typeset(d: Dictionary) -> list[list[Math]] | None:
    if d.count > MOST_COLUMNS or len(d.texts[0]) > MOST_ROWS or any(len(x) > 200 for row in d.texts for x in row):
        return None
    rows = [[written(text) for text in row] for row in zip(*d.texts, strict=True)]
    return rows if all(entry.width <= WIDEST_ENTRY and len(entry.tex) < 300 for row in rows for entry in row) else None


def _entries(d: Dictionary) -> Iterator[Block]:
    if d.is_gram:
        template = r"Let $a_0, \dots, a_{@}$ be vectors in $\mathbf{R}^{@}$ whose inner products are the entries of"
    else:
        template = r"Let $a_0, \dots, a_{@}$ in $\mathbf{R}^{@}$ be the columns of"
    if sum(len(text) + 2 for row in d.texts for text in row) > MOST_CHARACTERS:
        stored = r" the $@ \times @$ matrix that is stored in the certificate (it is too long to print here)."
        yield say(template + stored, d.count - 1, d.dimension, len(d.texts[0]), d.count)
    elif rows := _typeset(d):
        yield say(template, d.count - 1, d.dimension)
        yield Matrix(math("H" if d.is_gram else "A"), rows)
    else:
        yield say(template + " the matrix that is given here column by column:", d.count - 1, d.dimension)
        yield Listing([f"{j}: ({', '.join(atom)})" for j, atom in enumerate(d.texts)])


def dictionary(report: Report) -> Iterator[Block]:
    """The atoms exactly as they were answered, and how they differ from the data if they do."""
    d, distance = report.proof.dictionary, report.distance
    yield from _entries(d)
    if distance:
        unit = "normalised " * d.normalize
        if distance.method == "rank":
            what = f"another dictionary, made from them by --rank. No {unit}atom moved"
        else:
            what = f"the exact dictionary that --recognize found behind them. No {unit}inner product changed"
        yield say("(These are not the data as read, but @ by more than $@$.)", what, written(distance.bound))
    atoms = r"$a_j/\Vert a_j\Vert$" if d.normalize else "$a_j$, which are not normalised"
    yield say(rf"Let $\Pi$ be the dictionary of the atoms {atoms}.")


def split(inliers: list[int], count: int) -> Block:
    if len(inliers) == count:
        return say(r"All of them are inliers, so $\Phi = \Pi$ and $\Psi$ is empty.")
    return say(
        r"The inliers $\Phi$ are those with $j \in @$, and the outliers $\Psi$ are the rest.", index_set(inliers)
    )


def stated(symbol: Math, claim: JSON, digits: int = 6) -> Line:
    """A value, with its minimal polynomial in place of a long closed form."""
    if claim.get("polynomial"):
        return line("$@$, a root of $@$", equation(symbol, claim, digits), written(claim["polynomial"]))
    return [equation(symbol, claim, digits)]


def listed(lines: list[Line]) -> Iterator[Block]:
    """A list, unless it is empty."""
    if lines:
        yield Items(lines)


def gram_matrix(d: Dictionary) -> Iterator[Block]:
    """The first step of every worked example."""
    if d.count > MOST_WORKED:
        yield say("It is not written out for more than @ atoms.", MOST_WORKED)
        return
    entry = r"a_i \cdot a_j/(\Vert a_i\Vert\,\Vert a_j\Vert)" if d.normalize else r"a_i \cdot a_j"
    yield say(rf"Everything depends only on the inner products of the atoms, $G_{{ij}} = {entry}$:")
    yield Matrix(math("G"), worked(d, lambda t: d.gram(t, d.atoms, d.atoms)))
