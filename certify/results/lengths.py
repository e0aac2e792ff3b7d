"""Coefficients on the user's atoms, where the dictionary answered has their directions but other lengths."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from certify.exact.tiers import ARBS, EXACT
from certify.kernel.claims import read_closed_form
from certify.kernel.dictionary import Dictionary
from certify.kernel.partition.signal_rules import Signal
from certify.logic.identity import real_atoms
from certify.notation.checked import checked_text, simplified
from certify.notation.complex_text import complex_text, entry_texts


def squared_length(d: Dictionary, atom: int) -> str:
    real = real_atoms(d)
    own = real.atoms[[2 * atom if d.is_complex else atom]]
    return checked_text(real.products(EXACT, own, own).item(), d.entries)


def coordinates(signal: Signal) -> list[str]:
    d = signal.dictionary
    return entry_texts([checked_text(x, d.entries) for x in signal.row], d.is_complex)


def times(text: str, factor: str) -> str:
    return text if factor == "1" or text == "0" else simplified(f"({text})*({factor})")


@dataclass(frozen=True)
class Lengths:
    """The squared lengths of the user's atoms. There are none, or "" for an atom, where the lengths are kept.

    They are `rounded` if --recognize found no exact lengths. A sum is then written on the unit atoms.
    If it found their ratios alone, they have a `rounded_scale`, and a sum is known only up to a positive factor.
    """

    squares: tuple[str, ...] = ()
    rounded: bool = False
    rounded_scale: bool = False

    def factor(self, d: Dictionary, atom: int, inverse: bool = False) -> str:
        """The user's atom is this number times that of `d`."""
        if not (self.squares and self.squares[atom]):
            return "1"
        user, own = self.squares[atom], squared_length(d, atom)
        return simplified(f"sqrt(({own})/({user}))" if inverse else f"sqrt(({user})/({own}))")

    def coefficients(self, signal: Signal) -> dict[int, str]:
        """A witness on the user's atoms. Any multiple serves, so one without coordinates keeps its first entry."""
        d, atoms = signal.dictionary, signal.atoms.tolist()
        multiple = self.factor(d, atoms[0]) if d.is_gram and not self.rounded else "1"
        found = {}
        for j, parts in zip(atoms, signal.coefficients.reshape(len(atoms), -1), strict=True):
            texts = [times(times(checked_text(c, d.entries), multiple), self.factor(d, j, inverse=True)) for c in parts]
            [found[j]] = entry_texts(texts, d.is_complex)
        return found

    def sum(self, signal: Signal) -> str:
        """The same as `pursue --signal` reads it."""
        lengths = unit_lengths(signal.dictionary) if self.rounded else self
        terms = []
        for j, text in lengths.coefficients(signal).items():
            factor = {"1": "", "-1": "-"}.get(text, f"({text})*" if set(text[1:]) & set("+-") else f"{text}*")
            terms.append(f"{factor}unit(a{j})" if self.rounded else f"{factor}a{j}")
        return " + ".join(terms).replace("+ -", "- ")

    def rough_sum(self, signal: Signal, most: int = 10) -> str:
        """A multiple of the same whose largest coefficient is 1, in four digits. Only its largest terms are kept."""
        d, atoms = signal.dictionary, signal.atoms.tolist()
        lengths = unit_lengths(d) if self.rounded else self
        factors = [read_closed_form(lengths.factor(d, j, inverse=True)) for j in atoms]
        parts = ARBS.run(lambda t: t.lift(signal.coefficients.reshape(len(atoms), -1)) * t.lift(np.array([factors])).T)
        values = (parts / max(abs(x).mid() for x in parts.flat)).astype(float) @ np.array([1, 1j])[: parts.shape[1]]
        order = np.argsort(-np.abs(values), kind="stable")
        terms = []
        for k in sorted(order[:most].tolist()):
            x, atom = values[k] / values[order[0]], f"unit(a{atoms[k]})" if self.rounded else f"a{atoms[k]}"
            text = complex_text(f"{x.real:.4g}", f"{x.imag:.4g}" if abs(x.imag) > 1e-12 * abs(x) else "0")
            terms.append(atom if text == "1" else f"({text})*{atom}" if "I" in text else f"{text}*{atom}")
        return " + ".join(terms + ["..."] * (len(atoms) > most)).replace("+ -", "- ")


def unit_lengths(d: Dictionary) -> Lengths:
    return Lengths(("1",) * d.count)


KEPT = Lengths()
