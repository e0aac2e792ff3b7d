"""Chebotarëv's theorem for 13: whichever rows of the DFT are kept, the spark is one more than their number."""

from itertools import combinations

import certify

N = 13


def kinds(size: int) -> list[tuple[int, ...]]:
    """One set of rows of each kind. The map k ↦ ak + b on the rows permutes the atoms and turns their phases."""
    seen: set[frozenset[int]] = set()
    found = []
    for rows in combinations(range(N), size):
        if frozenset(rows) not in seen:
            seen |= {frozenset((a * k + b) % N for k in rows) for a in range(1, N) for b in range(N)}
            found.append(rows)
    return found


if __name__ == "__main__":
    choices = [rows for size in range(1, N) for rows in kinds(size)]
    full = [
        certify.sparsity(certify.catalog("fourier", N, *rows), only="spark").spark == len(rows) + 1 for rows in choices
    ]
    print(f"{sum(full)} of {len(choices)} kinds of rows have full spark")
