"""Time the reach of `sparsity` on Gaussian atoms, and `nsc` beside a mixed-integer program in HiGHS.

HiGHS works in floating point and proves nothing. Both sides of that comparison run in this process, on one core.

usage: python benchmarks/constants.py [SECONDS], the limit for each run of HiGHS
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import certify, header, row, save
from scipy.optimize import Bounds, LinearConstraint, milp

from certify import sparsity


def gaussian(dimension: int, count: int) -> np.ndarray:
    atoms = np.random.default_rng(0).standard_normal((dimension, count))
    return atoms / np.linalg.norm(atoms, axis=0)


def by_highs(atoms: np.ndarray, size: int, seconds: float) -> tuple[float, float]:
    """Bounds on the largest Σ(p + q) with z = p − q + r − s a null vector of ℓ1 norm at most 1.

    The parts p and q lie on the support: binary a and b choose at most `size` atoms, and one sign for each.
    """
    count = atoms.shape[1]
    eye, zero, ones, none = np.eye(count), np.zeros((count, count)), np.ones(count), np.zeros(count)
    constraints = [  # on p, q, r, s, a, b
        LinearConstraint(np.hstack([atoms, -atoms, atoms, -atoms, 0 * atoms, 0 * atoms]), 0, 0),
        LinearConstraint(np.concatenate([ones, ones, ones, ones, none, none]), ub=1),
        LinearConstraint(np.concatenate([none, none, none, none, ones, ones]), ub=size),
        LinearConstraint(np.block([[eye, zero, zero, zero, -eye, zero], [zero, eye, zero, zero, zero, -eye]]), ub=0),
        LinearConstraint(np.hstack([zero, zero, eye, eye, eye, eye]), ub=1),
    ]
    found = milp(
        -np.concatenate([ones, ones, none, none, none, none]),
        constraints=constraints,
        integrality=np.repeat([0, 1], [4 * count, 2 * count]),
        bounds=Bounds(0, 1),
        options={"time_limit": seconds},
    )
    return -(found.fun or 0), -found.mip_dual_bound


def beside_highs(dimension: int, count: int, size: int, limit: float) -> None:
    atoms, began = gaussian(dimension, count), time.process_time()
    value = float(sparsity(atoms, size, only="nsc", jobs=1).nsc)
    own, began = time.process_time() - began, time.process_time()
    lower, upper = by_highs(atoms, size, limit)
    theirs, ended = time.process_time() - began, upper - lower < 1e-3
    if not lower - 1e-5 <= value <= upper + 1e-5:
        raise SystemExit(f"{dimension}x{count}, M = {size}: certify has {value}, and HiGHS {lower} to {upper}")
    answer = f"{lower:.4f}" if ended else f"{lower:.2f} to {upper:.2f}, stopped"
    ratio = f"{'' if ended else 'over '}{theirs / own:.0f}"
    row(f"{dimension}x{count}", size, f"{value:.4f}", f"{own:.2f} s", answer, f"{theirs:.1f} s", ratio)


def from_the_shell(folder: Path, dimension: int, count: int, *words: object) -> None:
    file, certificate = save(folder / "atoms.csv", gaussian(dimension, count).T.tolist()), folder / "proof.json"
    found, checked = certify("sparsity", file, *words, "-o", certificate), certify("verify", certificate)
    if not checked.json["valid"]:
        raise SystemExit(f"{dimension}x{count}: verify rejected the certificate")
    name = str(words[-1])
    if name == "bp":
        answer = " to ".join(map(str, dict.fromkeys(found.json["bounds"]["bp"].values())))
    else:
        answer = " to ".join(dict.fromkeys(found.json["values"][name][end][:6] for end in ("lower", "upper")))
    cost = f"{found.seconds:.1f} s", f"{found.megabytes:.0f} MB", f"{certificate.stat().st_size / 1e3:.0f} kB"
    row(f"{dimension}x{count}", f"`{' '.join(map(str, words))}`", answer, *cost, f"{checked.seconds:.1f} s")


def main() -> None:
    header("Atoms", "Options", "Answer", "Time", "Memory", "Certificate", "`verify`")
    with tempfile.TemporaryDirectory() as name:
        for dimension in (40, 64, 128):
            from_the_shell(Path(name), dimension, 2 * dimension, "--only", "bp")
        for dimension, size, constant in ((20, 5, "nsc"), (40, 4, "nsc"), (40, 5, "ric"), (20, 5, "erc")):
            from_the_shell(Path(name), dimension, 2 * dimension, "--level", size, "--only", constant)
    sparsity(gaussian(3, 5), 2, only="nsc")  # the imports are not timed
    header("Atoms", "M", "`nsc`", "Time", "HiGHS", "Its time", "Ratio")
    for dimension, size in ((10, 2), (10, 3), (20, 1), (20, 2), (20, 3), (20, 5)):
        beside_highs(dimension, 2 * dimension, size, float(sys.argv[1]) if len(sys.argv) > 1 else 60)


if __name__ == "__main__":
    main()
