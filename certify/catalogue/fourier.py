"""Complex dictionaries whose entries are roots of unity: rows of the DFT, spikes with Fourier, and Gabor frames."""

from fractions import Fraction

from certify.catalogue.entry import Entry
from certify.exact.errors import InputError

_QUARTERS = {Fraction(0): "1", Fraction(1, 4): "I", Fraction(1, 2): "-1", Fraction(3, 4): "-I"}


def _root(k: int, n: int) -> str:
    """exp(2πik/n)."""
    turn = Fraction(k % n, n)
    return _QUARTERS.get(turn, f"exp(2*pi*I*{turn})")


def rows(n: int, *kept: int) -> Entry:
    """Without a list of rows, the squares modulo n that are not 0."""
    kept = kept or tuple(sorted({k * k % n for k in range(n)} - {0}))
    if max(kept) >= n or len(set(kept)) < len(kept):
        raise InputError(f"fourier: the rows must be different numbers from 0 to {n - 1}.")
    listed = ", ".join(map(str, kept))
    atoms = [[_root(-j * k, n) for k in kept] for j in range(n)]
    return Entry(
        f"fourier {n} {listed.replace(',', '')}", f"rows {listed} of the {n}-point DFT, counting from 0", atoms
    )


def spikes(n: int) -> Entry:
    basis = [["1" if i == j else "0" for i in range(n)] for j in range(n)]
    waves = [[_root(-j * k, n) for k in range(n)] for j in range(n)]
    return Entry(f"spikes-fourier {n}", f"the standard basis of C^{n}, and then the columns of the DFT", basis + waves)


def gabor(n: int) -> Entry:
    """For a prime n ≥ 5 the coherence is 1/√n (Alltop, 1980)."""
    atoms = [[_root((t - shift) ** 3 + wave * t, n) for t in range(n)] for shift in range(n) for wave in range(n)]
    description = f"all {n * n} shifts and modulations of Alltop's window exp(2*pi*I*t^3/{n}), shift after shift"
    return Entry(f"gabor {n}", description, atoms)
