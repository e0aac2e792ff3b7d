"""The format pages, the arguments and the rules match one to one, and the pages' small print is what the code does."""

import importlib
import pkgutil
import re

import pytest

import certify
from certify import kernel
from certify.kernel.certificate import proof_class
from certify.kernel.cluster.classes import Class
from certify.kernel.complex.partition import ComplexPartition
from certify.kernel.complex.sparsity import ComplexSparsity
from certify.kernel.noise.gain import NoisyPartition
from certify.kernel.noise.signal import Lassos
from certify.kernel.partition.proof import Partition
from certify.kernel.tolerance.partition import TolerantPartition
from certify.kernel.tolerance.pursuit import TolerantPursuit
from certify.kernel.tolerance.sparsity import TolerantSparsity
from tests.support import ROOT

NUMBERED = r"([A-Z]\d+) `([\w-]+)`"
MODULES = [importlib.import_module(found.name) for found in pkgutil.walk_packages(kernel.__path__, "certify.kernel.")]


def numbered(pattern, paths):
    return sorted(pair for path in paths for pair in re.findall(pattern, path.read_text("utf-8"), re.MULTILINE))


FUNCTIONS = numbered(f'"""Rule {NUMBERED}', (ROOT / "certify" / "kernel").rglob("*.py"))


def test_each_rule_has_one_number_one_row_and_one_argument():
    assert len({number for number, _ in FUNCTIONS}) == len(FUNCTIONS)
    assert numbered(rf"^\| {NUMBERED} \|", (ROOT / "docs").glob("certificate*.md")) == FUNCTIONS
    assert numbered(rf"\*\*{NUMBERED}", (ROOT / "proofs" / "soundness").glob("*.md")) == FUNCTIONS


@pytest.mark.parametrize(
    ("letter", "rules"),
    [
        ("C", Partition.rules),
        ("S", proof_class("sparsity").rules),
        ("P", proof_class("pursue").rules),
        (
            "N",
            Lassos.rules | {name: rule for name, rule in NoisyPartition.rules.items() if name not in Partition.rules},
        ),
        ("L", {name: rule for name, rule in Class.rules.items() if rule is not Partition.rules.get(name)}),
        ("T", TolerantPartition.rules | TolerantPursuit.rules | TolerantSparsity.rules),
    ],
)
def test_each_name_of_a_step_leads_to_the_function_with_that_name(letter, rules):
    numbers = {name: number for number, name in FUNCTIONS if number[0] == letter}
    assert rules.keys() == numbers.keys()
    on_demand = [pair for module in MODULES for pair in getattr(module, "RULES", {}).items()]
    for name, rule in rules.items():
        functions = [rule] if rule.__doc__ else [function for key, function in on_demand if key == name]
        assert any(function.__doc__.startswith(f"Rule {numbers[name]} `{name}`") for function in functions)


def test_the_rules_that_complex_atoms_have_of_their_own_are_in_their_tables():
    tables = [*ComplexPartition.rules.items(), *ComplexSparsity.rules.items()]
    own = [(name, rule.__doc__) for name, rule in tables if rule.__doc__.startswith("Rule Z")]
    found = sorted((text.split()[1], name) for name, text in own if text.split()[2].startswith(f"`{name}`"))
    assert found == [pair for pair in FUNCTIONS if pair[0][0] == "Z"]


def accepted(atoms, step=None, value=None):
    document = {
        "format": "subspace-certify",
        "version": 1,
        "command": "check",
        "dictionary": {"atoms": atoms, "normalize": True},
        "question": {"inliers": [0, 1]},
        "claims": {"values": {"inradius": value}} if value else {},
        "evidence": [{"rule": "basis", "atoms": [0, 1]}, step or {"rule": "lemma2"}],
    }
    return certify.verify(document).valid


AXES = [["1", "0"], ["0", "1"]]


@pytest.mark.parametrize(
    ("text", "valid"), [(".5", True), ("+5.E-1", True), ("-1/2", True), ("1/2.", False), (".", False)]
)
def test_fractions(text, valid):
    assert accepted(AXES, value={"lower": text, "upper": "1.", "exact": None}) is valid


@pytest.mark.parametrize("missing", ["lower", "upper", "exact"])
def test_a_value_needs_all_its_keys(missing):
    value = {"lower": "0", "upper": "1", "exact": None}
    del value[missing]
    assert accepted(AXES, value=value) is False


@pytest.mark.parametrize(("cell", "valid"), [(" 00\n02 ", True), ("0 002", False)])
def test_white_space_in_cells(cell, valid):
    assert accepted(AXES, {"rule": "point", "cell": cell}) is valid


@pytest.mark.parametrize(
    ("entry", "coefficient", "valid"),
    [
        ("sqrt(2)*sqrt(2)", "sqrt(8)", True),
        ("2", "sqrt(2)*sqrt(2)", False),
        ("GoldenRatio", "sqrt(5)", True),
        ("tan(pi/8)", "sqrt(2)", True),
        ("tan(pi/8)", "cos(pi/8)", False),
        ("sin(pi/10)", "cos(pi/10)", False),
    ],
)
def test_the_field_is_the_smallest_that_holds_what_is_written(entry, coefficient, valid):
    assert accepted([*AXES, [entry, "1"]], {"rule": "omp-signal", "atoms": [0], "coefficients": [coefficient]}) is valid
