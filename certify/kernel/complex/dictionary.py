"""A complex dictionary, held as the real one that has two atoms, a_j and i·a_j, for each of its own.

The real dictionary answers other questions than the complex one. It serves for arithmetic alone: entries (2k, 2j) and
(2k + 1, 2j) of its Gram matrix are the real and the imaginary part of φ_kᴴφ_j.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from certify.exact.decide import Rows
from certify.exact.errors import InputError
from certify.exact.grammar import plain_number
from certify.exact.tiers import EXACT, Array, Constant, Tier
from certify.kernel.dictionary import Dictionary, Texts
from certify.kernel.node import JSON, Node
from certify.kernel.zeros import WithZeros


def doubled(atoms: Rows) -> Rows:
    """The real atoms of each list of complex ones."""
    both: Rows = (2 * atoms[..., None] + np.arange(2)).reshape(*atoms.shape[:-1], 2 * atoms.shape[-1])
    return both


def modulus(t: Tier, real: Array, imaginary: Array) -> Array:
    return t.sqrt(real * real + imaginary * imaginary)


def block_moduli(t: Tier, x: Array) -> Array:
    """The moduli of the complex matrices that these real ones stand for."""
    return modulus(t, x[..., ::2, ::2], x[..., 1::2, ::2])


def _negative(text: str) -> str:
    try:
        plain = plain_number(text) is not None
    except InputError:  # it is refused where it stands
        return text
    if plain:
        return text[1:] if text[0] == "-" else f"-{text.removeprefix('+')}"
    return f"-({text})"


def _times_i(row: list[str]) -> list[str]:
    return [text for real, imaginary in zip(row[::2], row[1::2], strict=True) for text in (_negative(imaginary), real)]


def pairs(node: Node, length: int | None = None) -> list[Node]:
    """The real and imaginary parts of a list of complex numbers, in turn."""
    return [part for number in node.items(length) for part in number.items(2)]


class ComplexDictionary(Dictionary):
    """Each entry takes two `texts`: its real part, and then its imaginary part. Row j of a Gram matrix holds a_kᴴa_j.

    No formula for real atoms can be used on it by mistake, as it has neither `products` nor a `gram`.
    """

    is_complex = takes_zeros = True

    def __init__(
        self,
        texts: Texts,
        is_gram: bool = False,
        normalize: bool = True,
        where: Callable[[int, int], str] = lambda atom, text: f"atom {atom}, entry {text // 2}",
        extra: tuple[str, ...] = (),
    ) -> None:
        self.texts, self.is_gram, self.normalize, self.count = texts, is_gram, normalize, len(texts)
        both = [row for atom in texts for row in (atom, _times_i(atom))]
        self.real = real = WithZeros(both, is_gram, normalize, lambda j, k: where(j // 2, k), extra)
        self.entries, self.matrix, self.dimension = real.entries, real.matrix[::2], real.dimension // 2
        self.atoms, self.zeros = np.arange(self.count), [j // 2 for j in real.zeros[::2]]
        self.norms = Constant(lambda t: real.norms(t)[::2])
        self.lengths = Constant(lambda t: real.lengths(t)[::2])
        self.scales = Constant(lambda t: real.scales(t)[::2])

    def products(self, t: Tier, rows: Rows, columns: Rows) -> Array:
        raise TypeError("the products of complex atoms are not real")

    gram = products

    @cached_property
    def _squared_scales(self) -> Array:
        return self.scales(EXACT) * self.scales(EXACT)

    def moduli(self, t: Tier, rows: Rows, columns: Rows) -> Array:
        if t is not EXACT:
            parts = self.real.gram(t, doubled(rows), 2 * columns)
            return modulus(t, parts[::2], parts[1::2])
        parts = self.real.products(t, doubled(rows), 2 * columns)  # one root of a number of K makes ties cheap to see
        squares = parts[::2] * parts[::2] + parts[1::2] * parts[1::2]
        return t.sqrt(squares * self._squared_scales[rows, None] * self._squared_scales[columns])

    def rank(self, atoms: Rows) -> int:
        """Lemma: the real span of the a_j and the i·a_j is the complex span of the a_j."""
        return self.real.rank(doubled(atoms)) // 2

    def to_json(self) -> JSON:
        rows = [[row[k : k + 2] for k in range(0, len(row), 2)] for row in self.texts]
        return {"gram" if self.is_gram else "atoms": rows, "normalize": self.normalize, "complex": True}

    @classmethod
    def from_json(cls, node: Node, extra: tuple[str, ...] = ()) -> ComplexDictionary:
        kind = "gram" if "gram" in node else "atoms"
        node.keys(kind, "normalize", "complex")
        if not node["complex"].flag():
            node["complex"].expected("true")
        texts = [[part.text() for part in pairs(row)] for row in node[kind].items()]
        try:
            return cls(texts, kind == "gram", node["normalize"].flag(), extra=extra)
        except InputError as error:
            node.reject(str(error))
