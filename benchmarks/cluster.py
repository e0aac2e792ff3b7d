"""Time `certify cluster` from the shell on five 6-dimensional subspaces of R^9 with 50 points each.

Each class is a basis of doubles times coefficients that are doubles, multiplied exactly: it has rank 6 exactly, and
entries as long as those that rounded data gives. Peak memory is read from the operating system where it reports it.

usage: python benchmarks/cluster.py [SEED]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import numpy as np

DIMENSION, RANK, CLASSES, POINTS = 9, 6, 5, 50


def write_points(folder: Path, seed: int) -> None:
    random, exact = np.random.default_rng(seed), np.frompyfunc(Fraction, 1, 1)
    bases = [np.linalg.qr(random.standard_normal((DIMENSION, RANK)))[0] for _ in range(CLASSES)]
    matrix = np.hstack([exact(basis) @ exact(random.standard_normal((RANK, POINTS))) for basis in bases])
    (folder / "points.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in matrix), "utf-8")
    (folder / "labels.txt").write_text("".join(f"{k}\n" * POINTS for k in range(CLASSES)), "utf-8")


def measure(title: str, target: str, words: list[str], folder: Path) -> None:
    start, usage = time.perf_counter(), None
    command = [sys.executable, "-m", "certify", *words, "--json", "--time-limit", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as child:
        output = child.communicate()[0] if sys.platform == "win32" else child.stdout.read()  # type: ignore[union-attr]
        if sys.platform != "win32":
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(f"{title}: certify exited with status {child.returncode}")
    cost = f"{time.perf_counter() - start:5.1f} s"
    if usage:
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        cost += f"  {usage.ru_utime + usage.ru_stime:5.1f} s of CPU  {megabytes:4.0f} MB"
    print(f"{title:28}{target:13}{cost}  {json.loads(output)['verdicts']}")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, ask = Path(name), ["cluster", "points.csv", "--labels", "labels.txt"]
        write_points(folder, int(sys.argv[1]) if len(sys.argv) > 1 else 0)
        measure(
            "Theorem 15 with its values", "target 20 s", [*ask, "--only", "theorem15,inradius,dual_coherence"], folder
        )
        measure("the whole report", "target 60 s", [*ask, "-o", "certificate.json"], folder)
        measure("verify", "", ["verify", "certificate.json"], folder)
        measure("--verdicts-only", "", [*ask, "--verdicts-only"], folder)
        print(f"The certificate has {(folder / 'certificate.json').stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
