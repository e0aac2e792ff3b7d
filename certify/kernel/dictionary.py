"""The exact dictionary. Its atoms a_j stay as written; φ_j = a_j/‖a_j‖ is never rounded."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from certify.exact import linalg
from certify.exact.decide import Rows, worth_floats
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError
from certify.exact.linalg import Objects
from certify.exact.real import Maximum, Real
from certify.exact.tiers import FLOATS, Array, Constant, Tier
from certify.kernel.node import JSON, Node

Texts = Sequence[list[str]]


class Dictionary:
    """Atoms given by their coordinates, or by their Gram matrix.

    Row j of `matrix` is atom j, or its inner products with all the atoms. Either way, rows are dependent exactly
    where atoms are. `extra` holds further texts, such as a signal's, that the field must contain. They are read first,
    so dictionaries whose entries all occur in one `extra` hold their numbers in the same way.
    """

    provable = True  # a subclass that skips a check of its numbers says otherwise
    takes_zeros = False  # and one that gives zero atoms a meaning
    is_complex = False
    _read = staticmethod(read_numbers)

    def __init__(
        self,
        texts: Texts,
        is_gram: bool = False,
        normalize: bool = True,
        where: Callable[[int, int], str] = "atom {}, entry {}".format,
        extra: tuple[str, ...] = (),
    ) -> None:
        self.texts, self.is_gram, self.normalize = texts, is_gram, normalize
        self.count, width = len(texts), len(texts[0]) if texts else 0
        if width == 0 or any(len(row) != width for row in texts):
            raise InputError("a dictionary needs at least one atom, and the same number of entries in each")
        first = len(extra)
        self.entries, numbers = self._read(
            [*extra, *(text for row in texts for text in row)],
            lambda i: f"signal, entry {i}" if i < first else where(*divmod(i - first, width)),
        )
        self.matrix: Objects = np.fromiter(numbers[first:], object).reshape(self.count, width)
        self.atoms: Rows = np.arange(self.count)
        self._raw = Constant(lambda t: t.lift(self.matrix))
        self.dimension = self._gram_rank() if is_gram else width
        self.zeros = [j for j, row in enumerate(self.matrix) if not any(row)]
        for j in self.zeros:
            if not self.takes_zeros or len(self.zeros) == self.count:
                raise InputError(
                    f"{where(j, 0)}: atom {j} is zero, so it has no direction. "
                    "Remove it, or check with --rows whether the atoms are the rows or the columns."
                )
        self.norms = Constant(lambda t: t.sqrt(self._squares(t)))  # ‖a_j‖
        self.lengths = self.norms if normalize else Constant(lambda t: t.lift(np.ones(self.count, int)))  # a_j/φ_j
        self.scales = Constant(self._scales)  # their reciprocals
        self._unit = Constant(self._normalised)

    def _gram_rank(self) -> int:
        from certify.kernel.gram import gram_rank  # only a Gram matrix loads its check

        return gram_rank(self.matrix)

    def _squares(self, t: Tier) -> Array:
        raw = self._raw(t)
        return raw[self.atoms, self.atoms] if self.is_gram else (raw * raw).sum(-1)

    def _scales(self, t: Tier) -> Array:
        lengths = self.lengths(t)
        return lengths / (lengths * lengths)  # in the exact tier, this divides within K

    def _normalised(self, t: Tier) -> Array:
        unit = self._raw(t) * self.scales(t)[:, None]
        return unit * self.scales(t) if self.is_gram else unit

    def _inner(self, t: Tier, table: Array, rows: Rows, columns: Rows) -> Array:
        return table[rows[:, None], columns] if self.is_gram else t.dot(table[rows], table[columns].mT)

    def products(self, t: Tier, rows: Rows, columns: Rows) -> Array:
        """The matrix of a_i·a_j. It lies in K."""
        return self._inner(t, self._raw(t), rows, columns)

    def gram(self, t: Tier, rows: Rows, columns: Rows) -> Array:
        """The matrix of φ_i·φ_j."""
        if t is FLOATS:  # raw atoms can be too long or too short for doubles
            return self._inner(t, self._unit(t), rows, columns)
        return self.products(t, rows, columns) * self.scales(t)[rows, None] * self.scales(t)[columns]

    def moduli(self, t: Tier, rows: Rows, columns: Rows) -> Array:
        return t.abs(self.gram(t, rows, columns))

    def rank(self, atoms: Rows) -> int:
        """The dimension of the span of these atoms."""
        most = atoms[: self.dimension]
        quick = worth_floats(len(most), len(most)) and self._independent(most)
        return len(most) if quick else linalg.rank(self.matrix[atoms])

    def _independent(self, atoms: Rows) -> bool:
        solved = FLOATS.run(lambda t: t.solve(self.gram(t, atoms, atoms), t.lift(np.ones((len(atoms), 1), int))))
        return bool(np.isfinite(solved.rad).all())

    @cached_property
    def coherence(self) -> Real:
        """μ(Π), the largest |φ_i·φ_j| with i ≠ j; 0 for a single atom."""
        return self.nearest(self.atoms)

    def nearest(self, atoms: Rows) -> Real:
        """The largest |φ_i·φ_j| with i among these atoms, and j ≠ i."""

        def row(t: Tier, rows: Rows) -> Array:
            return t.maximum(self.moduli(t, atoms[rows], self.atoms) * (atoms[rows, None] != self.atoms).astype(int))

        return Maximum(row, len(atoms), self.count)

    def to_json(self) -> JSON:
        return {"gram" if self.is_gram else "atoms": list(self.texts), "normalize": self.normalize}

    @classmethod
    def from_json(cls, node: Node, extra: tuple[str, ...] = ()) -> Dictionary:
        if "parts" in node:
            from certify.kernel.large.dictionary import read_large

            return read_large(node, extra)
        kind = "gram" if "gram" in node else "atoms"
        node.keys(kind, "normalize")
        texts = [[entry.text() for entry in row.items()] for row in node[kind].items()]
        try:
            return cls(texts, kind == "gram", node["normalize"].flag(), extra=extra)
        except InputError as error:
            node.reject(str(error))
