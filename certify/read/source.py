"""What reading gives: the text of every entry, and what is known about how it was written."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self


@dataclass(frozen=True)
class Places:
    """The names of a grid's rows and columns, and how far to step in it for the next atom and coordinate."""

    rows: Sequence[str]
    columns: Sequence[str]
    atom_step: int
    coordinate_step: int


@dataclass(frozen=True)
class Source:
    """A matrix of entry texts, atom after atom (for a Gram matrix, row after row).

    `exactness` says in words how the numbers were rounded. Each entry of atom j is taken to lie within the decimal
    `tolerances[j]` of the truth. `precision` is the widest tolerance, as a fraction of its atom's largest entry.
    For exact data there are no tolerances, and `precision` is None.
    """

    atoms: Sequence[list[str]]
    name: str = "array"
    notes: tuple[str, ...] = ()
    exactness: str = "exact"
    precision: float | None = None
    labels: tuple[str, ...] | None = None
    tolerances: tuple[str, ...] = ()
    gram: bool = False
    places: Places | None = field(default=None, repr=False, compare=False)
    names: tuple[str, ...] | None = None  # of the atoms, from a header or a column of row names

    def keeping(self, kept: Sequence[int], note: str) -> Self:
        """Only these atoms, with their labels and names."""
        atoms = [self.atoms[j] for j in kept]
        return replace(
            self,
            atoms=[[row[j] for j in kept] for row in atoms] if self.gram else atoms,
            labels=self.labels and tuple(self.labels[j] for j in kept),
            tolerances=self.tolerances and tuple(self.tolerances[j] for j in kept),
            names=self.names and tuple(self.names[j] for j in kept),
            notes=(*self.notes, note),
            places=None,
        )

    def where(self, atom: int, coordinate: int) -> str:
        """The place of an entry in the user's file, for messages."""
        if self.places is None:
            return f"{self.name}, atom {atom}, coordinate {coordinate}"
        position = atom * self.places.atom_step + coordinate * self.places.coordinate_step
        row, column = divmod(position, len(self.places.columns))
        return f"{self.name}, {self.places.rows[row]}, {self.places.columns[column]}"
