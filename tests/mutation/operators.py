"""The small faults that are put into a module, one at a time."""

import ast
import builtins
import copy
from collections import Counter
from dataclasses import dataclass

COMPARISONS = {
    ast.Lt: [ast.LtE],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE],
    ast.GtE: [ast.Gt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
ARITHMETIC = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
ARITHMETIC |= {ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd}
OPPOSITES = [("any", "all"), ("min", "max"), ("lower", "upper"), ("least", "most"), ("largest", "smallest")]
OPPOSITES += [("floor", "ceil"), ("argmin", "argmax"), ("low", "high")]
NAMES = dict(OPPOSITES) | {b: a for a, b in OPPOSITES}
COMPLAINTS = ("reject", "expected")
# These choose a tier, forecast time, or size a batch. A fault in one changes the speed alone, so none is put in.
CHOICES = ("worth_floats", "afford")
ESTIMATES = {"Maximum": 2, "signs": 2, "signs_at": 2, "in_parts": 2, "evaluate": 3, "tier_signs": 3}  # which argument
TUNING = {"FLOATS_FROM", "MOST_THREADS", "LARGE", "PART", "BATCH", "FEW", "MOST_KEPT", "PREFIXES", "_CHARACTERS"}


@dataclass
class Mutant:
    module: str
    scope: str
    statement: ast.stmt  # the outermost function, or the assignment at the top level
    node: ast.AST
    replacement: ast.AST
    key: str = ""

    def apply(self):
        """Change the module's tree in place."""
        fields = vars(ast.fix_missing_locations(ast.copy_location(self.replacement, self.node))).copy()
        self.node.__class__, self.node.__dict__ = type(self.replacement), fields


def _name(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def _with(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _complains(node):
    node = node.value if isinstance(node, ast.Expr) else node
    return isinstance(node, ast.Raise) or (isinstance(node, ast.Call) and _name(node.func) in COMPLAINTS)


def _only_speed(node, parent):
    """Whether a node only chooses a tier, forecasts time, estimates work, or is a tuning constant."""
    call = node.value if isinstance(node, ast.Expr) else node
    if isinstance(call, ast.Call) and _name(call.func) in CHOICES:
        return True
    if isinstance(parent, ast.Call) and (k := ESTIMATES.get(getattr(parent.func, "id", None))) is not None:
        return node in parent.args[k : k + 1]
    return isinstance(parent, ast.Assign) and _name(parent.targets[0]) in TUNING


def _fills_a_cache(node):
    """Whether this is `if key not in table:` with a body that ends in `table[key] = ...`."""
    match node:
        case ast.If(
            test=ast.Compare(ops=[ast.NotIn()], left=key, comparators=[table]), body=[*_, ast.Assign() as last]
        ):
            return ast.unparse(last.targets[0]) == f"{ast.unparse(table)}[{ast.unparse(key)}]"
    return False


def _replacements(node):
    match node:
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                for other in COMPARISONS[type(op)]:
                    yield _with(node, ops=[*ops[:i], other(), *ops[i + 1 :]])
        case ast.BoolOp(values=values):
            for i in range(len(values)):
                rest = values[:i] + values[i + 1 :]
                yield _with(node, values=rest) if len(rest) > 1 else rest[0]
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in ARITHMETIC:
            yield _with(node, op=ARITHMETIC[type(op)]())
            if isinstance(node, ast.AugAssign):
                yield ast.Pass()
        case ast.UnaryOp(op=ast.USub() | ast.Invert(), operand=operand) if not isinstance(operand, ast.Constant):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)) if value <= 2:
            yield ast.Constant(1 if value != 1 else 0)
        case ast.Call(func=func, args=[argument]) if _name(func) == "abs":
            yield argument
        case ast.Attribute(attr=name, ctx=ast.Load()) if name in NAMES:
            yield _with(node, attr=NAMES[name])
        case ast.Name(id=name, ctx=ast.Load()) if name in NAMES:
            yield _with(node, id=NAMES[name])
        case ast.If() | ast.IfExp() if not (isinstance(node, ast.If) and _complains(node.body[-1])):
            if _only_speed(node.test, node):
                return
            if not _fills_a_cache(node):
                yield _with(node, test=ast.Constant(True))
            yield _with(node, test=ast.Constant(False))
        case ast.Raise():
            yield ast.Pass()
        case ast.Expr(value=ast.Call(func=func)) if _name(func) != "tick":
            yield ast.Pass()


def _walk(node):
    """Every node but messages, annotations, decorators, default arguments, zip's `strict`, and what sets the speed."""
    yield node
    if _complains(node) or isinstance(node, ast.JoinedStr) or (isinstance(node, ast.keyword) and node.arg == "strict"):
        return
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns", "decorator_list"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and not isinstance(child, ast.arguments) and not _only_speed(child, node):
                    for inner in _walk(child):
                        vars(inner).setdefault("parent", node)
                        yield inner


def _scopes(tree):
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            yield statement.name, statement
        elif isinstance(statement, ast.ClassDef):
            yield from ((f"{statement.name}.{s.name}", s) for s in statement.body if isinstance(s, ast.FunctionDef))
        elif isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            yield statement.targets[0].id, statement


def _describe(node, replacement):
    """The change in words that do not depend on line numbers."""
    if isinstance(node, ast.If | ast.IfExp) and isinstance(replacement, type(node)):
        return f"if {_text(node.test)} => if {_text(replacement.test)}"
    if isinstance(node, ast.Constant | ast.Name):
        around = node.parent
        while isinstance(around, ast.UnaryOp | ast.Slice | ast.Tuple | ast.List):
            around = around.parent
        return f"{_text(node)} => {_text(replacement)} in {_text(around)}"
    return f"{_text(node)} => {_text(replacement)}"


def _text(node):
    text = ast.unparse(node).partition("\n")[0]
    return text if len(text) <= 70 else f"{text[:40]}…{text[-29:]}"


def mutants(module, tree):
    """The mutants of a module. Changes that read alike within one function are numbered."""
    seen = Counter()
    defined = {*dir(builtins), *(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))}
    for scope, statement in _scopes(tree):
        for node in list(_walk(statement)):
            for replacement in _replacements(node):
                if isinstance(replacement, ast.Name) and replacement.id not in defined:
                    continue
                key = f"{module} {scope}: {_describe(node, replacement)}"
                seen[key] += 1
                yield Mutant(module, scope, statement, node, replacement, key + f" #{seen[key]}" * (seen[key] > 1))
