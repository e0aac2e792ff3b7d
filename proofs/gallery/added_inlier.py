"""Can adding an inlier from the same subspace break the DRC? A hunt for a dictionary just after it has."""

import numpy as np

from certify import check, hunt


def held_before(result):
    """Whether the DRC holds without one of the inliers, on the same subspace."""
    before = (check(np.delete(result.matrix, j, axis=1), result.inliers[:-1]) for j in result.inliers)
    return any(fewer.drc and fewer.rank == result.rank for fewer in before)


if __name__ == "__main__":
    print(hunt(held_before, where="not drc and inliers > rank", exhaustive=True))
