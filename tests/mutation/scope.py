"""Which code is mutated, and which of its mutants are known to be equivalent."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "certify"
_CONTRACTS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
# The packages that import-linter treats as trusted. They import no others, so code that they need cannot leave them.
_PACKAGES = next(contract for contract in _CONTRACTS if "trusted code" in contract["name"])["source_modules"]
TRUSTED = sorted(str(path) for package in _PACKAGES for path in ROOT.joinpath(*package.split(".")).rglob("*.py"))


def equivalent():
    """The keys of the mutants that are listed as equivalent."""
    lists = (tomllib.loads(path.read_text("utf-8")) for path in Path(__file__).with_name("survivors").glob("*.toml"))
    return {
        f"{module} {key}"
        for listed in lists
        for module, groups in listed.items()
        for group in groups
        for key in group["mutants"]
    }
