"""Dictionaries to export, and the running of Coq on a folder."""

import os
import re
import shlex
import subprocess

import pytest

import certify
from tests.support import ROOT, cases

needs_coq = pytest.mark.skipif(
    not os.environ.get("CERTIFY_TEST_COQ"), reason="Coq has not checked the exported proofs; .ci/coq does that"
)

NAMES = {"theorem14": "Theorem14", "prc": "PRC", "drc": "DRC", "omp": "OMP", "bp": "BP"}
CASES = cases("check")
THREE_LINES = ROOT / "examples" / "three-lines.csv"
GALLERY = ROOT / "proofs" / "gallery"


def gallery_entries():
    """The file and the inliers of each certificate in the gallery that `check` or a hunt for a partition wrote."""
    lines = [
        line
        for page in sorted(GALLERY.glob("*.md"))
        for line in re.findall("^certify .*", page.read_text("utf-8"), re.M)
    ]
    commands = [shlex.split(line)[1:] for line in lines]
    wanted = {words[-1] for words in commands if words[0] in ("check", "hunt")}
    return sorted(
        {
            (words[words.index("--against") + 1], words[words.index("--inliers") + 1])
            for words in commands
            if words[0] == "verify" and words[1] in wanted and "--inliers" in words
        }
    )


def export_case(case, folder):
    return certify.check(
        list(map(list, zip(*case["atoms"], strict=True))), case["inliers"], as_written=True, coq=folder
    )


def beside_two_axes(outlier):
    """The inliers e1 and e2, and one outlier."""
    return [[1, 0, outlier[0]], [0, 1, outlier[1]], [0, 0, outlier[2]]]


def claim(folder):
    """The parts of the claim in Statement.v."""
    text = (folder / "Statement.v").read_text("utf-8")
    return [part.strip() for part in text.split("Definition claim : Prop :=")[1].strip()[:-1].split("/\\")]


def verdict_claims(verdicts):
    return [f"{'' if verdicts[name] == 'holds' else '~ '}{coq} Pi" for name, coq in NAMES.items() if name in verdicts]


def make(folder, *targets):
    command = ["make", "-s", "-C", str(folder), *(targets or ["check"])]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
