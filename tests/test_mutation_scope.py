"""The list of equivalent mutants keeps up with the trusted code, and only speed is exempt from mutation."""

import ast
from pathlib import Path

from tests.mutation.operators import mutants
from tests.mutation.scope import SOURCE, TRUSTED, equivalent


def test_every_listed_mutant_exists():
    """After moving or editing a trusted function, move or remove its keys in tests/mutation/survivors."""
    modules = {Path(path).relative_to(SOURCE).as_posix() for path in TRUSTED} & {key.split()[0] for key in equivalent()}
    found = {m.key for module in modules for m in mutants(module, ast.parse((SOURCE / module).read_text("utf-8")))}
    assert sorted(equivalent() - found) == []


def test_an_estimate_and_a_cache_are_exempt_but_the_formula_is_not():
    source = "def f(k):\n    if k not in known:\n        known[k] = Maximum(g, a - b, a * b)"
    assert {mutant.key.removeprefix("m f: ") for mutant in mutants("m", ast.parse(source))} == {
        "if k not in known => if False",
        "k not in known => k in known",
        "a - b => a + b",
    }
