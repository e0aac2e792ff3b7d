"""What a parsed expression mentions, and how it is written out again."""

from __future__ import annotations

from certify.exact.grammar import Operation, Tree


def mentions(tree: Tree, name: str) -> bool:
    if isinstance(tree, Operation):
        return any(mentions(operand, name) for operand in tree.operands)
    return isinstance(tree, str) and tree == name


def written(tree: Tree) -> str:
    """A text with the same value, and the same roots and angles in it."""
    if not isinstance(tree, Operation):
        return f"({tree})"
    parts = [written(operand) for operand in tree.operands]
    if len(parts) > 1:
        return f"({tree.operator.join(parts)})"
    return f"({'1/' if tree.operator == '/' else tree.operator}{parts[0]})"
