"""What a user would compute in doubles, with no proof, for the inputs of easy.py.

usage: python benchmarks/float_peers.py cluster|pursue|check FOLDER

It is only a part of each question: OMP for every point or for the signal, or the coherences and Tropp's condition.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

INLIERS = 10


def omp(gram: Any, products: Any, barred: int | None = None, steps: int = 10) -> list[int]:
    chosen: list[int] = []
    left = products
    while len(chosen) < steps:
        sizes = abs(left)
        if barred is not None:
            sizes[barred] = 0
        if sizes.max() < 1e-9:
            break
        chosen.append(int(sizes.argmax()))
        left = products - np.linalg.solve(gram[np.ix_(chosen, chosen)], products[chosen]) @ gram[chosen]
    return chosen


def main() -> None:
    command, folder = sys.argv[1], Path(sys.argv[2])
    atoms = np.load(folder / "atoms.npy").astype(float)
    atoms /= np.linalg.norm(atoms, axis=0)
    gram = atoms.T @ atoms
    if command == "cluster":
        labels = np.load(folder / "labels.npy")
        print(sum((labels[omp(gram, gram[j], j)] == label).all() for j, label in enumerate(labels)))
    elif command == "pursue":
        print(omp(gram, np.load(folder / "signal.npy") @ atoms))
    else:
        coefficients = np.linalg.solve(gram[:INLIERS, :INLIERS], gram[:INLIERS, INLIERS:])
        np.fill_diagonal(gram, 0)
        print(abs(gram).max(), abs(coefficients).sum(0).max())


if __name__ == "__main__":
    main()
