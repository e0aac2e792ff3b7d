"""Proofs about noise that are begun by hand, and their steps."""

from certify.kernel.noise.gain import NoisyPartition
from certify.kernel.noise.pursuit import NoisyPursuit
from tests.kernel.support import BASIS, begin, cells

# Inliers 0 to 2 make a hexagon. Outlier 3 has the gain 3 on the cell +0 +2, and outlier 4 the gain 1.
ATOMS = [[1, 0, 0], [0, 1, 0], [1, 1, 0], ["2/3", "1/3", 1], [0, 0, 1]]
GAIN = {"rule": "noise-gain", "cells": cells("+0 +2, +0 +2"), "worst": [3]}
# Atom 2 is the mean of the inliers 0 and 1, so all three are tight together.
MEAN = [[1, 0], [0, 1], ["1/2", "1/2"]]
USABLE = {"extra": [4], "coefficients": ["1"], "zero": [], "pins": []}
UNUSABLE = {"extra": [], "coefficients": [], "zero": [0], "pins": [2]}


def noisy(*steps, atoms=ATOMS, noise="1", **more):
    return begin(NoisyPartition, atoms, {"inliers": [0, 1, 2], "noise": noise} | more, BASIS, *steps, normalize=False)


def signal(coordinates, *steps, level="1", atoms=MEAN, **more):
    question = {"signal": {"coordinates": list(map(str, coordinates))}, "inliers": [0, 1], "lambda": level} | more
    return begin(NoisyPursuit, atoms, question, *steps, normalize=False)


def lasso(cell, **more):
    return {"rule": "lasso", "cell": cell, **more}


def knot(cell, *pivot, **more):
    return {"rule": "lasso-knot", "cell": cell, "pivot": list(pivot), **more}


def coefficients(*texts):
    return {"rule": "noise-signal", "coefficients": list(texts)}
