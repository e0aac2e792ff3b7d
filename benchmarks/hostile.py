"""Give `verify` short certificates that ask for vast work, and see where it stops.

python benchmarks/hostile.py [--limit SECONDS]
"""

from __future__ import annotations

import argparse
import json
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import certify, header, row

JSON = dict[str, Any]


def certificate(command: str, atoms: list[list[Any]], question: JSON, *evidence: JSON) -> JSON:
    return {
        "format": "subspace-certify",
        "version": 1,
        "command": command,
        "dictionary": {"atoms": [list(map(str, atom)) for atom in atoms], "normalize": True},
        "question": question,
        "claims": {},
        "evidence": evidence,
    }


def integers(dimension: int, count: int) -> list[list[int]]:
    return [[random.randint(1, 9) for _ in range(dimension)] for _ in range(count)]


def every_inlier(atoms: list[list[Any]], *evidence: JSON) -> JSON:
    basis = {"rule": "basis", "atoms": list(range(len(atoms[0])))}
    return certificate("check", atoms, {"inliers": list(range(len(atoms)))}, basis, *evidence)


HOSTILE: dict[str, Callable[[], JSON]] = {
    "2³¹ equally long dual points": lambda: every_inlier(
        [[int(i == j) for i in range(32)] for j in range(32)], {"rule": "lemma2"}
    ),
    "A sweep of 10¹⁵ supports": lambda: certificate(
        "sparsity", integers(40, 120), {}, {"rule": "independent", "size": 11}
    ),
    "An entry with 1,200 vast powers": lambda: every_inlier(
        [["+".join(f"({p}/{p + 1})**90000-({p}/{p + 1})**90000" for p in range(300, 900)) + "+1"]]
    ),
    "A division in a field of degree 128": lambda: every_inlier([["1/(cos(pi/256)+10**800)"]]),
    "80,000 weights of 100,000 digits": lambda: every_inlier(
        [[1]] * 80_000, {"rule": "weights", "weights": ["1e99999"] * 80_000}
    ),
    "A pursuit for each of 3,000 points": lambda: certificate(
        "cluster",
        [[1, j] for j in range(3000)],
        {"labels": ["a"] * 3000},
        *({"rule": "pursuit", "point": j, "evidence": [{"rule": "omp"}]} for j in range(3000)),
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--limit", type=float, default=10)
    limit = parser.parse_args().limit
    header("Certificate", "Size", "Time over the limit", "Memory", "Answer")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hostile.json")
        for name, make in HOSTILE.items():
            path.write_text(json.dumps(make(), separators=(",", ":")))
            timing = certify("verify", path, "--time-limit", limit)
            size, answer = path.stat().st_size / 1000, timing.json.get("reason", "Valid").partition(",")[0]
            row(name, f"{size:.1f} KB", f"{timing.seconds / limit:.2f}", f"{timing.megabytes:.0f} MB", answer)


if __name__ == "__main__":
    main()
