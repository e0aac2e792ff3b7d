"""Complex numbers as texts that can be read as entries again."""

from __future__ import annotations

import re
from collections.abc import Sequence

# A product, with no sum outside brackets.
_TERM = re.compile(r"-?(?:[\w.*/]|(?<=\d[eE])[-+]|\((?:[^()]|\([^()]*\))*\))+")


def _is_zero(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?0*\.?0*", text))


def complex_text(real: str, imaginary: str) -> str:
    """
    >>> [complex_text(*parts) for parts in [("1/2", "-sqrt(3)/2"), ("0", "1"), ("2", "0"), ("1", "1+sqrt(2)")]]
    ['1/2-sqrt(3)/2*I', 'I', '2', '1+(1+sqrt(2))*I']
    """
    if _is_zero(imaginary):
        return real
    term = {"1": "I", "-1": "-I"}.get(imaginary, f"{imaginary}*I" if _TERM.fullmatch(imaginary) else f"({imaginary})*I")
    return term if _is_zero(real) else real + ("" if term.startswith("-") else "+") + term


def entry_texts(texts: Sequence[str], is_complex: bool) -> list[str]:
    """One text for each entry. Complex ones come as a real part and then an imaginary part."""
    return list(map(complex_text, texts[::2], texts[1::2]) if is_complex else texts)
