"""Time large float inputs whose answers are easy, each beside the same work done in doubles with no proof.

usage: python benchmarks/easy.py [--seed N] [NAME ...]

Every run writes its certificate, which is then verified.
"""

from __future__ import annotations

import argparse
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from measure import certify, header, row, timed

Words = list[object]


class Inputs:
    """Seeded data, saved in one folder."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.random = folder, np.random.default_rng(seed)

    def saved(self, name: str, array: Any) -> Path:
        np.save(self.folder / f"{name}.npy", array)
        return self.folder / f"{name}.npy"

    def units(self, dimension: int, count: int) -> Any:
        atoms = self.random.standard_normal((dimension, count))
        return atoms / np.linalg.norm(atoms, axis=0)

    def classes(self, dimension: int, rank: int, classes: int, size: int, noise: float = 0) -> Words:
        bases = [np.linalg.qr(self.units(dimension, rank))[0] for _ in range(classes)]
        points = np.hstack([basis @ self.units(rank, size) for basis in bases])
        points += noise * self.units(*points.shape)
        labels = self.saved("labels", np.arange(classes).repeat(size))
        return ["cluster", self.saved("atoms", points), "--labels", labels, "--rank", rank]

    def signal(self, dimension: int, count: int, sparsity: int) -> Words:
        atoms, x = self.units(dimension, count), np.zeros(count)
        x[self.random.choice(count, sparsity, replace=False)] = self.random.standard_normal(sparsity)
        return ["pursue", self.saved("atoms", atoms), "--signal", self.saved("signal", atoms @ x)]

    def inliers(self, dimension: int, count: int, kind: type) -> Words:
        return ["check", self.saved("atoms", self.units(dimension, count).astype(kind)), "--inliers", "0-9"]


class Case(NamedTuple):
    title: str
    target: str
    words: Callable[[Inputs], Words]


CASES = {
    "wide": Case("`cluster`, 60 points in R^10000", "3 s", lambda given: given.classes(10000, 3, 3, 20)),
    "many": Case("`cluster`, 4,000 points in 40 classes in R^100", "10 s", lambda g: g.classes(100, 3, 40, 100)),
    "noisy": Case("`cluster`, 640 noisy points in R^2016", "15 s, 1 GB", lambda g: g.classes(2016, 9, 10, 64, 0.01)),
    "mild": Case("The same with a tenth of the noise", "15 s, 1 GB", lambda g: g.classes(2016, 9, 10, 64, 0.001)),
    "pursue": Case("`pursue`, 10-sparse on 256x1024", "2 s", lambda given: given.signal(256, 1024, 10)),
    "single": Case("`check`, 10 inliers, 256x1024 float32", "2 s", lambda given: given.inliers(256, 1024, np.float32)),
    "long": Case("`check`, 10 inliers, 100x5000", "2 s", lambda given: given.inliers(100, 5000, np.float64)),
}


def measure(case: Case, given: Inputs) -> None:
    words, certificate = case.words(given), given.folder / "certificate.json"
    found = certify(*words, "-o", certificate)
    floats = timed([sys.executable, Path(__file__).with_name("float_peers.py"), words[0], given.folder])
    checked = certify("verify", certificate)
    row(
        case.title,
        case.target,
        f"{found.seconds:.1f} s, {found.megabytes:.0f} MB" + (f", exit {found.status}" if found.status else ""),
        f"{floats.seconds / found.seconds:.1f}x ({floats.seconds:.1f} s)",
        f"{checked.seconds:.1f} s" if checked.status == 0 else f"exit {checked.status}",
        f"{certificate.stat().st_size / (given.folder / 'atoms.npy').stat().st_size:.1f}x",
        ", ".join(f"{name} {verdict}" for name, verdict in found.json["verdicts"].items()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(CASES))
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    chosen = parser.parse_args()
    print(f"Seed {chosen.seed}.")
    header("work", "target", "whole process", "floats", "verify", "certificate over data", "verdicts")
    for name in chosen.names or CASES:
        with tempfile.TemporaryDirectory() as folder:
            measure(CASES[name], Inputs(Path(folder), chosen.seed))


if __name__ == "__main__":
    main()
