"""Certificates about complex atoms that are written by hand."""

import numpy as np

from certify.kernel.complex.dictionary import ComplexDictionary

ATOMS = [["30", "00", "00"], ["00", "02", "00"], ["11", "20", "10"], ["00", "00", "05"]]  # each entry's two digits
BASIS = {"rule": "basis", "atoms": [0, 1]}
NULL = {
    "rule": "null-vector",
    "atoms": [0, 1, 2, 3],
    "coefficients": [["1/3", "1/3"], ["0", "-1"], ["-1", "0"], ["0", "-1/5"]],
}
SIGNAL = {"rule": "omp-signal", "atoms": [0, 1], "coefficients": [["1", "2"], ["3", "0"]]}
SPAN = {"rule": "span", "basis": [0, 1, 2, 3, 4, 5]}
CHECK = {"command": "check", "question": {"inliers": [0, 1]}}
SPARSITY = {"command": "sparsity", "question": {}}


def document(asked, *evidence, atoms=ATOMS, **parts):
    dictionary = {"atoms": [list(map(list, atom)) for atom in atoms], "normalize": True, "complex": True}
    fixed = {"format": "subspace-certify", "version": 2, "dictionary": dictionary, "claims": {}}
    return fixed | asked | {"evidence": list(evidence)} | parts


def gaussian(seed, shape):
    """A matrix of complex integers."""
    choose = np.random.default_rng(seed)
    return choose.integers(-9, 10, shape) + 1j * choose.integers(-9, 10, shape)


def dictionary(atoms, **options):
    """From rows of complex integers."""
    return ComplexDictionary([[str(int(part)) for x in atom for part in (x.real, x.imag)] for atom in atoms], **options)
