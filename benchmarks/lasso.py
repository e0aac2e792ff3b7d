"""Time the questions about noise from the shell, certificates included, beside scikit-learn's uncertified Lasso.

usage: python benchmarks/lasso.py [SEED]

The tracks are generated: three rigid bodies seen by an affine camera through 30 frames, with half a pixel of noise.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import certify, header, row, timed
from scipy.spatial.transform import Rotation
from sklearn.datasets import load_digits

PEER = """
import sys, numpy as np
from sklearn.linear_model import LassoLars
points = np.load(sys.argv[1]).astype(float)
points /= np.linalg.norm(points, axis=0)
for j, point in enumerate(points.T):
    LassoLars(float(sys.argv[2]) / len(point), fit_intercept=False).fit(np.delete(points, j, 1), point)
"""


def tracks(random: np.random.Generator, frames: int = 30, size: int = 100) -> tuple[np.ndarray, np.ndarray]:
    bodies = []
    for _ in range(3):
        shape, start = 50 * random.normal(size=(3, size)), random.uniform(150, 450, (2, 1))
        turns = np.cumsum(0.02 * random.normal(size=3) + 0.005 * random.normal(size=(frames, 3)), 0)
        moves = np.cumsum(2 * random.normal(size=(2, 1)) + random.normal(size=(frames, 2, 1)), 0)
        bodies.append((Rotation.from_rotvec(turns).as_matrix()[:, :2] @ shape + start + moves).reshape(-1, size))
    points = np.hstack(bodies)
    return points + 0.5 * random.normal(size=points.shape), np.arange(3).repeat(size)


def digits(random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    data = load_digits()
    chosen = [random.choice(np.flatnonzero(data.target == k), 50, False) for k in random.choice(10, 3, False)]
    return data.data[np.concatenate(chosen)].T, data.target[np.concatenate(chosen)]


def measure(title: str, target: str, folder: Path, *words: object, peer: tuple[object, ...] = ()) -> None:
    found = certify(*words, "-o", folder / "certificate.json")
    checked = certify("verify", folder / "certificate.json")
    if found.status or checked.status:
        raise SystemExit(f"{title}: certify exited with status {found.status or checked.status}")
    ratio = f"{found.seconds / timed([sys.executable, '-c', PEER, *peer]).seconds:.1f}" if peer else ""
    row(title, target, f"{found.seconds:.1f} s", f"{checked.seconds:.1f} s", f"{found.megabytes:.0f} MB", ratio)


def main() -> None:
    random = np.random.default_rng(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        points, labels = folder / "points.npy", folder / "labels.npy"
        header("Run", "Target", "Time", "`verify`", "Peak memory", "Time over LassoLars's")
        for title, target, data, levels in (
            ("300 tracks in R^60", "15 s", tracks(random), ("1e-2", "1e-3", "1e-5")),
            ("150 digits", "10 s", digits(random), ("1e-1", "1e-2", "1e-3")),
        ):
            np.save(points, data[0])
            np.save(labels, data[1])
            ask = ("cluster", points, "--labels", labels)
            for level in levels:
                measure(f"{title}, `--lambda {level}`", target, folder, *ask, "--lambda", level, peer=(points, level))
            measure(f"{title}, the windows", "", folder, *ask, "--only", "lambda_safe,lambda_trivial")
        atoms = random.normal(size=(200, 500))
        atoms[20:, :100] = 0
        atoms[:20, 100:] /= 2  # so that omp holds
        np.save(points, atoms)
        np.save(folder / "signal.npy", atoms[:, :3].sum(1) + 0.01 * random.normal(size=200))
        ask = (points, "--inliers", "0-99")
        gain = ("--rank", 20, "--noise", 0.01, "--only", "noise_gain")
        measure("`check --noise`, 500 atoms in R^200", "", folder, "check", *ask, *gain)
        pursued = ("--signal", folder / "signal.npy", "--lambda", 0.1)
        measure("`pursue --lambda` on them", "", folder, "pursue", *ask, *pursued)


if __name__ == "__main__":
    main()
