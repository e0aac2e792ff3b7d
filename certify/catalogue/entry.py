"""A dictionary of the catalogue, written out as text."""

from collections.abc import Iterable
from dataclasses import dataclass

from certify.exact.errors import InputError

MAX_ENTRIES = 1_000_000


@dataclass(frozen=True)
class Entry:
    """`atoms` holds atom after atom or, if `gram` is set, the rows of the Gram matrix."""

    name: str
    description: str
    atoms: list[list[str]]
    gram: bool = False
    labels: list[str] | None = None

    def csv(self) -> str:
        """One atom per column, after a comment line that says what the file is."""
        layout = "Gram matrix: read with --gram" if self.gram else "One atom per column"
        rows = (",".join(row) + "\n" for row in zip(*self.atoms, strict=True))
        return f"# {self.name}: {self.description}. {layout}.\n" + "".join(rows)


def written(atoms: Iterable[Iterable[object]]) -> list[list[str]]:
    """Integers, fractions and expressions as entry texts."""
    return [[str(x) for x in atom] for atom in atoms]


def check_size(family: str, dimension: int, count: int) -> None:
    """Refuse, before it is built, a dictionary that is too large."""
    if dimension * count > MAX_ENTRIES:
        raise InputError(
            f"{family}: {count:,} atoms in R^{dimension} are more than the catalogue's limit of "
            f"{MAX_ENTRIES:,} entries. Ask for smaller sizes."
        )
