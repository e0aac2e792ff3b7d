"""Drawing a panel in the user's own axes, in place of a subfigure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from certify.report.pictures.style import Axes

GAP = 0.08  # between the parts of a panel, as a share of the axes


class Within:
    """As much of a subfigure as the panels use. A panel in several parts gets insets."""

    def __init__(self, axes: Axes) -> None:
        self.axes, self.parts = axes, [axes]

    def subplots(
        self,
        rows: int = 1,
        columns: int = 1,
        squeeze: bool = True,
        sharex: bool = False,
        height_ratios: Sequence[float] | None = None,
    ) -> Any:
        if rows * columns > 1:
            self.axes.set_axis_off()
            self.parts = []
            heights = np.array(height_ratios or [1] * rows, float)
            heights *= (1 - GAP) / heights.sum()
            for i, j in np.ndindex(rows, columns):
                box = j / columns, heights[i + 1 :].sum(), (1 - GAP) / columns, heights[i] * (1 - GAP)
                self.parts.append(self.axes.inset_axes(box, sharex=self.parts[0] if sharex and self.parts else None))
            for part in self.parts[:-1] if sharex else ():
                part.tick_params(labelbottom=False)
        grid = np.array(self.parts, object).reshape(rows, columns)
        return grid.squeeze()[()] if squeeze else grid

    def suptitle(self, text: str, **style: Any) -> None:
        self.axes.set_title(text, **style)

    def legend(self, *entries: Any, loc: str, **style: Any) -> None:
        if not entries:
            each = [part.get_legend_handles_labels() for part in self.parts]
            entries = tuple([item for pair in each for item in pair[k]] for k in range(2))
        self.axes.legend(*entries, loc="upper center", bbox_to_anchor=(0.5, -0.15), fontsize=8, **style)

    def colorbar(self, *image: Any, **style: Any) -> None:
        self.axes.figure.colorbar(*image, **style)
