"""A signal as users give it: coordinates, a sum of atoms, or both."""

from __future__ import annotations

import os
import re
from itertools import accumulate
from typing import Any

from certify.exact.errors import InputError
from certify.exact.grammar import quote
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.pursuit.proof import Pursuit
from certify.questions.problem import DIVIDED, Problem
from certify.read.precision import Precision, of_atoms
from certify.read.vectors import vector_entries

_ATOM = re.compile(r"(?<![A-Za-z_])a([0-9]{1,9})(?![\w(])")


def _combination(text: str) -> JSON:
    """A sum such as "2*a0 - (1 + sqrt(2))*a3", in which each atom ends its term."""
    pieces = _ATOM.split(text)
    tail = pieces.pop()
    terms: dict[int, list[str]] = {}
    for k, (factor, atom) in enumerate(zip(map(str.strip, pieces[::2]), pieces[1::2], strict=True)):
        depths = list(accumulate((c == "(") - (c == ")") for c in factor))
        loose = re.finditer(r"(?<=[\w.)])(?<![0-9.][eE])\s*[-+]", factor)  # a term with no atom in it
        whole = not any(depths[-1:]) and not any(depths[found.end() - 1] == 0 for found in loose)
        if tail.strip() or not whole or (k and factor[:1] not in ("+", "-")):
            raise InputError(f"--signal: cannot read {quote(text)}. Write a sum of atoms like 2*a0 - (1/2)*a3.")
        factor = re.sub(r"^([-+])\s*", lambda sign: sign[1].strip("+"), factor.removesuffix("*").strip())
        terms.setdefault(int(atom), []).append(factor + "1" * (factor in ("", "-")))
    sums = [each[0] if len(each) == 1 else " + ".join(f"({c})" for c in each) for each in terms.values()]
    return {"atoms": list(terms), "coefficients": sums}


def _coordinates(given: Any) -> tuple[JSON, Precision | None]:
    entries = vector_entries(given)
    texts = [text for row in entries.texts for text in row]
    precision = of_atoms([texts], entries.rounding)
    return {"coordinates": list(map(str, texts))}, precision if precision.tolerances else None


def read_signal(signal: Any) -> tuple[list[JSON], Precision | None]:
    """The signal as coordinates, as a sum of atoms, or as both where it is pasted as `check` prints it.

    The precision is None unless it is rounded. A sum is exact, and so are coordinates that must equal one.
    """
    if not isinstance(signal, str) or os.path.isfile(signal):
        form, precision = _coordinates(signal)
        return [form], precision
    parts = re.sub(r"(?<=[0-9)])[.:]$", "", signal.strip()).split("=")
    if len(parts) > 2:
        raise InputError(f"--signal: {quote(signal)} has more than one '='. Give the coordinates or a sum of atoms.")
    as_sum = [bool(_ATOM.search(part)) and not re.search(r"\.[A-Za-z]", part) for part in parts]
    found = [
        (_combination(part), None) if is_sum else _coordinates(part.strip())
        for part, is_sum in zip(parts, as_sum, strict=True)
    ]
    return [form for form, _ in found], None if any(as_sum) else found[0][1]


def texts_of(forms: list[JSON]) -> tuple[str, ...]:
    """The entries that the dictionary's field must hold."""
    return tuple(text for form in forms for text in form.get("coordinates") or form["coefficients"])


def check_sum(forms: list[JSON], problem: Problem) -> None:
    """Refuse a sum, with no coordinates beside it, of atoms that were rescaled as they were read."""
    if DIVIDED in problem.source.notes and all("atoms" in form for form in forms):
        raise InputError(
            "--signal: the atoms have so many square roots that their common factors were divided out, which leaves "
            "a sum of them ambiguous. Give the signal's coordinates, or write the atoms without those factors."
        )


def fitting_form(forms: list[JSON], d: Dictionary) -> JSON:
    """The form to ask about, once each fits the dictionary and all agree."""
    for form in forms:
        if "atoms" in form and max(form["atoms"]) >= d.count:
            raise InputError(f"--signal: there is no atom a{max(form['atoms'])}. The atoms are a0 to a{d.count - 1}.")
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
