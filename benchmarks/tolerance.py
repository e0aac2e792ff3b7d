"""How many verdicts survive the tolerance of rounded data, and what proving that costs beside `as_written`.

usage: python benchmarks/tolerance.py [COUNT]
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from measure import header, row

import certify

FORMS: dict[str, Callable[[np.ndarray], Any]] = {
    "doubles": lambda atoms: atoms,
    "float32": lambda atoms: atoms.astype(np.float32),
    "6 places": lambda atoms: atoms.round(6),
    "4 places": lambda atoms: atoms.round(4),
    "3 places": lambda atoms: atoms.round(3),
}


def union(seed: int) -> tuple[np.ndarray, int, np.ndarray]:
    """Unit points from two or three random subspaces of rank 2 to 4, with that rank and their labels."""
    random = np.random.default_rng(seed)
    rank, classes = int(random.integers(2, 5)), int(random.integers(2, 4))
    dimension, size = int(random.integers(rank + 1, 3 * rank + 2)), int(random.integers(rank + 2, 4 * rank + 1))
    bases = [np.linalg.qr(random.normal(size=(dimension, rank)))[0] for _ in range(classes)]
    points = np.hstack([basis @ random.normal(size=(rank, size)) for basis in bases])
    return points / np.linalg.norm(points, axis=0), rank, np.arange(classes).repeat(size)


def check(seed: int, form: Callable[[np.ndarray], Any], **options: Any) -> dict[str, Any]:
    points, rank, labels = union(seed)
    return certify.check(form(points), labels == 0, rank=rank, **options).claims["verdicts"]


def cluster(seed: int, form: Callable[[np.ndarray], Any], **options: Any) -> dict[str, Any]:
    points, rank, labels = union(seed)
    return certify.cluster(form(points), labels, rank=rank, **options).claims["verdicts"]


def sparsity(seed: int, form: Callable[[np.ndarray], Any], **options: Any) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    dimension = int(random.integers(4, 9))
    atoms = random.normal(size=(dimension, dimension + int(random.integers(1, 5))))
    claims = certify.sparsity(form(atoms / np.linalg.norm(atoms, axis=0)), jobs=1, **options).claims
    return claims["levels"] | {"spark": claims.get("spark")}


def pursue(seed: int, form: Callable[[np.ndarray], Any], **options: Any) -> dict[str, Any]:
    """As written, the signal is the sum of atoms from which its coordinates were computed."""
    random = np.random.default_rng(seed)
    atoms, x = random.normal(size=(20, 40)) / 20**0.5, (random.uniform(0.5, 2, 3) * random.choice([-1, 1], 3)).round(3)
    signal = " + ".join(f"({c})*a{j}" for j, c in enumerate(x)) if options else form(atoms[:, :3] @ x)
    return certify.pursue(form(atoms), signal, [0, 1, 2], **options).claims["verdicts"]


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    header(
        "Command", "Data", "Results as written", "Proved within the tolerance", "Processor time over that as written"
    )
    for ask in (check, cluster, sparsity, pursue):
        for name, form in FORMS.items():
            decided = kept = 0
            seconds = np.zeros(2)
            for seed in range(count):
                times = [time.process_time()]
                literal = ask(seed, form, as_written=True)
                times.append(time.process_time())
                proved = ask(seed, form)
                seconds += np.diff([*times, time.process_time()])
                known = [each for each, result in literal.items() if result not in (None, "undecided")]
                decided, kept = decided + len(known), kept + sum(proved[each] == literal[each] for each in known)
            row(ask.__name__, name, decided, f"{kept} ({kept / decided:.1%})", f"{seconds[1] / seconds[0]:.2f}")


if __name__ == "__main__":
    main()
