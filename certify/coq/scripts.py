"""The three Coq files that are particular to one dictionary."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Collection, Iterable, Mapping

from certify.coq.atoms import Atoms
from certify.coq.lemmas import Lemma, definitions
from certify.coq.tower import listed
from certify.coq.written import WrittenMatrix

_WIDTH = 116


def _in_order(lemmas: Iterable[Lemma]) -> list[Lemma]:
    """The lemmas and all that they rest on, each once and after what it needs."""
    ordered: dict[str, Lemma] = {}
    for lemma in lemmas:
        ordered |= {needed.name: needed for needed in (*_in_order(lemma.needs), lemma)}
    return list(ordered.values())


def _comment(*paragraphs: str) -> str:
    """A file's name is the user's text: no character of it may open a string, or open or close a comment."""
    safe = [re.sub(r'[^ -~]|["*]', "?", paragraph) for paragraph in paragraphs if paragraph]
    lines = "\n\n".join(textwrap.fill(text, _WIDTH, initial_indent="   ", subsequent_indent="   ") for text in safe)
    return f"(* {lines.lstrip()} *)"


def statement(
    matrix: WrittenMatrix, inliers: list[int], stated: Mapping[str, str], left_out: Mapping[str, str], origin: str
) -> str:
    widths = [max(map(len, column)) for column in zip(*matrix.rows, strict=True)]
    rows = ";\n".join(f"  {listed(map(str.rjust, row, widths))}" for row in matrix.rows)
    columns = "columns matrix inliers"
    claim = " /\\\n  ".join(stated.values())
    about = _comment(
        "What is proved. The words are defined in Certify/Definitions.v.",
        origin,
        "The claim is about this matrix exactly as it is written here. It says nothing of any matrix near it, such as "
        "the one that rounded numbers stand for. Each column is an atom, and columns count from 0.",
        *(f"Left out: {name}, because {reason}." for name, reason in left_out.items()),
    )
    angles = "From Coq Require Import Rtrigo1.\n" if matrix.angles else ""
    return f"""{about}

{angles}From Certify Require Import Definitions.

Definition matrix : list (list R) := [
{rows}].

Definition inliers : list nat := {listed(inliers)}%nat.

Definition Pi : dictionary := {f"normalised ({columns})" if matrix.dictionary.normalize else columns}.

Definition claim : Prop :=
  {claim}.
"""


def evidence(matrix: WrittenMatrix, atoms: Atoms, lemmas: Collection[Lemma], bits: int) -> str:
    tower = atoms.tower
    hints = [
        f"({numerator}, {denominator})" for denominator, (numerator,) in (tower.cleared([root]) for root in atoms.roots)
    ]
    data = {
        "radicands": tower.radicands,
        "vectors": [listed(map(tower.integer, row)) for row in atoms.vectors],
        "weights": list(map(tower.integer, atoms.weights)),
        "factors": list(map(tower.integer, atoms.factors)),
        "hints": hints,
    }
    precision = 2 * bits + tower.field.degree * tower.longest
    return f"""(* Nothing here needs to be read or believed. Proof.v runs the library's checkers on it. *)

From Coq Require Import Uint63.
From Certify Require Import Entries.
Import Literals.
Open Scope uint63_scope.

{definitions(data)}
Definition the_tower := tower_of {precision} radicands.
Definition the_atoms := atoms_of {len(matrix.rows)} {listed(atoms.inliers)}%nat vectors weights.

{"".join(definitions(lemma.evidence) for lemma in _in_order(lemmas))}"""


def proof(matrix: WrittenMatrix, lemmas: Collection[Lemma]) -> str:
    angles = "".join(f"  {tactic}.\n" for tactic in matrix.angles)
    imports = "From Coq Require Import Rtrigo1.\nFrom Certify Require Import Angles.\n" if angles else ""
    steps = "".join(
        f"Lemma {lemma.name} : {lemma.statement}.\nProof. {lemma.proof} Qed.\n\n" for lemma in _in_order(lemmas)
    )
    facts = " ".join(lemma.name for lemma in lemmas)
    return f"""(* Each lemma applies one theorem of the library, and computes its check on the evidence. *)

{imports}From Certify Require Import Entries.
Require Import Evidence Statement.

#[local] Existing Instance the_tower.
#[local] Existing Instance the_atoms.
#[local] Instance the_roots : meaning the_tower := tower_meaning _ radicands.

#[local] Instance the_matrix : presents Pi.
Proof.
  unfold Pi, matrix.
{angles}  present hints factors.
Qed.

{steps}Theorem verdict : claim.
Proof. unfold claim. generalize (ladder Pi) {facts}. tauto. Qed.
"""
