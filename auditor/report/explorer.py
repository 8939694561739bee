"""The explorer's states as finished text, so that its script has nothing to compute."""

import shlex
from typing import Any

from auditor import words
from auditor.report import phrases, sentences
from auditor.results import Result


def explorer_states(result: Result) -> dict[str, Any]:
    explorer, costs, point = result.explorer, result.costs, result.operating_point
    assert explorer and costs and point
    strategy = f" --strategy {point.strategy}" if result.recommendation else ""

    def cost_flags(cost_fn: float) -> str:
        if costs.assumed and cost_fn == costs.fn:
            return ""
        return " " + shlex.join(
            [
                "--cost-fn",
                costs.fn_column or words.exact(cost_fn),
                "--cost-fp",
                costs.fp_column or words.exact(costs.fp),
            ]
        )

    return {
        "command": words.printable(result.provenance.open_command + strategy),
        "auditedStop": explorer.audited_stop,
        "auditedRatio": explorer.audited_ratio,
        "ratios": [
            {"label": phrases.ratio(ratio.ratio), "flags": cost_flags(ratio.cost_fn), "cheapest": ratio.cheapest_stop}
            for ratio in explorer.ratios
        ],
        "stops": [
            {
                "threshold": words.exact(stop.threshold),
                **{name: words.count(getattr(stop, name)) for name in ("tp", "fp", "fn", "tn")},
                "flags": phrases.figure(stop.flags_per_thousand, 1 if 0 < stop.flags_per_thousand < 10 else 0),
                "costs": [phrases.amount(cost, sentences.currency(result)) for cost in stop.costs],
                "recalls": list(map(_recall, stop.recalls)),
            }
            for stop in explorer.stops
        ],
    }


def _recall(rate: tuple[float, float, float] | None) -> dict[str, str]:
    if rate is None:
        return {"text": "no positives", "dot": "", "left": "", "width": ""}
    value, low, high = rate
    text = f"{phrases.percent(value)} ({phrases.percent(low)} to {phrases.percent(high)})"
    return {"text": text, "dot": f"{value:.1%}", "left": f"{low:.1%}", "width": f"{high - low:.1%}"}
