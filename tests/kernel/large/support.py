"""Small dictionaries in parts."""

import numpy as np

from certify.kernel.large.arrays import Binary
from certify.kernel.large.dictionary import Large
from certify.kernel.large.parts import Part, Parts


def large(rows, weights=None, **options):
    """One part, of doubles."""
    matrices = [Binary(np.array(x, float)) for x in (rows, weights) if x is not None]
    return Large(Parts([Part(np.arange(len(matrices[-1])), *matrices)]), **options)
