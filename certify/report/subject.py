"""Which dictionary a result is about. Text, Markdown, LaTeX and pictures all take their words for that from here."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from certify.exact.field import ball
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Distance
from certify.notation.checked import simplified
from certify.notation.complex_text import complex_text, entry_texts
from certify.notation.formula import Math, math
from certify.notation.tex import index_set, written
from certify.notation.words import plural, printable, space
from certify.report import tolerance
from certify.report.common import Report
from certify.report.typeset.document import Block, Listing, Matrix, say
from certify.report.typeset.plain import WIDTH, columns

MOST_ROWS, MOST_COLUMNS, WIDEST_ENTRY = 24, 64, 34  # of a typeset matrix
MOST_CHARACTERS = 20_000  # of a dictionary that is written out
MOST_COMPARED = 2**14  # entries of a dictionary whose atoms are tested for length 1
WITHHELD = "Withheld: see below."
NO_OUTLIER = (
    "Every atom is an inlier, so there is no outlier and nothing to decide. If that is not what you meant, "
    "check whether your atoms are the columns or, with --rows, the rows."
)


class Replacement(NamedTuple):
    """How the numbers as read gave way to another dictionary: what was done, what came of it, and what is bounded."""

    done: str
    name: str
    change: str


REPLACEMENTS = {
    "rank": Replacement("moved to the given rank", "the nearby dictionary of the given rank", "atom moved"),
    "recognize": Replacement("made exact", "the exact Gram matrix that was recognised", "inner product changed"),
}


def heading(report: Report) -> str:
    """What was read and how, without its full stop."""
    d = report.proof.dictionary
    place = f"given by a Gram matrix of rank {d.dimension}" if d.is_gram else f"in {space(d.dimension, d.is_complex)}"
    lengths = ("" if d.normalize else ", not normalised") + (", with complex coefficients" if d.is_complex else "")
    return f"{plural(d.count, 'atom')} {place}{lengths}" + (f", {report.origin.words}" if report.origin.words else "")


def _scaled(report: Report) -> bool:
    """Whether normalising may have changed one of the user's atoms."""
    d, squares = report.proof.dictionary, report.lengths.squares
    if not d.normalize or d.matrix.size > MOST_COMPARED or report.nearby:
        return d.normalize
    parts = 2 if d.is_complex else 1
    own = d.matrix[d.atoms, parts * d.atoms] if d.is_gram else ((atom * atom).sum() for atom in d.matrix)
    return any(simplified(user) != "1" if user else square not in (0, 1) for square, user in zip_longest(own, squares))


def conclusion(report: Report, clause: str) -> str:
    """Concluding clauses as a sentence that is true on its own: it says which dictionary it is about."""
    scope = [f"for {REPLACEMENTS[report.distance.method].name}"] if report.distance else []
    if report.nearby:
        scope = [f"for {tolerance.members(report, report.nearby)}"]
    elif report.origin.rounded and not scope:
        scope = ["for the rounded numbers exactly as they are written"]
    if not scope and {"lambda", "steps"} & report.proof.question.keys():  # rounded data gets no tolerance by default
        scope = ["for the numbers as read"]
    if report.proof.dictionary.is_complex:
        scope.append("over the complex numbers")
    if _scaled(report):
        scope.append("with the atoms scaled to length 1")
    sentence = ", ".join([*scope, clause])
    return f"{sentence[0].upper()}{sentence[1:]}."


def caption(distance: Distance) -> str:
    return f"{REPLACEMENTS[distance.method].name}, not the data as read"


def _how_far(distance: Distance) -> str:
    normalised = "normalised " if distance.read.normalize else ""
    return f"No {normalised}{REPLACEMENTS[distance.method].change} by more than"


def notes(report: Report) -> Iterator[str]:
    """What the results are about, what the rounding leaves open, and how to decide that."""
    distance = report.distance
    if report.nearby:
        yield from tolerance.notes(report, report.nearby)
    if distance:
        how_far = f"{_how_far(distance)} {printable(distance.bound)}."
        yield how_far if report.nearby else f"The results are about {caption(distance)}. {how_far}"
    if names := list(map(printable, report.withheld)):
        why = "known for the centre, but not proved throughout the tolerance"
        if report.proof.command == "sparsity":  # its sweeps are not run for the centre alone
            why = "a sweep or a bound leaves it open somewhere in the tolerance"
        why = why if report.nearby else "the certificate blames the rounding, which is not checked"
        yield f"{', '.join(names)} {'is' if len(names) == 1 else 'are each'} withheld: {why}."
        literal = (
            "adding --as-written answers for the moved dictionary" if distance else "--as-written takes the numbers"
        )
        instead = " in place of --rank" if distance else ""
        exact = f"; --recognize{instead} looks for the exact dictionary behind the data"
        yield f"To decide: {literal} literally{'' if report.proof.dictionary.is_complex else exact}."


def _texts(d: Dictionary) -> list[list[str]]:
    return [entry_texts(atom, d.is_complex) for atom in d.texts]


def _rounded(d: Dictionary, atom: int, entry: int) -> str:
    parts = d.matrix[atom].reshape(-1, 2 if d.is_complex else 1)[entry]
    texts = [ball(x).mid().str(6, radius=False) for x in parts]
    return "~" + (complex_text(*texts) if d.is_complex else texts[0])


def atom_table(dictionary: Dictionary, most: int = 12) -> str:
    """The matrix as written, one atom a column; its corner, if it is large. Long entries are rounded and marked ~."""
    corner = [entry_texts(atom[: 2 * most], dictionary.is_complex)[:most] for atom in dictionary.texts[:most]]
    longest = 44 if sum(2 + max(map(len, atom)) for atom in corner) <= 2 * WIDTH else 14

    def entry(j: int, i: int) -> str:
        text = corner[j][i]
        return printable(text) if len(text) <= longest else _rounded(dictionary, j, i)

    atoms = [[f"atom {j}", *(entry(j, i) for i in range(len(atom)))] for j, atom in enumerate(corner)]
    lines = columns(list(zip(*atoms, strict=True)), indent=2, right=True)
    size = dictionary.count if dictionary.is_gram else dictionary.dimension, dictionary.count
    if max(size) > most:
        lines.append(f"  ... and so on, {size[0]}x{size[1]} in all. --against FILE compares every entry.")
    return "\n".join(lines)


def _typeset(atoms: list[list[str]]) -> list[list[Math]] | None:
    if len(atoms) > MOST_COLUMNS or len(atoms[0]) > MOST_ROWS or any(len(x) > 200 for row in atoms for x in row):
        return None
    rows = [[written(text) for text in row] for row in zip(*atoms, strict=True)]
    return rows if all(entry.width <= WIDEST_ENTRY and len(entry.tex) < 300 for row in rows for entry in row) else None


def _entries(d: Dictionary, first: int) -> Iterator[Block]:
    atoms, over = _texts(d), math(r"\mathbf{C}" if d.is_complex else r"\mathbf{R}")
    sizes = first, first + d.count - 1, over, d.dimension
    if d.is_gram:
        template = r"Let $a_{@}, \dots, a_{@}$ be vectors in $@^{@}$ whose inner products are the entries of"
    else:
        template = r"Let $a_{@}, \dots, a_{@}$ in $@^{@}$ be the columns of"
    if sum(len(text) + 2 for row in atoms for text in row) > MOST_CHARACTERS:
        stored = r" the $@ \times @$ matrix that is stored in the certificate (it is too long to print here)."
        yield say(template + stored, *sizes, len(atoms[0]), d.count)
    elif rows := _typeset(atoms):
        yield say(template, *sizes)
        yield Matrix(math("H" if d.is_gram else "A"), rows, first)
    else:
        yield say(template + " the matrix that is given here column by column:", *sizes)
        yield Listing([f"{j}: ({', '.join(atom)})" for j, atom in enumerate(atoms, first)])


def dictionary(report: Report) -> Iterator[Block]:
    """The atoms exactly as they were answered, and how they differ from the data if they do."""
    d, distance = report.proof.dictionary, report.distance
    yield from _entries(report.nearby.members.data if report.nearby else d, report.first)
    if report.nearby:
        subject = tolerance.members(report, report.nearby)
        yield say(r"That is the data. What follows is true of @, whose atoms are also called $a_j$.", subject)
    elif distance:
        yield say("(This is @. @ $@$.)", caption(distance), _how_far(distance), written(distance.bound))
    if any(report.lengths.squares):
        sums = "" if report.proof.command == "pursue" else " A sum of atoms is of the data's own."
        yield say("(The lengths of the $a_j$ may differ from the data's.@)", sums)  # pursue's signal combines the a_j
    atoms = r"$a_j/\Vert a_j\Vert$" if d.normalize else "$a_j$, which are not normalised"
    zeros = ", where a zero atom stays zero" if d.zeros and d.normalize else ""
    yield say(rf"Let $\Pi$ be the dictionary of the atoms {atoms}{zeros}.")
    if d.is_complex:
        yield say(r"Signals and coefficients are complex, $I^2 = -1$, and $\top$ is the conjugate transpose.")


def split(first: int, inliers: list[int], count: int) -> Block:
    if len(inliers) == count:
        return say(r"All of them are inliers, so $\Phi = \Pi$ and $\Psi$ is empty.")
    return say(
        r"The inliers $\Phi$ are those with $j \in @$, and the outliers $\Psi$ are the rest.",
        index_set([j + first for j in inliers]),
    )
