"""How close the two bounds on a radius come, on the random unions of tolerance.py and on random tight frames.

usage: python benchmarks/radius.py [COUNT [COMMAND ...]]
"""

import sys
import time
from collections import defaultdict

import numpy as np
from measure import header, row
from tolerance import union

import certify


def check(seed: int) -> certify.Result:
    """Dependent inliers never meet Theorem 14, so every other seed takes two points from each of three planes."""
    points, rank, labels = union(seed)
    if seed % 2:
        random, rank = np.random.default_rng(seed), 2
        bases = np.split(np.linalg.qr(random.normal(size=(12, 6)))[0], 3, axis=1)
        points, labels = (
            np.hstack(bases) + random.uniform(0.05, 0.25) * random.normal(size=(12, 6)),
            np.arange(3).repeat(rank),
        )
    return certify.check(points, labels == 0, rank=rank, radius=True)


def cluster(seed: int) -> certify.Result:
    points, rank, labels = union(seed)
    return certify.cluster(points, labels, rank=rank, radius=True)


def sparsity(seed: int) -> certify.Result:
    random = np.random.default_rng(seed)
    dimension = int(random.integers(4, 9))
    frame = np.linalg.qr(random.normal(size=(dimension + int(random.integers(1, 4)), dimension)))[0].T
    return certify.sparsity(frame / np.linalg.norm(frame, axis=0), level=1 + seed % 2, jobs=1, radius=True)


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    header("Command", "Verdict", "Cases", "Lower bound above 0", "Flip found", "Median of upper over lower")
    for ask in (each for each in (check, cluster, sparsity) if each.__name__ in (sys.argv[2:] or each.__name__)):
        found, began = defaultdict(list), time.process_time()
        for seed in range(count):
            result = ask(seed)
            for name, radius in result.radius.items():
                never = name == "theorem14" and ask is check and result.rank < len(result.proof.inliers)
                found[name, result.verdicts[name] + ", dependent inliers" * never].append(
                    (float(radius.lower), float(radius.upper))
                )
        for (name, verdict), bounds in sorted(found.items()):
            lower, upper = np.array(bounds).T
            with np.errstate(divide="ignore"):
                ratio = np.median(upper / lower)
            counts = len(bounds), (lower > 0).sum(), np.isfinite(upper).sum()
            row(ask.__name__, f"{name} {verdict}", *counts, f"{ratio:.1f}")
        print(
            f"{ask.__name__}: {(time.process_time() - began) / count:.2f} s of processor time a case", file=sys.stderr
        )


if __name__ == "__main__":
    main()
