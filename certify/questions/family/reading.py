"""From what the user gave to a family, its parameter and the texts of its range."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from typing import Any

from certify.exact.errors import InputError
from certify.exact.trees import mentions
from certify.kernel.family.dictionary import Parametric, check_name
from certify.read import Layout, Source, load
from certify.read.symbols import HasSymbol, as_number

AS_WRITTEN = (
    "Decimals are taken exactly as written. The results say nothing of any numbers that they were rounded from."
)


def spelled(given: object) -> str:
    """A text, a number or a SymPy expression in the grammar of entries. Greek letters go by their names."""

    def name(letter: re.Match[str]) -> str:
        return unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lambda")

    return re.sub(
        "[α-ωϑϕ]", name, re.sub(r"(?<=[0-9)])π", "*π", str(given).strip()).replace("ϑ", "θ").replace("ϕ", "φ")
    )


def _source(given: Any, layout: Layout, symbol: str | None) -> tuple[Source, str]:
    """Without a `symbol`, it is t, or else the one that the entries turn out to have."""
    if symbol is None and len(symbols := getattr(given, "free_symbols", ())) == 1:
        symbol = str(*symbols)
    try:
        with as_number(symbol or "t"):
            return load(given, layout), symbol or "t"
    except HasSymbol as error:
        if symbol is None and not (isinstance(given, str) and given == "-"):
            return _source(given, layout, error.symbol)
        raise InputError(
            f"{error.place} has the symbol {error.symbol}, but the parameter is {symbol or 't'}. "
            "A family has one symbol, which --parameter names."
        ) from None


def read_family(given: Any, layout: Layout, normalize: bool, parameter: object) -> tuple[Parametric, Source]:
    if parameter is not None:
        check_name(spelled(parameter))
    source, symbol = _source(given, layout, None if parameter is None else str(parameter).strip())
    if source.is_complex:
        raise InputError(f"{source.name} is complex, and a family must be real. Give one member to sparsity or check.")
    atoms, name = [[spelled(text) for text in atom] for atom in source.atoms], spelled(symbol)
    family = Parametric(atoms, source.gram, normalize, name, source.where)
    if not any(mentions(tree, name) for tree in family.trees):
        raise InputError(f"No entry of {source.name} has the symbol {name}. Name it with --parameter, or use check.")
    return family, replace(source, atoms=atoms)


def notes_on(source: Source) -> list[str]:
    decimals = source.precision is not None or any(
        re.search(r"\.[0-9]", text) for atom in source.atoms for text in atom
    )
    return [AS_WRITTEN] if decimals else []
