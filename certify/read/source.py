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
    If the matrix `is_complex`, each entry takes two texts: its real part, and then its imaginary part.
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
    is_complex: bool = False
    own_errors: tuple[str, ...] = ()  # for each atom, the largest error that was stated for an entry, if any was
    factor: str | None = None  # that stood beside the matrix, and now hides the digits at which the entries end
    keys: Sequence[str] | None = None  # the atoms' names even if they are numbers, to check another input's order
    coordinate_keys: Sequence[str] | None = None

    @property
    def parts(self) -> int:
        """How many texts an entry takes."""
        return 2 if self.is_complex else 1

    @property
    def dimension(self) -> int:
        return len(self.atoms[0]) // self.parts

    def as_complex(self) -> Self:
        """The same numbers, with imaginary parts."""
        if self.is_complex:
            return self
        return replace(self, atoms=[[text for x in atom for text in (x, "0")] for atom in self.atoms], is_complex=True)

    def keeping(self, kept: Sequence[int], note: str) -> Self:
        """Only these atoms, with their labels and names."""
        atoms, texts = [self.atoms[j] for j in kept], [self.parts * j + k for j in kept for k in range(self.parts)]
        return replace(
            self,
            atoms=[[row[k] for k in texts] for row in atoms] if self.gram else atoms,
            labels=self.labels and tuple(self.labels[j] for j in kept),
            tolerances=self.tolerances and tuple(self.tolerances[j] for j in kept),
            own_errors=self.own_errors and tuple(self.own_errors[j] for j in kept),
            names=self.names and tuple(self.names[j] for j in kept),
            keys=self.keys and [self.keys[j] for j in kept],
            notes=(*self.notes, note),
            places=None,
        )

    def where(self, atom: int, text: int) -> str:
        """The place in the user's file of one of an atom's texts, for messages."""
        coordinate = text // self.parts
        if self.places is None:
            return f"{self.name}, atom {atom}, coordinate {coordinate}"
        position = atom * self.places.atom_step + coordinate * self.places.coordinate_step
        row, column = divmod(position, len(self.places.columns))
        return f"{self.name}, {self.places.rows[row]}, {self.places.columns[column]}"
