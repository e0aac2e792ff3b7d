"""Arrays of three or more dimensions, unfolded so that each point is a column."""

import math
from typing import NamedTuple

import numpy as np

from certify.exact.errors import InputError

_YALE_B = (2016, 64, 38)  # pixels, lightings and subjects, as shipped with the code of SSC


class Unfolded(NamedTuple):
    matrix: np.ndarray
    note: str
    labels: tuple[str, ...] | None = None


def unfolded(array: np.ndarray, name: str, stack: str | None) -> Unfolded:
    """The points of an array that is laid out as `stack` says, or that can only be one benchmark's.

    >>> unfolded(np.array([[[1, 2]], [[3, 4]], [[1, 1]]]), "x", None).matrix.tolist()
    [[1], [3], [2], [4]]
    """
    shape, size = array.shape, " x ".join(map(str, array.shape))
    homogeneous = array.ndim == 3 and shape[0] == 3 and array.dtype.kind in "iuf" and bool((array[2] == 1).all())
    tracks = homogeneous or (array.ndim == 3 and shape[0] == 2)
    match stack or ("tracks" if homogeneous else "classes" if shape == _YALE_B else None):
        case "tracks" if tracks:
            matrix = array[:2].transpose(2, 0, 1).reshape(2 * shape[2], shape[1])
            return Unfolded(matrix, f"{size} read as the tracks of {shape[1]} points through {shape[2]} frames")
        case "tracks":
            raise InputError(f"{name} is {size}, but tracks are 2 x P x F, or 3 x P x F with a third row of ones.")
        case "classes":
            each, count = shape[-2:]
            labels = tuple(str(k + 1) for k in range(count) for _ in range(each))
            matrix = array.reshape(-1, each * count, order="F")
            return Unfolded(matrix, f"{size} read as classes 1 to {count}, of {each} points each", labels)
        case "first":
            return Unfolded(array.reshape(shape[0], -1).T, f"{size} read as {shape[0]} points along the first axis")
        case "last":
            matrix = array.reshape(-1, shape[-1], order="F")
            return Unfolded(matrix, f"{size} read as {shape[-1]} points along the last axis")
    ways = [
        f"--stack first for {shape[0]} points in R^{math.prod(shape[1:])}",
        f"--stack last for {shape[-1]} points in R^{math.prod(shape[:-1])}",
        f"--stack classes for {shape[-1]} classes of {shape[-2]} points in R^{math.prod(shape[:-2])}",
    ]
    if tracks:
        ways.append(f"--stack tracks for {shape[1]} points tracked through {shape[2]} frames")
    raise InputError(
        f"{name} has {array.ndim} dimensions ({size}), not the two of a matrix. "
        f"Pass {', '.join(ways[:-1])}, or {ways[-1]}."
    )
