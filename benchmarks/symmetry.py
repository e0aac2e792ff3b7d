"""Time symmetric dictionaries, with their atoms shuffled and their signs changed, beside Normaliz.

    python benchmarks/symmetry.py [--seed N] [--limit SECONDS]

"Work" is the best of five calls in this process, with the certificate, so it leaves start-up aside. That of Normaliz is
its best of five runs less a run on a square. The run stops if the two disagree on the number of dual points.
"""

from __future__ import annotations

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import numpy as np
from measure import certify as command
from measure import header, row, save
from peers import Atoms, classical, normaliz

import certify

GEOMETRY = ("E8", "cube 8", "D 12", "cube 12", "spikes-hadamard 16", "A 16", "D 16")
SPARSITY = ("paley 29", "spikes-hadamard 32", "spikes-hadamard 64")


def disguised(name: str, source: random.Random) -> Atoms:
    """Normaliz is given atoms of one length, so spikes are scaled to that of a Hadamard basis."""
    atoms = classical(name)
    if name.startswith("spikes"):
        atoms = [[x * (1 if all(atom) else round(len(atom) ** 0.5)) for x in atom] for atom in atoms]
    signs = [source.choice((1, -1)) for _ in atoms]
    return [[sign * x for x in atom] for sign, atom in zip(signs, source.sample(atoms, len(atoms)), strict=True)]


def best_of_five(seconds: Callable[[], float]) -> float:
    """Or the only run, if it is long."""
    first = seconds()
    return first if first > 2 else min(first, *(seconds() for _ in range(4)))


def geometry(name: str, atoms: Atoms, folder: Path, limit: float) -> None:
    def work() -> float:
        began = time.perf_counter()
        certify.geometry(matrix, rows=True).certificate()
        return time.perf_counter() - began

    matrix, certificate = [list(map(str, atom)) for atom in atoms], folder / "certificate.json"
    whole = command("geometry", save(folder / "atoms.csv", atoms), "-o", certificate)
    checked, ours, count = command("verify", certificate), best_of_five(work), whole.json["dual_points"]
    theirs = "not installed"
    if name.startswith("A"):
        theirs = "not run"  # its atoms do not span their space
    elif shutil.which("normaliz"):
        square = [[Fraction(1), Fraction(0)], [Fraction(0), Fraction(1)]]
        start = best_of_five(lambda: normaliz(square, folder, limit)[0].seconds)
        timing, answer = normaliz(atoms, folder, limit)
        if timing.status == 0 and answer()[0] != count:
            sys.exit(f"{name}: Normaliz finds {answer()[0]} dual points, but certify {count}")
        seconds = timing.seconds if timing.seconds > 2 else best_of_five(lambda: normaliz(atoms, folder, limit)[0][0])
        theirs = f"{'>' * (timing.status != 0)}{(seconds - start) / ours:.1f}x ({seconds - start:.3g} s)"
    size = f"{certificate.stat().st_size / 1000:.0f} KB"
    row(name, f"{count:,}", f"{whole.seconds:.2f} s", f"{ours:.3f} s", theirs, f"{checked.seconds:.2f} s", size)


def rotated(name: str, folder: Path, seed: int) -> None:
    atoms = np.array(classical(name), float).T
    np.save(
        path := folder / "rotated.npy",
        np.linalg.qr(np.random.default_rng(seed).normal(size=(len(atoms),) * 2))[0] @ atoms,
    )
    plain, recognised = command("geometry", path), command("geometry", path, "--recognize")
    hinted = any("--recognize" in note for note in plain.json["notes"])
    row(name, f"{plain.seconds:.2f} s", "yes" if hinted else "no", f"{recognised.seconds:.2f} s")


def sparsity(name: str, folder: Path) -> None:
    whole = command("sparsity", name, "-o", certificate := folder / "certificate.json")
    ranges = {name: dict.fromkeys(map(str, ends.values())) for name, ends in whole.json["bounds"].items()}
    answer = ", ".join(f"{name} {' to '.join(ends)}" for name, ends in ranges.items())
    row(name, f"{whole.seconds:.1f} s", f"{command('verify', certificate).seconds:.1f} s", answer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--limit", type=float, default=30, help="seconds after which Normaliz is stopped")
    given = parser.parse_args()
    print(f"Seed {given.seed}. The ratio is Normaliz's work over ours.")
    with tempfile.TemporaryDirectory() as folder:
        header("geometry", "dual points", "whole process", "work", "normaliz", "verify", "certificate")
        for name in GEOMETRY:
            geometry(name, disguised(name, random.Random(given.seed)), Path(folder), given.limit)
        header("rotated, in doubles", "whole process", "names --recognize", "with --recognize")
        for name in ("D 6", "E8"):
            rotated(name, Path(folder), given.seed)
        header("sparsity", "whole process", "verify", "answer")
        for name in SPARSITY:
            sparsity(name, Path(folder))


if __name__ == "__main__":
    main()
