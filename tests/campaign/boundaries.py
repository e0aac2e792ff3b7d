"""Make a tiny problem take the paths of a large one through the kernel."""

import pickle
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np

from certify.exact import decide
from certify.kernel import cells, subspace, workers
from certify.kernel.partition import bp_duals, feasible, sign_tree, signal_rules
from certify.kernel.sparsity import spark, sweep
from certify.logic import box
from certify.notation import cells as written_cells
from certify.runtime import workers as pools

SIZES = (  # each limit on a batch or a part, and what it may shrink to
    (sweep, "PART", (0, 100, 1000, 50_000)),
    (sweep, "BATCH", (0, 50, 800)),
    (sweep, "FEW", (0, sweep.FEW)),
    (sweep, "MOST_KEPT", (0, sweep.MOST_KEPT)),
    (sign_tree, "PREFIXES", (1, 2, 3)),
    (spark, "PART", (0, 10, 40)),
    (box, "BATCH", (0, 100)),
    (box, "PART", (1, 3)),
    (subspace, "LARGE", (0, subspace.LARGE)),
    (bp_duals, "LARGE", (0, bp_duals.LARGE)),
)


def _as_a_worker(work, parts):
    """The work is rebuilt from its pickle, as in another process."""
    return map(pickle.loads(pickle.dumps(work)), parts)


def small_parts(rng, shrunk=True):
    """Cut every batch and part down to a few rows. Tier 1 then uses its threads too."""
    stack, in_parts = ExitStack(), decide.in_parts
    if not shrunk:
        return stack
    most = rng.choice([1, 2, 3])

    def in_small_parts(work, rows, step, threads=False):
        return in_parts(work, rows, min(step, most), threads)

    for module in (decide, feasible, signal_rules):
        stack.enter_context(patch.object(module, "in_parts", in_small_parts))
    for module, name, sizes in SIZES:
        stack.enter_context(patch.object(module, name, rng.choice(sizes)))
    stack.enter_context(patch.object(pools, "_map", lambda _, work, parts: _as_a_worker(work, parts)))
    stack.enter_context(workers.using(_as_a_worker))
    return stack


def long_codes(kind):
    """Write cells as for more than 128 atoms, or 32,768. Ridges then fill several words, and so are hashed."""
    stack = ExitStack()
    for module in (cells, written_cells):
        stack.enter_context(patch.object(module, "code_type", lambda _: np.dtype(kind)))
    return stack
