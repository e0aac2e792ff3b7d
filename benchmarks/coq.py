"""Time `check --coq` and the `make` that follows it. It needs Coq and its Bignums library.

python benchmarks/coq.py [--seed N] [--quick]
"""

from __future__ import annotations

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measure import Timing, certify, header, row, save, timed

# A title; the dimension, rank, inliers and outliers; and the verdict that holds while the one before it fails.
TARGETS = [
    ("10x20, rank 5", (10, 5, 12, 8), "drc"),
    ("10x20, rank 5", (10, 5, 12, 8), "bp"),
    ("12x20, rank 8", (12, 8, 14, 6), "drc"),
    ("12x26, rank 9", (12, 9, 20, 6), "prc"),
]
LADDER = ["theorem14", "prc", "drc", "omp", "bp"]


def strongest(verdicts: dict[str, str]) -> str | None:
    return next((name for name in LADDER if verdicts[name] == "holds"), None)


def dictionary(path: Path, shape: tuple[int, int, int, int], wanted: str, random: np.random.Generator) -> Path:
    """Small integers. The outliers are raised from the subspace until `wanted` is the strongest verdict to hold."""
    dimension, rank, inliers, outliers = shape
    while True:
        tilt = random.integers(-1, 2, (dimension - rank, rank))
        inside = np.vstack([3 * np.eye(rank, dtype=int), tilt]) @ random.integers(-5, 6, (rank, inliers + outliers))
        normals = np.vstack([-tilt.T, 3 * np.eye(dimension - rank, dtype=int)])
        raised = normals @ random.integers(-5, 6, (dimension - rank, inliers + outliers))
        raised[:, :inliers] = 0
        for height in (1, 2, 3, 4, 6, 8, 12, 24, 48):
            save(path, (inside + height * raised).T)
            answer = certify("check", path, "--inliers", f"0-{inliers - 1}", "--verdicts-only")
            if strongest(answer.json["verdicts"]) == wanted:
                return path


def with_cpu(work: Callable[[], Timing]) -> tuple[Timing, str]:
    def spent() -> float:
        return os.times().children_user + os.times().children_system

    before = spent()
    done = work()
    if done.status != 0:
        raise SystemExit(f"A command ended with status {done.status}.")
    return done, f"{done.seconds:.1f} s ({spent() - before:.1f} s)"


def measure(folder: Path, title: str, shape: tuple[int, int, int, int], wanted: str, seed: int) -> None:
    path = dictionary(folder / "atoms.csv", shape, wanted, np.random.default_rng(seed))
    answer, export = with_cpu(
        lambda: certify("check", path, "--inliers", f"0-{shape[2] - 1}", "--coq", folder / "proof")
    )
    made, make = with_cpu(lambda: timed(["make", "-s", "-C", folder / "proof"]))
    if answer.json["coq"]["left_out"]:
        raise SystemExit(f"Left out: {answer.json['coq']['left_out']}")
    row(title, f"`{wanted}`", f"{answer.json['dual_points']:,}", export, make, f"{made.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="only the dictionaries of rank 5")
    given = parser.parse_args()
    header("Dictionary", "Strongest to hold", "Dual points", "`check --coq` (CPU)", "`make` (CPU)", "Coq's memory")
    with tempfile.TemporaryDirectory() as name:
        for target in TARGETS[:2] if given.quick else TARGETS:
            measure(Path(name), *target, given.seed)


if __name__ == "__main__":
    main()
