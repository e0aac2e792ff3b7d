"""Time `certify cluster --rank 6` from the shell on five 6-dimensional subspaces of R^9 with 50 float points each.

usage: python benchmarks/cluster.py [SEED]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import certify, header, row

DIMENSION, RANK, CLASSES, POINTS = 9, 6, 5, 50


def write_points(folder: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    bases = [np.linalg.qr(random.standard_normal((DIMENSION, RANK)))[0] for _ in range(CLASSES)]
    np.save(folder / "points.npy", np.hstack([basis @ random.standard_normal((RANK, POINTS)) for basis in bases]))
    np.save(folder / "labels.npy", np.arange(CLASSES).repeat(POINTS))


def measure(title: str, target: str, *words: object) -> None:
    found = certify(*words)
    if found.status:
        raise SystemExit(f"{title}: certify exited with status {found.status}")
    verdicts = ", ".join(f"{name} {verdict}" for name, verdict in found.json["verdicts"].items())
    row(title, target, f"{found.seconds:.1f} s", f"{found.megabytes:.0f} MB", verdicts)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_points(folder, int(sys.argv[1]) if len(sys.argv) > 1 else 0)
        certificate = folder / "certificate.json"
        ask = ["cluster", folder / "points.npy", "--labels", folder / "labels.npy", "--rank", RANK]
        header("Run", "Target", "Time", "Peak memory", "Verdicts")
        measure("Theorem 15 with its values", "20 s", *ask, "--only", "theorem15,inradius,dual_coherence")
        measure("The whole report", "60 s", *ask, "-o", certificate)
        measure(f"`verify` of its {certificate.stat().st_size / 1e6:.1f} MB certificate", "", "verify", certificate)
        measure("`--verdicts-only`", "", *ask, "--verdicts-only")


if __name__ == "__main__":
    main()
