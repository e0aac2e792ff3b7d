"""Put a mutant into modules that are already imported."""

import ast
import sys
from types import CodeType


def _code_objects(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def _function(module, scope, line):
    """The plain function under any decorators."""
    found = module
    for name in scope.split("."):
        found = vars(found)[name]
    while getattr(getattr(found, "__code__", None), "co_firstlineno", None) != line:
        found = next(getattr(found, a) for a in ("__func__", "fget", "func", "__wrapped__") if hasattr(found, a))
    return found


def swap(mutant, tree):
    module = sys.modules["certify." + mutant.module.removesuffix(".py").removesuffix("/__init__").replace("/", ".")]
    statement = mutant.statement
    if isinstance(statement, ast.FunctionDef):
        line = min(node.lineno for node in (statement, *statement.decorator_list))
        codes = _code_objects(compile(tree, module.__file__, "exec"))
        code = next(c for c in codes if (c.co_qualname, c.co_firstlineno) == (mutant.scope, line))
        function = _function(module, mutant.scope, line)
        # A mutant can drop the only use of super(), and a function's closure cannot change its size.
        function.__code__ = code.replace(co_freevars=function.__code__.co_freevars)
        return
    old = vars(module)[mutant.scope]
    new = eval(compile(ast.Expression(statement.value), module.__file__, "eval"), vars(module))  # noqa: S307
    for name, other in list(sys.modules.items()):
        if name.startswith(("certify.", "tests.")) and vars(other).get(mutant.scope) is old:
            setattr(other, mutant.scope, new)


def clear_caches():
    """Results remembered from the sound code would hide a mutant."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("certify.", "tests.")) and name != "tests.oracle":
            for value in vars(module).values():
                if hasattr(type(value), "cache_clear"):
                    value.cache_clear()
