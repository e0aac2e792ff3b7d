"""What reading gives: the text of every entry, and what is known about how it was written."""

from collections.abc import Sequence
from dataclasses import dataclass, field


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

    `precision` is None for exact data. Otherwise it is

        max(last_digit / (2 * largest entry), max(rows, columns) * epsilon),

    the coarser of the relative error of the last written digit and the factor by which NumPy's `matrix_rank`
    multiplies the largest singular value. `last_digit` is the absolute size of one unit in the coarsest last
    written digit, 0 for binary floats. `epsilon` is the machine epsilon of the float type that the numbers
    came from, 0 if they hold more digits than a double.
    """

    atoms: list[list[str]]
    name: str = "array"
    notes: tuple[str, ...] = ()
    exactness: str = "exact"
    precision: float | None = None
    labels: tuple[str, ...] | None = None
    epsilon: float = 0.0
    last_digit: float = 0.0
    gram: bool = False
    places: Places | None = field(default=None, repr=False, compare=False)

    def where(self, atom: int, coordinate: int) -> str:
        """The place of an entry in the user's file, for messages."""
        if self.places is None:
            return f"{self.name}, atom {atom}, coordinate {coordinate}"
        position = atom * self.places.atom_step + coordinate * self.places.coordinate_step
        row, column = divmod(position, len(self.places.columns))
        return f"{self.name}, {self.places.rows[row]}, {self.places.columns[column]}"
