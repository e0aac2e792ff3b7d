"""Rounded copies of dictionaries."""

import numpy as np

import certify
from certify.kernel.dictionary import Dictionary
from certify.rounding.rounded import Rounded

FORMS = ("float64", "float32", "%.18e", "%.6f")


def named(*name):
    """A catalogue dictionary in doubles, with unit columns."""
    entry = certify.catalog(*name)
    data = Rounded(Dictionary(entry.atoms, entry.gram), np.zeros(0))
    if not entry.gram:
        return data.units.T
    values, vectors = np.linalg.eigh(data.cosines)
    return (vectors[:, values > 1e-9] * np.sqrt(values[values > 1e-9])).T


def rotated(atoms, seed, dimension=None):
    atoms = np.array(atoms, float)
    size = dimension or len(atoms)
    return np.linalg.qr(np.random.default_rng(seed).normal(size=(size, size)))[0][:, : len(atoms)] @ atoms


def union(seed, dimension, rank, classes, points, noise=0.0):
    rng = np.random.default_rng(seed)
    bases = [np.linalg.qr(rng.normal(size=(dimension, rank)))[0] for _ in range(classes)]
    atoms = np.hstack([basis @ rng.normal(size=(rank, points)) for basis in bases])
    return atoms / np.linalg.norm(atoms, axis=0) + noise * rng.normal(size=atoms.shape)


def saved(atoms, form, folder):
    """The path of a file that holds the atoms as a NumPy type, or as text in a format."""
    if form.startswith("%"):
        np.savetxt(folder / "atoms.txt", atoms, fmt=form)
        return folder / "atoms.txt"
    np.save(folder / "atoms.npy", atoms.astype(form))
    return folder / "atoms.npy"
