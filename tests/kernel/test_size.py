"""How much trusted code the replay of a `check` certificate loads, in a fresh process."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import certify
from tests.support import ROOT

REPLAY = """
import json, sys
from certify.kernel.certificate import parse, replay
replay(parse(sys.stdin.read()))
print(json.dumps({name: module.__file__ for name, module in sys.modules.items() if name.startswith("certify.")}))
"""


def loaded(text):
    """The lines of each module."""
    done = subprocess.run(
        [sys.executable, "-c", REPLAY], input=text, capture_output=True, text=True, cwd=ROOT, check=True
    )
    return {name: len(Path(path).read_bytes().splitlines()) for name, path in json.loads(done.stdout).items()}


@pytest.mark.parametrize(
    ("inliers", "unused"),
    [([[1, 0, 0], [0, 1, 0]], "cover"), ([[1, 0, 0], [0, 1, 0], [3, 4, 0]], "sign_rules")],
    ids=["independent", "dependent"],
)
def test_a_certificate_of_four_rules_loads_at_most_3200_lines(inliers, unused):
    result = certify.check([*inliers, [2, 1, 2]], list(range(len(inliers))), rows=True)
    lines = loaded(json.dumps(result.certificate()))
    assert sum(lines.values()) <= 3200
    assert f"certify.kernel.partition.{unused}" not in lines


def test_a_certificate_of_ten_rules_loads_only_the_trusted_code_of_its_question():
    lines = loaded((ROOT / "tests" / "certificates" / "check.json").read_text("utf-8"))
    assert sum(lines.values()) <= 3650
    assert {name.split(".")[1] for name in lines} == {"exact", "kernel"}
    assert {name.split(".")[2] for name in lines if name.count(".") == 3} == {"partition"}
