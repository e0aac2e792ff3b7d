"""Exact numbers, claimed values and dictionaries as formulas."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import numpy as np
from flint import fmpq

from certify.exact.grammar import Operation, Parser, Tree
from certify.kernel.node import JSON
from certify.notation.digits import approximate
from certify.notation.formula import Math, joined, math

RELATIONS = {"<": math("<"), "=": math("="), ">": math(">"), ">=": math(r"\ge"), "?": Math(r"\mathrel{?}", "?")}
LONGEST_IN_WORKING = 40  # characters of one entry of a worked example
_DECIMAL = re.compile(r"([-+]?[0-9.]+?)(\.\.\.)?(?:[eE]\+?(-?[0-9]+))?")
_NAMES = {"pi": r"\pi ", "GoldenRatio": r"\frac{1+\sqrt{5}}{2}"}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi omega"
_NAMES |= {name: f"\\{name} " for name in _GREEK.split()}
_OPERATORS = {name: name for name in ("cos", "sin", "tan", "cot", "sec", "csc")} | {
    f"a{name}": f"arc{name}" for name in ("cos", "sin", "tan")
}
_FUNCTIONS = {"sqrt": r"\sqrt{%s}", "cbrt": r"\sqrt[3]{%s}", "abs": r"\lvert %s\rvert ", "Abs": r"\lvert %s\rvert "}


class Symbol(str):
    """A leaf of a tree that is TeX already."""


def _is(tree: Tree, *operators: str) -> bool:
    return isinstance(tree, Operation) and tree.operator in operators


def _bracketed(tex: str) -> str:
    return rf"\left({tex}\right)"


def _factor(tree: Tree) -> str:
    tex = typeset(tree)
    return _bracketed(tex) if _is(tree, "+") or tex.startswith("-") else tex


def _product(factors: list[Tree]) -> str:
    if len(factors) == 1:
        return typeset(factors[0])
    texts = map(_factor, factors)
    return "".join(r"\cdot " * bool(k and re.match(r"[0-9]|\\frac", text)) + text for k, text in enumerate(texts))


def _quotient(factors: tuple[Tree, ...]) -> str:
    first = factors[0]
    if isinstance(first, Operation) and first.operator == "-":
        return typeset(Operation("-", (Operation("*", (*first.operands, *factors[1:])),)))
    above = [factor for factor in factors if not _is(factor, "/")]
    below = [factor.operands[0] for factor in factors if isinstance(factor, Operation) and factor.operator == "/"]
    return rf"\frac{{{_product(above)}}}{{{_product(below)}}}" if below else _product(above)


def _name(name: str) -> str:
    """The parameter of a family. The grammar allows only letters, digits and underscores."""
    return name if len(name) == 1 and name != "_" else r"\mathit{" + name.replace("_", r"\_") + "}"


def typeset(tree: Tree) -> str:
    """A number, some of whose names may have been replaced by symbols."""
    if isinstance(tree, str):
        return tree if isinstance(tree, Symbol) else _NAMES.get(tree) or _name(tree)
    if not isinstance(tree, Operation):
        return str(tree.p) if tree.q == 1 else rf"\frac{{{tree.p}}}{{{tree.q}}}"
    operator, operands = tree
    if operator == "+":
        return "+".join(map(typeset, operands)).replace("+-", "-")
    if operator == "*":
        return _quotient(operands)
    if operator == "-":
        return "-" + _factor(operands[0])
    if operator == "**":
        base = operands[0]
        simple = base not in ("pi", "GoldenRatio") if isinstance(base, str) else isinstance(base, fmpq) and base.q == 1
        return f"{typeset(base) if simple else _bracketed(typeset(base))}^{{{typeset(operands[1])}}}"
    if operator in _FUNCTIONS:
        return _FUNCTIONS[operator] % typeset(operands[0])
    name = f"\\{_OPERATORS[operator]}" if operator in _OPERATORS else _name(operator)
    return f"{name}{_bracketed(typeset(operands[0]))}"


def written(text: str) -> Math:
    r"""A number that the kernel has read, or a polynomial in x. Only its parse tree reaches TeX.

    >>> written("-sqrt(3)/2").tex, written("1.5e-7").tex
    ('-\\frac{\\sqrt{3}}{2}', '1.5\\cdot 10^{-7}')
    """
    if decimal := _DECIMAL.fullmatch(text):
        figures, dots, exponent = decimal.groups("")
        return Math(figures + r"\ldots " * bool(dots) + rf"\cdot 10^{{{exponent}}}" * bool(exponent), text)
    return Math(typeset(Parser(text).parse()), " ".join(text.split()))


def figures(text: str) -> Math:
    """A number as `digits` writes it, which may be rounded and marked ~, or be an interval."""
    if text.startswith("~"):
        return Math(rf"{{\approx}}{{{written(text[1:]).tex}}}", text)
    if not text.startswith("["):
        return written(text)
    lower, upper = text[1:-1].split(", ")
    if upper == "Infinity":
        return math(r"[@, \infty)", written(lower))
    return math("[@, @]", written(lower), written(upper))


def related(left: Math, right: Math) -> Math:
    """A symbol and a number, which may be an interval or be rounded."""
    template = {"[": r"@ \in @", "~": "@ @"}.get(right.plain[0], "@ = @")
    return math(template, left, right)


def value(claim: JSON, digits: int = 6) -> Math:
    """A closed form with its digits; or the digits that both bounds share; or an interval."""
    number = figures(approximate(claim, digits))
    return number if claim["exact"] in (None, number.plain) else related(written(claim["exact"]), number)


def equation(symbol: Math, claim: JSON, digits: int = 6) -> Math:
    """What is proved of a symbol's value, and no more."""
    return related(symbol, value(claim, digits))


def brief(claim: JSON, digits: int = 6) -> Math:
    """The closed form if it is short, or else the digits."""
    exact = claim["exact"]
    return written(exact) if exact and len(exact) <= LONGEST_IN_WORKING else figures(approximate(claim, digits))


def _breakable(parts: Iterable[Math]) -> Math:
    """A list that TeX may break after any comma, if it is long."""
    whole = joined(parts)
    return Math(whole.tex.replace(", ", r",\allowbreak "), whole.plain) if whole.width > 30 else whole


def vector(entries: list[Math]) -> Math:
    inner = _breakable(entries)
    return Math(rf"\bigl({inner.tex}\bigr)", f"({inner.plain})")


def _runs(atoms: list[int]) -> Iterator[Math]:
    """Indices in full, with a long run as its two ends."""
    for run in np.split(atoms, np.flatnonzero(np.diff(atoms) != 1) + 1):
        yield from (math("@", j) for j in run) if len(run) <= 4 else [math(r"@, \dots, @", run[0], run[-1])]


def index_set(atoms: list[int]) -> Math:
    inner = _breakable(_runs(atoms))
    return Math(rf"\lbrace {inner.tex}\rbrace ", f"{{{inner.plain}}}")
