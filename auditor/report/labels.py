"""Putting a chart's labels where they touch no line, dot or other label."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from auditor.arrays import Array

# In points, which are also the figure's pixels. The page's typeface is not matplotlib's, so widths are estimated.
_LETTER_WIDTH, _LINE_HEIGHT = 4.1, 9.0
_AROUND = ((1, 1), (-1, -1), (1, -1), (-1, 1), (0, 1), (0, -1))
_DOT_RADIUS = 3.0


@dataclass
class Labels:
    """Make it once all lines and dots are drawn, and the limits are set."""

    axes: Axes
    placed: list[Bbox] = field(default_factory=list)

    def at_dot(self, text: str, x: float, y: float, color: str) -> None:
        self._place(text, color, product((4.0, 8.0, 13.0), [(x, y)], _AROUND))

    def along_level(self, text: str, y: float, color: str, from_right: bool = False) -> None:
        left, right = self.axes.get_xlim()
        anchors = [(float(x), y) for x in np.linspace(left, right, 11)[:: -1 if from_right else 1]]
        way = -1 if from_right else 1
        self._place(text, color, product([2.0], anchors, [(way, 1), (way, -1)]))

    def _place(
        self, text: str, color: str, choices: Iterable[tuple[float, tuple[float, float], tuple[int, int]]]
    ) -> None:
        """Each choice is a distance, an anchor and a direction. The first of the freest wins."""
        size, ink = np.array([_LETTER_WIDTH * len(text), _LINE_HEIGHT]), self._ink()

        def box_of(distance: float, anchor: tuple[float, float], direction: tuple[int, int]) -> Bbox:
            centre = self.axes.transData.transform(anchor) + np.array(direction) * (distance + size / 2)
            return Bbox([centre - size / 2, centre + size / 2])

        def crowding(box: Bbox) -> float:
            inside = self.axes.bbox.padded(1).count_contains(box.corners()) == 4
            return 1_000 * (not inside) + 100 * box.count_overlaps(self.placed) + box.padded(1).count_contains(ink)

        box = min((box_of(*choice) for choice in choices), key=crowding)
        self.placed.append(box)
        x, y = self.axes.transAxes.inverted().transform(box.get_points().mean(axis=0))
        self.axes.text(x, y, text, transform=self.axes.transAxes, ha="center", va="center_baseline", color=color)

    def _ink(self) -> Array:
        """Points along every line, and around every dot."""
        points = []
        for line in self.axes.lines:
            corners = line.get_transform().transform(line.get_path().vertices)
            if line.get_linestyle() == "None":
                points += [corners + _DOT_RADIUS * np.array(side) for side in _AROUND]
            else:
                steps = ((start, end, min(int(np.hypot(*(end - start))), 500)) for start, end in pairwise(corners))
                points += [np.linspace(start, end, 2 + length // 2) for start, end, length in steps]
        return np.vstack(points)
