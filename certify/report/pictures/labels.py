"""The names of atoms in a picture, each where it covers no other name and no mark."""

from __future__ import annotations

import numpy as np
from matplotlib.patheffects import withStroke

from certify.report.pictures.style import MOST_LABELS, Axes, Floats

HALF_WIDTH = 105  # points; about that of the smallest axes that have labels
TURNS = np.radians(
    [0, 40, -40, 80, -80, 130, -130, 180]
)  # from the preferred side, in the order in which they are tried


class Labels:
    """The axes' limits must be set, about the origin. `marks` are the places that no name should cover."""

    def __init__(self, axes: Axes, marks: Floats) -> None:
        self.axes = axes
        self._scale = HALF_WIDTH / np.array([axes.get_xlim()[1], axes.get_ylim()[1]])
        self._taken = [(place, np.array([4.0, 4.0])) for place in marks[: 4 * MOST_LABELS] * self._scale]

    def _groups(self, places: Floats, atoms: list[int]) -> list[list[int]]:
        """Atoms that would overlap share a name."""
        groups: list[list[int]] = []
        for j in atoms:
            if near := next((group for group in groups if np.linalg.norm(places[group[0]] - places[j]) < 7), None):
                near.append(j)
            else:
                groups.append([j])
        return groups

    def _room(self, centre: Floats, half: Floats) -> float:
        """How far a box is from the nearest one that is taken, up to 0 for any that is clear."""
        return min([0.0, *(float((np.abs(centre - other) - half - size).max()) for other, size in self._taken)])

    def name(self, points: Floats, atoms: list[int], letter: str, turn: float = 0) -> None:
        """Names go on the outer side, or `turn` from it, if there is room."""
        places, halo = points * self._scale, withStroke(linewidth=2.5, foreground="white")
        for group in self._groups(places, atoms) if len(atoms) <= MOST_LABELS else ():
            place, index = places[group[0]], ",".join(map(str, group[:3])) + r",\ldots" * (len(group) > 3)
            half = np.array([len(letter) + 2 * len(index[:9]), 6.0])
            angles = np.arctan2(place[1], place[0]) + turn + TURNS
            sides = np.column_stack([np.cos(angles), np.sin(angles)])
            offsets = np.vstack([sides * (half + gap) for gap in (9, 15)])
            offset = offsets[np.argmax([self._room(place + each, half) for each in offsets])]
            self._taken.append((place + offset, half))
            look = {"textcoords": "offset points", "ha": "center", "va": "center", "zorder": 9}
            self.axes.annotate(f"${letter}_{{{index}}}$", points[group[0]], offset, path_effects=[halo], **look)
