"""Time the targets that no peer attempts, and how each kind of work grows when its input grows tenfold.

python benchmarks/reach.py [--seed N] [targets | growth | formats]
"""

from __future__ import annotations

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.linalg
from measure import certify, header, row, save

import certify as library
from certify.catalogue.families import build

Words = list[object]


class Inputs:
    """Seeded dictionaries, saved in one folder."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.random, self.long = folder, np.random.default_rng(seed), random.Random(seed)

    def array(self, matrix: Any) -> Path:
        np.save(self.folder / "atoms.npy", matrix)
        return self.folder / "atoms.npy"

    def gaussian(self, dimension: int, count: int) -> Path:
        return self.array(self.random.standard_normal((dimension, count)))

    def named(self, name: str) -> Path:
        return save(self.folder / "atoms.csv", build(name).atoms)

    def partition(self, dimension: int, rank: int, inliers: int, outliers: int, floats: bool = False) -> Words:
        def draw(*shape: int) -> Any:
            return self.random.standard_normal(shape) if floats else self.random.integers(-999, 1000, shape)

        matrix = np.hstack([draw(dimension, rank) @ draw(rank, inliers), draw(dimension, outliers)])
        return ["check", self.array(matrix), "--inliers", f"0-{inliers - 1}", *["--rank", rank] * floats]

    def fractions(self, digits: int) -> Path:
        def entry() -> str:
            return f"{self.long.randrange(-(10**digits), 10**digits)}/{self.long.randrange(1, 10**digits)}"

        return save(self.folder / "atoms.csv", [[entry() for _ in range(5)] for _ in range(14)])

    def squashed(self, condition: float) -> Words:
        matrix = np.geomspace(1, 1 / condition, 6)[:, None] * self.random.standard_normal((6, 30))
        return ["geometry", self.array(matrix), "--as-written"]

    def rotated(self, name: str) -> Words:
        matrix = np.array(build(name).atoms, float).T
        matrix = np.linalg.svd(matrix)[0][:, : np.linalg.matrix_rank(matrix)].T @ matrix
        rotation = np.linalg.qr(self.random.standard_normal((len(matrix),) * 2))[0]
        return ["geometry", self.array(rotation @ matrix), "--as-written"]


TARGETS: dict[str, tuple[str, Callable[[Inputs], Words]]] = {
    "A small check": ("0.4 s", lambda given: given.partition(4, 3, 3, 3)),
    "E8 roots": ("2 s", lambda given: ["geometry", given.named("E8")]),
    "The 600-cell": ("2 s", lambda given: ["geometry", given.named("600-cell")]),
    "±1 vectors in R^8": ("2 s", lambda given: ["geometry", given.named("cube 8")]),
    "60 Gaussian atoms in R^60": ("5 s", lambda given: ["geometry", given.gaussian(60, 60)]),
    "60 Gaussian atoms in R^600": ("5 s", lambda given: ["geometry", given.gaussian(600, 60)]),
    "256 orthogonal atoms": (
        "2 s",
        lambda given: ["geometry", given.array(scipy.linalg.hadamard(256))],
    ),
    "Verdicts, 200 + 200 atoms, rank 20 in R^50": (
        "10 s",
        lambda g: [*g.partition(50, 20, 200, 200), "--verdicts-only"],
    ),
    "The same from floats": ("10 s", lambda given: [*given.partition(50, 20, 200, 200, True), "--verdicts-only"]),
    "E7 roots, rotated in floats": ("60 s", lambda given: given.rotated("E7")),
    "Ten million dual points, 13x38": ("60 s, 4 GB", lambda given: ["geometry", given.named("random 13 38 99")]),
    "Coherence of 64x256 floats": ("1 s", lambda given: ["geometry", given.gaussian(64, 256), "--only", "coherence"]),
}

GROWTH: dict[str, tuple[float, float, Callable[[Inputs, Any], Words]]] = {
    "Ambient dimension, rank 5": (200, 2000, lambda given, n: given.partition(n, 5, 20, 20)),
    "Outliers in R^10": (500, 5000, lambda given, n: given.partition(10, 4, 12, n)),
    "Inliers of rank 3": (300, 3000, lambda given, n: ["geometry", given.gaussian(3, n)]),
    "Digits of each entry": (100, 1000, lambda given, n: ["check", given.fractions(n), "--inliers", "0-3"]),
    "--digits": (1000, 10000, lambda given, n: [*given.partition(6, 3, 8, 8), "--digits", n]),
    "Lines, entries cos(k·pi/n)": (6, 61, lambda given, n: ["geometry", given.named(f"lines {n}")]),
    "Condition number": (1e3, 1e30, Inputs.squashed),
    "Atoms in R^256, coherence": (102, 1024, lambda g, n: ["geometry", g.gaussian(256, n), "--only", "coherence"]),
    "--list, dual points in R^3": (30, 300, lambda given, n: ["geometry", given.named(f"random 3 {n} 99"), "--list"]),
}


def _cost(words: Words, folder: Path) -> str:
    timing = certify(*words, "-o", folder / "certificate.json")
    return f"{timing.seconds:.2f} s, {timing.megabytes:.0f} MB" + f", exit {timing.status}" * bool(timing.status)


def targets(given: Inputs) -> None:
    header("work", "target", "whole process", "verify")
    for name, (target, words) in TARGETS.items():
        cost = _cost(words(given), given.folder)
        checked = certify("verify", given.folder / "certificate.json")
        row(name, target, cost, f"{checked.seconds:.2f} s" if checked.status == 0 else f"exit {checked.status}")
    matrices = [given.random.integers(1, 10, (4, 6)) * given.random.choice([-1, 1], (4, 6)) for _ in range(501)]
    loops = {"verdicts only": "verdicts", "its verdicts read": "verdicts", "its values and closed forms": "values"}
    for name, read in loops.items():
        only = name == "verdicts only"
        library.check(matrices[0], [0, 1, 2])
        began = time.perf_counter()
        for matrix in matrices[1:]:
            getattr(library.check(matrix, [0, 1, 2], verdicts_only=only), read)
        each = (time.perf_counter() - began) / len(matrices[1:])
        row(f"A check in a Python loop, with {name}", "2 ms" * only, f"{1000 * each:.1f} ms", "")


def growth(given: Inputs) -> None:
    header("what grows", "from", "cost", "to", "cost")
    for name, (small, large, words) in GROWTH.items():
        row(name, *(cell for size in (small, large) for cell in (f"{size:g}", _cost(words(given, size), given.folder))))


def formats(given: Inputs) -> None:
    import pandas

    writers: dict[str, Callable[[Path, Any], object]] = {
        "npy": np.save,
        "mat": lambda path, matrix: scipy.io.savemat(path, {"D": matrix}),
        "txt": np.savetxt,
        "csv": lambda path, matrix: pandas.DataFrame(matrix).to_csv(path, header=False, index=False),
        "json": lambda path, matrix: pandas.DataFrame(matrix).to_json(path, orient="values", double_precision=15),
        "mtx": scipy.io.mmwrite,
        "xlsx": lambda path, matrix: pandas.DataFrame(matrix).to_excel(path, header=False, index=False),
    }
    header("coherence, from a file of type", "64x256", "64x2560")
    for suffix, write in writers.items():
        costs, path = [], given.folder / f"atoms.{suffix}"
        for count in (256, 2560):
            write(path, given.random.standard_normal((64, count)))
            costs.append(_cost(["geometry", path, "--only", "coherence"], given.folder))
        row(suffix, *costs)


def main() -> None:
    parts = {part.__name__: part for part in (targets, growth, formats)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    chosen = parser.parse_args()
    print(f"Seed {chosen.seed}.")
    with tempfile.TemporaryDirectory() as folder:
        for name in [chosen.part] if chosen.part else parts:
            parts[name](Inputs(Path(folder), chosen.seed))


if __name__ == "__main__":
    main()
