"""Time `certify family` from the shell: the known answers, and random families of 8 atoms, two of them quadratic in t.

usage: python benchmarks/family.py [FIRST_SEED [SEEDS]]
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import certify, header, row, save

Atoms = list[list[object]]
KNOWN: dict[str, tuple[Atoms, str]] = {
    "An outlier at the angle t to a plane": (
        [[1, 0, 0], [0, 1, 0], ["cos(t)", 0, "sin(t)"]],
        "--inliers 0,1 --from 0 --to pi/2",
    ),
    "Six equicorrelated atoms": (
        [[1 if i == j else "t" for i in range(6)] for j in range(6)],
        "--gram --inliers 0-2 --from -1/5 --to 1",
    ),
    "An outlier that circles above a plane": (
        [[1, 0, 0], [0, 1, 0], ["cos(t)", "sin(t)", "1/2"]],
        "--inliers 0,1 --from 0 --to pi/2",
    ),
}
SHAPES = {  # the dimension, the inliers, and their rank
    "5 inliers of rank 3 in R^4": (4, 5, 3),
    "6 inliers of rank 3 in R^5": (5, 6, 3),
    "3 independent inliers in R^5": (5, 3, 3),
    "4 inliers of rank 2 in R^3": (3, 4, 2),
    "6 inliers that span R^3": (3, 6, 3),
}


def random_family(seed: int, dimension: int, inliers: int, rank: int) -> Atoms:
    """The outliers stand well off the inliers' span, so that the verdicts change within the range."""
    rng = random.Random(seed)
    atoms: Atoms = []
    for j in range(8):
        within = [rng.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5]) for _ in range(rank)]
        atoms.append([*within, *(0 if j < inliers else rng.randint(4, 12) for _ in range(dimension - rank))])
    for j in (1, rng.choice([2, 7])):
        atoms[j] = [f"{x}+({rng.randint(-5, 5)})*t+({rng.randint(-3, 3)})*t**2" if x else 0 for x in atoms[j]]
    return atoms


def problems(seeds: range) -> Iterator[tuple[str, str, list[Atoms], str]]:
    for title, (atoms, options) in KNOWN.items():
        yield title, "2 s", [atoms], options
    for title, shape in SHAPES.items():
        yield (
            title,
            "20 s",
            [random_family(seed, *shape) for seed in seeds],
            f"--inliers 0-{shape[1] - 1} --from -2 --to 2",
        )


def main() -> None:
    first, count = (int(word) for word in [*sys.argv[1:], *["0", "3"][len(sys.argv) - 1 :]])
    header("Family", "Target", "Slowest", "With `--verdicts-only`", "`verify`", "Thresholds", "Undecided")
    with tempfile.TemporaryDirectory() as name:
        for title, target, families, options in problems(range(first, first + count)):
            seconds, thresholds, undecided = [], 0, 0
            for atoms in families:
                ask = ["family", save(Path(name, "atoms.csv"), atoms), *options.split()]
                runs = certify(*ask, "-o", Path(name, "proof.json")), certify(*ask, "--verdicts-only")
                checked = certify("verify", Path(name, "proof.json"))
                if not checked.json["valid"]:
                    raise SystemExit(f"{title}: the certificate is not valid")
                seconds.append([run.seconds for run in (*runs, checked)])
                verdicts = runs[0].json["verdicts"].values()
                thresholds += sum(len(pieces) - 1 for pieces in verdicts)
                undecided += sum(1 for pieces in verdicts for piece in pieces if piece["verdict"] == "undecided")
            row(title, target, *(f"{max(each):.1f} s" for each in zip(*seconds, strict=True)), thresholds, undecided)


if __name__ == "__main__":
    main()
