"""The constants of `sparsity` for many small dictionaries at once, in doubles. They only guide the hunt."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from certify.search.hunt.measures import NOISE, Doubles, Measures, babel_sums, on_supports, subsets


def _grams(atoms: Doubles, size: int) -> Doubles:
    chosen = atoms[:, subsets(atoms.shape[1], size)]
    return chosen @ chosen.mT


def _erc(atoms: Doubles, size: int) -> Doubles:
    """Dependent supports are left out."""
    return on_supports(atoms, min(size, atoms.shape[2]), ())["omp_ratio"].max(1)


def _nsc(atoms: Doubles, size: int) -> Doubles:
    """The largest share is reached at a null vector that is the only one on its support."""
    best = np.zeros(len(atoms))
    for count in range(2, min(atoms.shape[1], atoms.shape[2] + 1) + 1):
        values, vectors = np.linalg.eigh(_grams(atoms, count))
        z = np.sort(abs(vectors[..., 0]))
        best = np.maximum(best, (z[..., -size:].sum(-1) / z.sum(-1) * (values[..., 0] < NOISE / 1e3)).max(1))
    return best


def _ric_side(sign: int) -> Callable[[Doubles, int], Doubles]:
    return lambda atoms, size: (sign * (np.linalg.eigvalsh(_grams(atoms, size)) - 1)).max((1, 2), initial=0)


_CONSTANTS: dict[str, Callable[[Doubles, int], Doubles]] = {
    "babel_function": lambda atoms, size: babel_sums(atoms)[:, size - 1],
    "erc": _erc,
    "nsc": _nsc,
    "ric": lambda atoms, size: abs(np.linalg.eigvalsh(_grams(atoms, size)) - 1).max((1, 2)),
    "ric_lower": _ric_side(-1),
    "ric_upper": _ric_side(1),
}


def constants(atoms: Doubles, level: int | None, keys: Iterable[str]) -> Measures:
    """Those of the keys that name a constant, such as "nsc" at the level, or "nsc(2)"."""
    found = {}
    for key in keys:
        name, _, size = key.rstrip(")").partition("(")
        if name in _CONSTANTS:
            found[key] = _CONSTANTS[name](atoms, int(size or level or 1))
    return found
