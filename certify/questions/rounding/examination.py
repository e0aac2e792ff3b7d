"""Comparing results with the data's precision may be cut short. Whatever it has not reached stays withheld."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from certify.exact.errors import OutOfTime, Undecided
from certify.questions.run import GRACE, Run

UNCHECKED = "time ran out before its margin was compared with the data's precision"


def examined(run: Run, work: Callable[[], None], at_least: float = 3 * GRACE) -> bool:
    """Whether the work came to its end."""
    try:
        with np.errstate(all="ignore"):
            run.do(work, at_least)
    except (OutOfTime, Undecided):
        return False
    except KeyboardInterrupt:
        run.interrupted()
        return False
    return True
