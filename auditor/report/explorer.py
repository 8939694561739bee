"""The explorer's states as finished text. All that is left for its script is the cost at a ratio that is typed."""

import shlex
from typing import Any

from auditor import words
from auditor.report import basis, phrases, sentences
from auditor.results import Result
from auditor.results.basics import Estimate, Metric
from auditor.results.model import Explorer, Stop

_SAVED_AS = {"save_scores": "scores.csv", "save_model": "audited.model", "save_alternative": "alternative.model"}


def explorer_states(result: Result) -> dict[str, Any]:
    """`audited` and `caveat` are for the template, and `script` for the script."""
    explorer, costs, point = result.explorer, result.costs, result.operating_point
    assert explorer and costs and point
    audited = _audited_rates(result, explorer)
    strategy = f" --strategy {point.strategy}" if result.recommendation else ""
    prices = [costs.fn_column or words.exact(costs.fn), costs.fp_column or words.exact(costs.fp)]
    audited_costs = "" if costs.assumed else " " + shlex.join(["--cost-fn", prices[0], "--cost-fp", prices[1]])

    def state(at: int, stop: Stop) -> dict[str, Any]:
        # The audited point takes the report's own figures, so that no rounding can part the two.
        is_audited = at == explorer.audited_stop
        rates = audited if is_audited else {metric: stop.rates(metric) for metric in audited}
        cost = point.cost if is_audited else stop.costs[explorer.audited_ratio]
        return {
            "threshold": words.exact(stop.threshold),
            **{name: words.count(getattr(stop, name)) for name in ("tp", "fp", "fn", "tn")},
            "flags": phrases.figure(stop.flags_per_thousand, 1 if 0 < stop.flags_per_thousand < 10 else 0),
            "cost": phrases.amount(cost, sentences.currency(result)),
            "errors": _errors(explorer, stop, costs.fp),
            "rates": [_rate(rate) for of_metric in rates.values() for rate in of_metric],
        }

    script = {
        "command": words.printable(result.provenance.open_command + strategy),
        "auditedCosts": words.printable(audited_costs),
        "keepsCosts": _is_trained_on_costs(result),
        # Named after this report, so that the folder is never the one that this report is in.
        "folder": f"explored-{result.digest[:8]}",
        "saves": {"--" + option.replace("_", "-"): _SAVED_AS[option] for option in _saves(result)},
        "money": phrases.amount(0, sentences.currency(result)).rsplit("0", 1),
        "alarm": costs.fp,
        "auditedStop": explorer.audited_stop,
        "auditedRatio": explorer.audited_ratio,
        "ratios": [
            {"label": phrases.ratio(ratio.ratio), "miss": ratio.cost_fn, "cheapest": ratio.cheapest_stop}
            for ratio in explorer.ratios
        ],
        "stops": [state(at, stop) for at, stop in enumerate(explorer.stops)],
    }
    return {"audited": audited, "caveat": _caveat(result), "script": script}


def _audited_rates(result: Result, explorer: Explorer) -> dict[Metric, list[Estimate | None]]:
    """From the Groups section, for each rate that the stops hold."""
    groups = {(column.attribute, group.name): group for column in result.named_columns for group in column.groups}
    return {metric: [groups[key].rate(metric) for key in explorer.groups] for metric in explorer.metrics}


def _errors(explorer: Explorer, stop: Stop, alarm: float) -> list[float] | None:
    """Misses and false alarms by weight, which the costs at two prices of a miss give."""
    cheap, dear = explorer.ratios[0].cost_fn, explorer.ratios[-1].cost_fn
    if cheap == dear:
        return None
    misses = (stop.costs[-1] - stop.costs[0]) / (dear - cheap)
    alarms = (stop.costs[0] - misses * cheap) / alarm if stop.fp else 0
    return [float(f"{errors:.10g}") for errors in (misses, alarms)]


def _rate(rate: Estimate | None) -> list[Any] | None:
    """Its text, its interval's, and where its dot and the ends of its bar go."""
    if rate is None:
        return None
    value, low, high = map(phrases.percent, (rate.value, rate.low, rate.high))
    return [value, f"{low[:-1]}–{high[:-1]}", *(round(100 * share, 1) for share in (rate.value, rate.low, rate.high))]


def _saves(result: Result) -> list[str]:
    """Version 1 did not record what its config file saves, and could save only the scores."""
    is_unknown = result.written_as == 1 and " --config " in result.provenance.open_command
    return ["save_scores"] if is_unknown else [option for option in _SAVED_AS if option in result.provenance.saves]


def _is_trained_on_costs(result: Result) -> bool:
    return bool(result.recommendation and result.recommendation.strategy == "cost-weighted")


def _caveat(result: Result) -> str:
    """Where the command cannot give every figure that is shown."""
    assert result.explorer
    if _is_trained_on_costs(result) and len(result.explorer.ratios) > 1:
        return (
            "Other costs would train another model, so the command keeps the audited ones. It gives these counts and "
            "rates, and the cost at the audited ratio."
        )
    has_gaps = {"no score", "no prediction"} & result.data.rows_left_out.keys() or basis.partly_labelled(result)
    if result.explorer.audited_stop is None and has_gaps:
        return (
            "The command reads the scores without your decisions. If some rows have only one of the two, it counts "
            "other rows, and its figures differ a little."
        )
    return ""
