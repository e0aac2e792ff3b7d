"""A signal as users give it: coordinates, a sum of atoms, or both."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from certify.exact.errors import InputError
from certify.exact.grammar import Operation, Parser, Tree, quote
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.pursuit.proof import Pursuit
from certify.logic.statement import Statement
from certify.notation.checked import simplified
from certify.questions.noise import holding
from certify.questions.problem import Problem
from certify.read import Source
from certify.read.cells import ERROR_OR_SUM
from certify.read.precision import Precision, of_atoms
from certify.read.selection import check_order, folded
from certify.read.vectors import vector_entries
from certify.results.lengths import Lengths, times, unit_lengths

_ATOM = re.compile(r"(?<![A-Za-z_])a[0-9]{1,9}(?![\w(])")
_GROWING = {"l1_norm", "residual_norm", "lambda_safe", "lambda_trivial"}  # with the signal's length
_ROUNDED_SCALE = "--recognize found the ratios of the atoms' lengths, but not their common scale"


class _SumParser(Parser):
    def take(self, *choices: str) -> str:
        """The sign of a product may be left out before an atom, as in "2 a0"."""
        return super().take(*choices) or (
            "*" if "*" in choices and (self.token == "unit" or _ATOM.fullmatch(self.token)) else ""
        )


def _text(tree: Tree) -> str:
    if not isinstance(tree, Operation):
        return str(tree)
    operands = [f"({_text(operand)})" for operand in tree.operands]
    return tree.operator.join(operands) if operands[1:] else tree.operator.replace("/", "1/") + operands[0]


def _terms(tree: Tree) -> list[tuple[str, str]]:
    """Each atom of a sum, with the text of its coefficient."""
    operator, operands = tree if isinstance(tree, Operation) else ("", ())
    with_atoms = [operand for operand in operands if _ATOM.search(_text(operand))]
    if _ATOM.fullmatch(_text(operands[0] if operator == "unit" else tree)):
        return [(_text(tree), "1")]
    if operator == "+":
        return [term for operand in operands for term in _terms(operand)]
    if operator in ("*", "-") and len(with_atoms) == 1:
        factors = [f"({_text(x)})" for x in operands if x is not with_atoms[0]] or ["-1"]
        return [(atom, "*".join([*factors, f"({c})"])) for atom, c in _terms(with_atoms[0])]
    raise InputError("each term must be a number times one atom")


def _combination(text: str) -> JSON:
    """A sum such as "2*a0 - (1 + sqrt(2))*a3"."""
    sums: dict[int, list[str]] = {}
    try:
        if re.search(ERROR_OR_SUM, text):
            raise InputError("its +- may mark an error, and only coordinates can have one")
        terms = _terms(_SumParser(text).parse())
        if len(kinds := {atom.startswith("unit") for atom, _ in terms}) > 1:
            raise InputError("it has unit(...) on some atoms, but not on all")
    except InputError as error:
        raise InputError(f"--signal: cannot read {quote(text)}: {error}. A sum looks like 2*a0 - (1/2)*a3.") from None
    for atom, coefficient in terms:
        sums.setdefault(int(atom.strip("unit(a)")), []).append(coefficient)
    form = {"atoms": list(sums), "coefficients": [simplified(" + ".join(each)) for each in sums.values()]}
    return form | {"unit": True} if True in kinds else form


class GivenSignal(NamedTuple):
    """`precision` is None unless it is rounded. A sum is exact, and so are coordinates that must equal one."""

    forms: list[JSON]
    precision: Precision | None = None
    names: Sequence[str] | None = None  # of its coordinates


def _coordinates(given: Any) -> GivenSignal:
    entries = vector_entries(given)
    texts = [text for row in entries.texts for text in row]
    precision = of_atoms([texts], entries.rounding)
    return GivenSignal(
        [{"coordinates": list(map(str, texts))}], precision if precision.tolerances else None, entries.names
    )


def read_signal(signal: Any) -> GivenSignal:
    """The signal as coordinates, as a sum of atoms, or as both where it is pasted as `check` prints it."""
    if not isinstance(signal, str) or os.path.isfile(signal):
        return _coordinates(signal)
    parts = re.sub(r"(?<=[0-9)])[.:]$", "", signal.strip()).split("=")
    if len(parts) > 2:
        raise InputError(f"--signal: {quote(signal)} has more than one '='. Give the coordinates or a sum of atoms.")
    as_sum = [bool(_ATOM.search(part)) and not re.search(r"\.[A-Za-z]", part) for part in parts]
    found = [
        GivenSignal([_combination(part)]) if is_sum else _coordinates(part.strip())
        for part, is_sum in zip(parts, as_sum, strict=True)
    ]
    if len(found) > 1 and any(each.precision and each.precision.stated for each in found):
        raise InputError("--signal: coordinates with errors cannot equal another form. Give only one side of the '='.")
    return GivenSignal([each.forms[0] for each in found], None if any(as_sum) else found[0].precision, found[0].names)


def texts_of(forms: list[JSON]) -> tuple[str, ...]:
    """The entries that the dictionary's field must hold."""
    return tuple(text for form in forms for text in form.get("coordinates") or form["coefficients"])


def on_atoms_of(d: Dictionary, form: JSON, lengths: Lengths) -> JSON:
    """A sum of the user's atoms, which have these lengths, as a sum of the atoms of `d`."""
    if "atoms" not in form:
        return form
    if max(form["atoms"]) >= d.count:
        raise InputError(f"--signal: there is no atom a{max(form['atoms'])}. The atoms are a0 to a{d.count - 1}.")
    lengths = unit_lengths(d) if "unit" in form else lengths
    texts = [times(c, lengths.factor(d, j)) for j, c in zip(form["atoms"], form["coefficients"], strict=True)]
    try:
        if lengths.rounded:  # the rounded lengths must cancel, as in the coefficients that --json prints
            d.entries.numbers(texts)
    except InputError:
        raise InputError(
            "--signal: --recognize found the atoms' directions but not their lengths, so a sum of them is not known "
            "exactly. Write it on the unit atoms, such as 2*unit(a0) - unit(a3)."
        ) from None
    return {"atoms": form["atoms"], "coefficients": texts}


def check_names(signal: GivenSignal, source: Source) -> None:
    """Ask where the dictionary's names give a signal another meaning than its positions do."""
    check_order(signal.names, source.coordinate_keys, "--signal", f"the coordinates of {source.name}")
    form, names = signal.forms[0], [folded(name) for name in source.names or ()]
    if len(signal.forms) > 1 or "atoms" not in form or "0" in form["coefficients"]:
        return
    if all(f"a{j}" in names for j in form["atoms"]):
        for j in (j for j in form["atoms"] if names[j : j + 1] != [f"a{j}"]):
            unused = next(k for k in count() if k not in form["atoms"])
            term = f"0*unit(a{unused})" if "unit" in form else f"0*a{unused}"
            raise InputError(
                f"--signal: a{j} is atom {j}, counting from 0, but it is also the name of another atom. Give the "
                f"signal's coordinates, or count from 0 and confirm that by adding the term {term}."
            )


def with_signal(
    problem: Problem, forms: list[JSON], lambda_: object = None, statement: Statement | None = None
) -> tuple[Problem, list[JSON]]:
    """The user's signal on the atoms of a settled problem, and the problem in a field that holds it."""
    d = problem.dictionary
    if problem.lengths.rounded_scale and any("atoms" in form and "unit" not in form for form in forms):
        if lambda_ is not None or (statement and statement.names & _GROWING):
            raise InputError(
                f"--signal: {_ROUNDED_SCALE}, and your question depends on the signal's length. "
                "Write it on the unit atoms, such as 2*unit(a0) - unit(a3)."
            )
        note = f"{_ROUNDED_SCALE}. So the signal's length, and each number that grows with it, is only approximate."
        problem = replace(problem, notes=(*problem.notes, note))
    forms = [on_atoms_of(d, form, problem.lengths) for form in forms]
    extra = texts_of(forms)
    return replace(problem, dictionary=d if extra == problem.extra else holding(d, extra), extra=extra), forms


def fitting_form(forms: list[JSON], d: Dictionary) -> JSON:
    """The form to ask about, once each fits the dictionary and all agree."""
    for form in forms:
        if "coordinates" in form and d.is_gram:
            raise InputError(
                "--signal: a Gram matrix, which is also what --recognize finds, has no coordinates. "
                "Give a sum of atoms, such as 2*a0 - a3."
            )
        if "coordinates" in form and (size := len(form["coordinates"])) != d.dimension:
            advice = "Pass --rows if the atoms are the rows" if size == d.count else "Give one for each coordinate"
            raise InputError(f"--signal has {size} entries, but the atoms lie in R^{d.dimension}. {advice}.")
    if len(forms) > 1:
        first, second = (Pursuit(d, Node({"signal": form}, "--signal")).target.row for form in forms)
        if any(first - second):
            raise InputError("--signal: the two sides of '=' differ for this dictionary. Check the file, or give one.")
    return forms[0]
