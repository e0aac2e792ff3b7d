"""The peers that are Python libraries, each in a process of its own. Prints the count and the largest squared norm."""

from __future__ import annotations

import json
import sys
from pathlib import Path


def pycddlib(rows: list[list[int]]) -> tuple[int, float]:
    import cdd.gmp

    polytope = cdd.gmp.polyhedron_from_matrix(cdd.gmp.matrix_from_array(rows, rep_type=cdd.RepType.INEQUALITY))
    points = cdd.gmp.copy_generators(polytope).array
    return len(points), max(sum(float(x) ** 2 for x in point[1:]) for point in points)


def qhull(rows: list[list[int]]) -> tuple[int, float]:
    """Facets that Qhull has cut into simplices share one equation."""
    from scipy.spatial import ConvexHull

    equations = ConvexHull([[x / b for x in normal] for b, *normal in rows]).equations
    return len(set(map(bytes, equations))), float(1 / (equations[:, -1] ** 2).min())


if __name__ == "__main__":
    peer = {"pycddlib": pycddlib, "qhull": qhull}[sys.argv[1]]
    print(json.dumps(peer(json.loads(Path(sys.argv[2]).read_text()))))
