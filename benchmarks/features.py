"""Time each feature at its usual size and at ten times that, from the shell and from Python.

usage: python benchmarks/features.py [--seed N] [NAME ...]

Ten times the size means ten times as many of the things that the row names. Python's time is that of a second call,
with its report, so it leaves out the start of Python and the loading of libraries.
"""

from __future__ import annotations

import argparse
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from easy import Inputs
from measure import header, row, save, timed

import certify

Call = tuple[str, Any, dict[str, Any]]  # a command, its argument and its options


def union(given: Inputs, classes: int, size: int, rank: int = 3, dimension: int = 30, noise: float = 0) -> Path:
    """Points in doubles, class after class. Their labels are saved beside them."""
    given.classes(dimension, rank, classes, size, noise)
    return given.folder / "atoms.npy"


def integers(given: Inputs, dimension: int, count: int) -> Path:
    shape = dimension, count
    return given.saved("atoms", given.random.integers(1, 10, shape) * given.random.choice([-1, 1], shape))


def doubles(given: Inputs, dimension: int, count: int) -> Path:
    return given.saved("atoms", given.units(dimension, count))


def complex_doubles(given: Inputs, dimension: int, count: int) -> Path:
    return given.saved("atoms", given.units(dimension, count) + 1j * given.units(dimension, count))


def pasted(given: Inputs, count: int) -> Call:
    rows = (" ".join(f"{x:.4f}" for x in each) for each in given.units(20, count))
    (path := given.folder / "atoms.txt").write_text(f"A = [{'; '.join(rows)}];")
    return "check", path, {"inliers": "0-2"}


def family(given: Inputs, outliers: int) -> Call:
    fixed = np.column_stack([given.random.integers(-3, 4, (outliers, 2)), given.random.integers(9, 30, outliers)])
    atoms = [[1, 0, 0], [1, 2, 0], ["1+t", "t**2", 2], *fixed.tolist()]
    return "family", save(given.folder / "atoms.csv", atoms), {"inliers": "0,1", "from_": "-3", "to": "3"}


def lasso(given: Inputs, count: int) -> Call:
    atoms = given.units(50, count)
    signal = given.saved("signal", atoms[:, :5].sum(1) + 0.01 * given.units(50, 1)[:, 0])
    return "pursue", given.saved("atoms", atoms), {"signal": signal, "inliers": "0-4", "lambda_": "0.05"}


def clustering(given: Inputs, size: int, noise: float, **options: Any) -> Call:
    return "cluster", union(given, 3, size, noise=noise), {"labels": given.folder / "labels.npy", **options}


def against(given: Inputs, size: int) -> Call:
    atoms, options = union(given, 3, size), {"inliers": f"0-{size - 1}", "rank": 3}
    certify.check(atoms, **options, output=given.folder / "proof.json")
    return "verify", given.folder / "proof.json", {"against": atoms, **options}


class Feature(NamedTuple):
    title: str
    usual: int
    call: Callable[[Inputs, int], Call]


FEATURES = {
    "pasted": Feature("Pasted MATLAB source, atoms in R^20", 40, pasted),
    "tolerance": Feature(
        "`check --rank 3` on doubles, points a class",
        20,
        lambda g, n: ("check", union(g, 3, n), {"inliers": f"0-{n - 1}", "rank": 3}),
    ),
    "against": Feature("`verify --against` of that", 20, against),
    "cluster": Feature("`cluster --rank 3` on doubles, points a class", 20, lambda g, n: clustering(g, n, 0, rank=3)),
    "radius": Feature(
        "`check --radius`, atoms in R^8",
        10,
        lambda g, n: ("check", integers(g, 8, n), {"inliers": "0-2", "radius": True}),
    ),
    "radius-inliers": Feature(
        "`check --radius --rank 3`, points a class",
        8,
        lambda g, n: ("check", union(g, 3, n, dimension=8), {"inliers": f"0-{n - 1}", "rank": 3, "radius": True}),
    ),
    "radius-cluster": Feature(
        "`cluster --radius --rank 3`, points a class", 8, lambda g, n: clustering(g, n, 0, rank=3, radius=True)
    ),
    "radius-sparsity": Feature(
        "`sparsity --radius --level 2`, atoms in R^12",
        14,
        lambda g, n: ("sparsity", integers(g, 12, n), {"level": 2, "radius": True}),
    ),
    "levels": Feature("`sparsity` on doubles, atoms in R^6", 9, lambda g, n: ("sparsity", doubles(g, 6, n), {})),
    "signal": Feature(
        "`pursue` on a computed signal, doubles in R^50",
        200,
        lambda g, n: ("pursue", g.signal(50, n, 5)[1], {"signal": g.folder / "signal.npy"}),
    ),
    "family": Feature("`family`, fixed outliers", 3, family),
    "constants": Feature(
        "`ric`, `erc` and `nsc` at level 2, doubles in R^16",
        24,
        lambda g, n: ("sparsity", doubles(g, 16, n), {"level": 2, "only": "ric,erc,nsc"}),
    ),
    "noise": Feature(
        "`check --noise`, doubles in R^100",
        200,
        lambda g, n: ("check", doubles(g, 100, n), {"inliers": "0-2", "noise": "0.01"}),
    ),
    "lasso": Feature("`pursue --lambda`, doubles in R^50", 200, lasso),
    "ssc": Feature("`cluster --lambda`, points a class", 30, lambda g, n: clustering(g, n, 0.01, lambda_="0.05")),
    "windows": Feature(
        "`cluster --only lambda_safe`, points a class", 15, lambda g, n: clustering(g, n, 0.01, only="lambda_safe")
    ),
    "complex": Feature(
        "`check`, complex doubles in C^32", 64, lambda g, n: ("check", complex_doubles(g, 32, n), {"inliers": "0-2"})
    ),
    "packing": Feature(
        "`sparsity --level 2`, complex doubles in C^8",
        16,
        lambda g, n: ("sparsity", complex_doubles(g, 8, n), {"level": 2}),
    ),
    "fourier": Feature(
        "`sparsity --level 2`, three rows of the DFT of this order",
        7,
        lambda _, n: ("sparsity", f"fourier {n} 1 2 4", {"level": 2}),
    ),
    "coq": Feature(
        "`check --coq` without `make`, atoms in R^8",
        10,
        lambda g, n: ("check", integers(g, 8, n), {"inliers": "0-2", "coq": g.folder / "coq"}),
    ),
    "explain": Feature(
        "`check --explain --latex`, atoms in R^8",
        10,
        lambda g, n: ("check", integers(g, 8, n), {"inliers": "0-2", "explain": True, "latex": True}),
    ),
    "plot": Feature(
        "`check --plot`, atoms in R^8",
        10,
        lambda g, n: ("check", integers(g, 8, n), {"inliers": "0-2", "plot": g.folder / "picture.png"}),
    ),
    "exercises": Feature(
        "`hunt --exercises`, exercises",
        3,
        lambda g, n: ("hunt", "drc and not prc", {"exercises": n, "folder": g.folder / "sheets"}),
    ),
}


def from_shell(command: str, argument: Any, options: dict[str, Any]) -> str:
    words = [sys.executable, "-m", "certify", command, argument]
    for name, value in options.items():
        words += [f"--{name.rstrip('_').replace('_', '-')}", *([] if value is True else [value])]
    found = timed(words)
    return f"{found.seconds:.1f} s, {found.megabytes:.0f} MB" + (f", exit {found.status}" if found.status else "")


def from_python(command: str, argument: Any, options: dict[str, Any]) -> float:
    began = time.perf_counter()
    repr(getattr(certify, command)(argument, **options))
    return time.perf_counter() - began


def measure(feature: Feature, seed: int) -> None:
    def run(way: Callable[[str, Any, dict[str, Any]], Any], size: int) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            return way(*feature.call(Inputs(Path(folder), seed), size))

    run(from_python, feature.usual)
    sizes = feature.usual, 10 * feature.usual
    row(feature.title, *(cell for n in sizes for cell in (n, run(from_shell, n), f"{run(from_python, n):.2f} s")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(FEATURES))
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    chosen = parser.parse_args()
    print(f"Seed {chosen.seed}.")
    header("Feature, and what grows", "Usual", "Shell", "Python", "Ten times", "Shell", "Python")
    for name in chosen.names or FEATURES:
        measure(FEATURES[name], chosen.seed)


if __name__ == "__main__":
    main()
