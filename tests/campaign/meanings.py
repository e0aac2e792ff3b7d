"""What a statement means, by the oracle. Python parses it, so nothing here comes from `certify`.

A statement is True, False or None, and a number is None where it has no value.
"""

import ast
import operator

from tests.campaign.brackets import Spread, sign
from tests.campaign.facts import atoms_of
from tests.campaign.truth import truth_of

RELATIONS = {ast.Lt: {-1}, ast.LtE: {-1, 0}, ast.Eq: {0}, ast.NotEq: {-1, 1}, ast.GtE: {0, 1}, ast.Gt: {1}}
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
OPERATORS[ast.Pow] = operator.pow
WORST = {"inradius": min, "dual_coherence": max, "direction_coherence": max}  # over the classes


def _all(parts):
    parts = list(parts)
    return False if False in parts else None if None in parts else True


def _not(part):
    return None if part is None else not part


class Meaning:
    """For the problem of a certificate of `check`, `sparsity` or `cluster`, with real atoms."""

    def __init__(self, certificate):
        self.o, self.facts = truth_of(certificate)
        dictionary, question = certificate["dictionary"], certificate["question"]
        atoms = atoms_of(self.o, dictionary)
        self.counts = {"atoms": len(atoms), "dimension": self.o.rank(atoms) if "gram" in dictionary else len(atoms[0])}
        if "inliers" in question:
            self.counts |= {"inliers": (size := len(question["inliers"])), "outliers": len(atoms) - size}
        self.counts["classes"] = len(self.facts.get("subspaces", ()))

    def _parsed(self, text):
        """Python's conditional expression binds as `implies` does."""
        self.text = " ".join(text.replace("implies", " if 0 else ").replace("^", "**").split())
        return ast.parse(self.text, mode="eval").body

    def of(self, statement):
        return self._truth(self._parsed(statement))

    def value(self, expression):
        return self._number(self._parsed(expression))

    def _truth(self, node):
        match node:
            case ast.IfExp():
                return _not(_all([self._truth(node.body), _not(self._truth(node.orelse))]))
            case ast.BoolOp(op=ast.And()):
                return _all(map(self._truth, node.values))
            case ast.BoolOp():
                return _not(_all(_not(self._truth(part)) for part in node.values))
            case ast.UnaryOp():
                return _not(self._truth(node.operand))
            case ast.Compare():
                sides = list(map(self._number, [node.left, *node.comparators]))
                return _all(map(self._compared, sides, node.ops, sides[1:]))
            case ast.Call():
                return self.facts["signs"][node.args[0].id] == 0
        return self.facts["signs"][node.id] < 0

    def _compared(self, left, relation, right):
        if left is None or right is None:
            return None
        return (0 if left == right else sign(self.o, left, right)) in RELATIONS[type(relation)]

    def _number(self, node):
        o = self.o
        match node:
            case ast.Constant():
                return o.number(ast.get_source_segment(self.text, node))
            case ast.Name():
                return +o.mp.pi if node.id == "pi" else self._named(node.id)
            case ast.Call(func=ast.Name(name)) if name not in ("sqrt", "abs", "sin", "cos"):
                return self._named(name, ast.unparse(node.args[0]))
            case ast.BinOp():
                x, y = self._number(node.left), self._number(node.right)
                if x is None or y is None or (isinstance(node.op, ast.Div) and o.tied(y, 0)):
                    return None
                value = OPERATORS[type(node.op)](o.ONE * x, y)
                return None if o.mp.isnan(value) else value
        name, x = (node.func.id, node.args[0]) if isinstance(node, ast.Call) else ("-", node.operand)
        if (x := self._number(x)) is None or (name == "sqrt" and o.less(x, 0)):
            return None
        functions = {"-": operator.neg, "abs": abs, "sqrt": lambda x: o.ZERO if o.tied(x, 0) else o.mp.sqrt(x)}
        return (functions.get(name) or getattr(o.mp, name))(x)

    def _named(self, name, argument=None):
        facts, inf = self.facts, self.o.mp.inf
        if name == "level":
            return facts["levels"][argument]
        if name in ("spark", "kruskal_rank"):
            return facts["spark"] or inf if name == "spark" else (facts["spark"] or self.counts["atoms"] + 1) - 1
        if "subspaces" in facts and (argument or name in WORST):
            classes = [part for part in facts["subspaces"] if argument in (None, part["label"])]
            found = [part[name] if name in ("rank", "size") else (part["values"] or {}).get(name) for part in classes]
            return None if None in found else WORST.get(name, max)(found)
        if argument:
            return facts["constants"][name][argument]
        if name in self.counts or name in ("rank", "dual_points"):
            return self.counts[name] if name in self.counts else facts[name]
        value = facts["values"][name]
        return (value.low if self.o.tied(*value) else None) if isinstance(value, Spread) else value
