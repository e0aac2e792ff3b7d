"""Cells as a certificate holds them."""

from certify.kernel.cells import Cells, code_type


def write_cells(cells: Cells, count: int) -> str:
    """The codes in hexadecimal, cell after cell."""
    return cells.astype(code_type(count).newbyteorder(">")).tobytes().hex()
