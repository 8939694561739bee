from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import auditor
from auditor.report import charts
from tests.tables import scored

CASES = [
    {},
    {"threshold": 0.2, "cost_fn": 5, "cost_fp": 1},
    {"capacity": 0.1, "cost_fn": 12, "cost_fp": 1},
    {"target_recall": 0.99, "cost_fn": 1, "cost_fp": 1},
    {"capacity": 0.01, "cost_fn": 500, "cost_fp": 1},
    {"score": "noise"},
    {"score": "noise", "cost_fn": 3, "cost_fp": 1},
]


@pytest.mark.parametrize("options", CASES)
def test_no_label_touches_another_or_a_line(options):
    table = scored().assign(noise=scored(seed=1).p)
    result = auditor.audit(table, "y", **{"score": "p"} | options)
    for draw in (charts._precision_recall, charts._cost):
        figure = Figure(figsize=(3.4, 2.3), dpi=72)
        axes = figure.add_axes((0.15, 0.17, 0.80, 0.79))
        draw(axes, result)
        for text in axes.texts:
            text.set_fontsize(7)  # as wide as the page's narrower typeface is at 8.5
        boxes = [text.get_window_extent(FigureCanvasAgg(figure).get_renderer()) for text in axes.texts]
        lines = [line.get_transform().transform_path(line.get_path()) for line in axes.lines if line.get_ls() != "None"]
        assert len(boxes) >= 2
        assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
        assert not any(line.intersects_bbox(box, filled=False) for line in lines for box in boxes)
