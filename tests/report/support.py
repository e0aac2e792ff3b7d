"""Results of every kind, awkward ones among them, for the tests of pictures and pages."""

from functools import cache

import numpy as np

from certify import catalog, check, cluster, geometry, hunt, pursue, sparsity, verify
from tests.support import ROOT

THREE_LINES = ROOT / "examples" / "three-lines.csv"
ROUNDED = [[1, "0.5", "-0.5", "0.75"], [0, "0.866025", "0.866025", "0.433013"], [0, 0, 0, "0.5"]]
NAMES = [r"a_b%c $x^2$ \input{z} <b>&amp;", 'é ß λ 中 $$\\frac$$ \\(x\\) [1] | `q` *z* ~"#{', "\x1b[31m" + "x" * 150]

_RESULTS = {
    "three lines": lambda: check(THREE_LINES, "0-2"),
    "rank 1": lambda: check([[1, -2, 1], [0, 0, 1]], [0, 1]),
    "repeats, no outliers": lambda: check([[1, 0, 1, 2, -1], [0, 1, 1, 2, 0]], range(5)),
    "thin": lambda: check([[1, 1, 1, 1], [0, "1e-30", "1e-31", 1], [0, 0, 1, 1]], [0, 1], as_written=True),
    "past doubles": lambda: check([[1, 1, 1], [0, "1e-400", 1], [0, 0, 3**200]], [0, 1], as_written=True),
    "gram": lambda: check(catalog("paley", 13), [0, 1, 2]),
    "not normalised": lambda: check([[2, 0, 1, 1], [0, 1, 1, 0], [0, 0, 0, 1]], range(3), normalize=False),
    "wide": lambda: check(catalog("random", 5, 40), range(4), verdicts_only=True),
    "undecided": lambda: check(np.random.default_rng(0).standard_normal((30, 60)), range(25), time_limit=1e-9),
    "withheld": lambda: check(ROUNDED, range(3)),
    "recognised": lambda: check(ROUNDED, range(3), recognize=True),
    "moved": lambda: check([*ROUNDED[:2], ["0.000001", 0, 0, 9]], range(3), rank=2, as_written=True),
    "geometry": lambda: geometry(catalog("spikes-dct", 5)),
    "levels": lambda: sparsity(catalog("icosahedron"), jobs=1),
    "one level": lambda: sparsity(catalog("icosahedron"), level=2, jobs=1),
    "names": lambda: cluster(
        [[1, 0, 1, 0, 0, 1], [0, 1, 1, 0, 0, 1], [0, 0, 0, 1, 2, 1]], [NAMES[k] for k in (0, 0, 0, 1, 1, 2)]
    ),
    "pursuit": lambda: pursue(THREE_LINES, "a0 + a1", "0-2"),
    "outside the span": lambda: pursue([[1, 1], [0, 1], [0, 0]], [1, 2, 3], [0]),
    "zero signal": lambda: pursue([[1, 1], [0, 1]], [0, 0]),
    "noise": lambda: check([[1, 0, 2], [0, 1, 3], [0, 0, 6]], [0, 1], noise="0.01"),
    "noise, tolerance": lambda: check([[1, 0, 2], [0, 1, 3], [0, 0, 6]], [0, 1], noise="1/3", tolerance="0.01"),
    "noise, gram": lambda: check([[1, 0, 1], [0, 1, 1], [1, 1, 9]], [0, 1], noise=1, gram=True),
    "no safe lambda": lambda: check(THREE_LINES, "0-2", noise="0.01"),
    "lasso": lambda: pursue(THREE_LINES, "1, 1/2, 1/10", "0-2", lambda_="sqrt(2)/100", steps=2),
    "many lassos": lambda: pursue([[1, 0, 2], [0, 1, 0]], [3, 1], [0, 1], lambda_=1, require="bp"),
    "zero lasso": lambda: pursue([[1, 1], [0, 1]], [0, 0], lambda_=1),
    "steps": lambda: pursue(THREE_LINES, "1, 1/2, 1/10", "0-2", steps=1, tolerance="1e-3"),
    "lasso-ssc": lambda: cluster(
        [[4, 4, 1, 0, 1], [1, -1, 0, 1, 1], [0, 0, 4, 4, 1]],
        [NAMES[k] for k in (0, 0, 1, 1, 2)],
        lambda_="0.1",
        require="lambda_safe > 0 and not ssc_bp",
    ),
    "window": lambda: cluster(
        [[4, 4, 1, 0], [1, -1, 0, 1], [0, 0, 4, 4]], list("aabb"), only="lambda_safe,lambda_trivial"
    ),
    "hunt": lambda: hunt("drc and not prc", exhaustive=True, jobs=1),
    "verified": lambda: verify(check(THREE_LINES, "0-2", only="prc")),
}
KINDS = list(_RESULTS)


@cache
def example(kind):
    return _RESULTS[kind]()
