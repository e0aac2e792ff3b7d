"""Texts in the entry grammar as SymPy expressions, built from the parse tree and never by `sympify`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import sympy

from certify.exact.grammar import Operation, Tree
from certify.logic.written import parse

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "-": lambda x: -x,
    "/": lambda x: 1 / x,
    "**": sympy.Pow,
    "abs": sympy.Abs,
    **{name: getattr(sympy, name) for name in ("sqrt", "cbrt", "Abs", "cos", "sin", "tan", "cot", "sec", "csc")},
    **{name: getattr(sympy, name) for name in ("acos", "asin", "atan")},
}
_CONSTANTS = {"pi": sympy.pi, "GoldenRatio": sympy.GoldenRatio}


def _build(tree: Tree) -> Any:
    if isinstance(tree, Operation):
        return _OPERATIONS[tree.operator](*map(_build, tree.operands))
    if isinstance(tree, str):  # any other name is the parameter of a family
        return _CONSTANTS[tree] if tree in _CONSTANTS else sympy.Symbol(tree)
    return sympy.Rational(int(tree.p), int(tree.q))


def expression(text: str) -> Any:
    return _build(parse(text))


def column(texts: Sequence[str]) -> Any:
    return sympy.Matrix([expression(text) for text in texts])
