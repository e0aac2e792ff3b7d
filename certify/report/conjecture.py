"""Statements in words and symbols, and the conjecture that a result refutes or illustrates."""

from __future__ import annotations

from collections.abc import Iterator

from certify.exact.grammar import Operation, Tree
from certify.logic.statement import ARITHMETIC, RELATIONS, Statement, words
from certify.notation.formula import Math
from certify.notation.tex import Symbol, typeset
from certify.report import constants
from certify.report.common import Report
from certify.report.terms import SYMBOLS, TITLES
from certify.report.typeset.document import Block, Code, Line, line, say

_RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_WITH_ARTICLE = {"prc": "the PRC", "drc": "the DRC", "babel": "the Babel bound", "dual_directions": "condition (24)"}
_SCOPES = {"check": "dictionary and choice of inliers", "cluster": "dictionary and choice of classes"}
_SUBJECTS = {
    "theorem14": "the condition of Theorem 14",
    "theorem15": "the condition of Theorem 15",
    "unique": "uniqueness",
    **{name: f"the condition for {TITLES[name]}" for name in ("omp", "bp", "ssc_bp", "ssc_omp", "ssc_lasso")},
}


def _upright(name: object) -> str:
    """A statement's names hold only letters, digits and underscores."""
    return r"\mathrm{" + str(name).replace("_", r"\_") + "}"


def symbol(report: Report, leaf: Tree) -> Math:
    """A number that a statement names, such as inradius or nsc(2)."""
    name, argument = (leaf.operator, leaf.operands[0]) if isinstance(leaf, Operation) else (str(leaf), None)
    plain, command = name if argument is None else f"{name}({argument})", report.proof.command
    if command == "sparsity" and name in constants.SYMBOLS:
        return Math(constants.symbol(name, int(str(argument or report.proof.question["level"]))).tex, plain)
    if name in SYMBOLS and command != "cluster":
        return Math(SYMBOLS[name].tex, plain)
    return Math(_upright(name) + ("" if argument is None else f"({_upright(argument)})"), plain)


def _with_symbols(report: Report, number: Tree, alone: bool = True) -> Tree:
    if not any(words(number)):
        return number
    if isinstance(number, Operation) and number.operator in ARITHMETIC:
        return Operation(number.operator, tuple(_with_symbols(report, part, False) for part in number.operands))
    tex = symbol(report, number).tex
    return Symbol(tex if alone or not tex.startswith((r"\max", r"\sup")) else rf"\bigl({tex}\bigr)")


def subject(verdict: str) -> Line:
    """What a verdict says holds or fails."""
    return [(_WITH_ARTICLE | _SUBJECTS).get(verdict) or Code(verdict)]


def _in_words(report: Report, tree: Tree, outermost: bool = False) -> Line:
    """Only for LaTeX, as the formulas have no plain form."""
    if not isinstance(tree, Operation):
        return line("@ holds", subject(str(tree)))
    operator, operands = tree
    if operator in RELATIONS:
        left, right = (typeset(_with_symbols(report, side)) for side in operands)
        tex = f"{left} {_RELATIONS.get(operator, operator)} {right}"
        return [Math(tex, tex)]
    if operator == "tie":
        return line("@ fails by a tie", subject(str(operands[0])))
    if operator == "not" and isinstance(operands[0], str):
        return line("@ fails", subject(operands[0]))
    if operator == "not":
        whole = line("it is false that @", _in_words(report, operands[0]))
    elif operator == "or" and len(operands) == 2 and isinstance(first := operands[0], Operation) and first[0] == "not":
        whole = line("if @, then @", _in_words(report, first.operands[0]), _in_words(report, operands[1]))
    else:
        whole = [part for each in operands for part in (f" {operator} ", *_in_words(report, each))][1:]
    return whole if outermost else ["(", *whole, ")"]


def _quoted(text: str) -> Line:
    return line('"@"', " ".join(text.split()))


def findings(report: Report) -> Iterator[Block]:
    if stated := report.conjecture:
        statement, where = _quoted(stated["statement"]), stated.get("where")
        if stated["truth"]:
            yield say("This is an example of @@.", statement, line(" and of @", _quoted(where)) if where else "")
        else:
            yield say("This refutes the conjecture @@.", statement, line(", given @", _quoted(where)) if where else "")


def statement(report: Report) -> Iterator[Block]:
    """The last sentence of a proposition."""
    if not (stated := report.conjecture):
        return
    texts = {key: " ".join(stated[key].split()) for key in ("statement", "where") if key in stated}
    joined = stated["truth"] and "where" in texts
    parts = {key: _in_words(report, Statement(text).tree, not joined) for key, text in texts.items()}
    if stated["truth"]:
        where = line("@ and ", parts["where"]) if "where" in parts else ""
        yield say("So this is an example in which @@.", where, parts["statement"])
    else:
        where = line(" in which @", parts["where"]) if "where" in parts else ""
        scope = _SCOPES.get(report.proof.command, "dictionary")
        yield say("So the following conjecture is false: for every @@, @.", scope, where, parts["statement"])
    given = line(", given @", Code(texts["where"])) if "where" in texts else ""
    yield say("(The certificate states it as @@.)", Code(texts["statement"]), given)
