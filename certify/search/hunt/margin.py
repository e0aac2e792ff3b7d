"""How nearly a statement holds, in doubles: positive where it seems to. What is not measured is taken to help."""

from __future__ import annotations

from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from certify.exact.grammar import Operation, Tree
from certify.exact.surd import ball
from certify.exact.tiers import ARBS
from certify.logic.statement import ARITHMETIC, RELATIONS, TRUTH_VALUED, constant, words
from certify.search.hunt.measures import NOISE, Doubles, Measures, gap

_WHOLE = {"atoms", "dimension", "inliers", "outliers", "rank", "classes", "size", "dual_points", "spark", "level"}
_WHOLE |= {"kruskal_rank"}
_FUNCTIONS: dict[str, Any] = {"-": np.negative, "/": np.reciprocal, "**": np.power, "sqrt": np.sqrt, "abs": np.abs}


def _key(tree: Tree) -> str:
    return f"{tree.operator}({tree.operands[0]})" if isinstance(tree, Operation) else str(tree)


def quantities(tree: Tree) -> dict[str, Tree]:
    """The numbers that a statement compares, or that a number is made of, under keys such as "level(omp)"."""
    if isinstance(tree, Operation) and tree.operator in TRUTH_VALUED:
        parts = [x for x in tree.operands if tree.operator in RELATIONS or isinstance(x, Operation)]
    elif isinstance(tree, Operation) and tree.operator in ARITHMETIC:
        parts = list(tree.operands)
    else:
        return {_key(tree): tree} if any(words(tree)) else {}
    return {key: leaf for part in parts for key, leaf in quantities(part).items()}


def _number(tree: Tree, measures: Measures) -> Doubles:
    if not any(words(tree)):
        return np.float64(ARBS.run(lambda _: float(ball(constant(tree)))))
    if not isinstance(tree, Operation) or tree.operator not in ARITHMETIC:
        return np.asarray(measures[_key(tree)], float)
    parts = [_number(operand, measures) for operand in tree.operands]
    if tree.operator in ("+", "*"):
        return reduce(np.add if tree.operator == "+" else np.multiply, parts)
    return _FUNCTIONS[tree.operator](*parts)


def estimate(number: Tree, measures: Measures) -> Doubles:
    """A level is taken to be the one with the best margin."""
    levels = {key: np.argmax(gaps, 0) for key, gaps in measures.items() if isinstance(gaps, list)}
    return _number(number, measures | levels)


def _signed(lead: Doubles, signs: set[int]) -> Doubles:
    """The margin by which the sign of −lead is one of `signs`."""
    if signs in ({0}, {-1, 1}):
        return (abs(lead) - NOISE) * (-1 if 0 in signs else 1)
    return (lead if -1 in signs else -lead) + (NOISE if 0 in signs else -NOISE)


def _comparison(tree: Operation, signs: set[int], measures: Measures) -> Doubles:
    named = quantities(tree)
    levels = [key for key in named if isinstance(measures.get(key), list)]
    if not named.keys() <= measures.keys() or len(levels) > 3:
        return 1.0
    best = -1.0
    for choice in product(*(enumerate(measures[key]) for key in levels)):
        fixed = measures | {key: level for key, (level, _) in zip(levels, choice, strict=True)}
        found = _signed(gap(*(_number(side, fixed) for side in tree.operands)), signs)
        if {
            next(words(leaf)) for leaf in named.values()
        } <= _WHOLE:  # a count met with equality must not cap the other margins
            found = np.sign(found)
        best = np.fmax(best, reduce(np.minimum, (margin for _, margin in choice), found))
    return best


def margin(tree: Tree, measures: Measures, truth: bool = True) -> Doubles:
    """The margin by which the statement has this truth."""

    def wanted(signs: set[int]) -> set[int]:
        return signs if truth else {-1, 0, 1} - signs

    if not isinstance(tree, Operation) or tree.operator == "tie":
        name, signs = (tree.operands[0], {0}) if isinstance(tree, Operation) else (tree, {-1})
        return _signed(measures[name], wanted(signs)) if isinstance(name, str) and name in measures else 1.0
    if tree.operator in RELATIONS:
        return _comparison(tree, wanted(RELATIONS[tree.operator]), measures)
    if tree.operator == "not":
        return margin(tree.operands[0], measures, not truth)
    combine = np.minimum if (tree.operator == "and") == truth else np.maximum
    return reduce(combine, (margin(operand, measures, truth) for operand in tree.operands))
