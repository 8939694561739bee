"""What may be published of a result: no count from 1 to 10, and nothing from which one follows.

Each key that is kept is named here or in `tables`. Sentences are left blank, for `report.wording.public`.
"""

import re
from typing import Any

from auditor.results import Result
from auditor.results.basics import Estimate, Finding
from auditor.results.data import DataSummary
from auditor.results.model import OperatingPoint, Ranking, Selection
from auditor.results.public import Publication
from auditor.results.review import Review
from auditor.signoff.public.allowed import only
from auditor.signoff.public.cells import is_small
from auditor.signoff.public.plan import CONFUSION, Plan
from auditor.signoff.public.tables import public_tables

# The names of columns, and one choice. Others may hold a person's id, or a share such as --capacity that gives a count.
_OPTIONS = ("target", "groups", "score", "prediction", "id", "time", "weight", "count", "by", "favourable")
_SMALL_NUMBER = re.compile(
    r"(?<![\w.,/-])([1-9]|10)(?![\w%]|[.,]\d)|\b(one|two|three|four|five|six|seven|eight|nine|ten)\b", re.IGNORECASE
)
_WITHHELD_TEXT = "Withheld, as it holds a small number."


def safe_figures(full: Result) -> Result:
    plan, provenance = Plan(full), full.provenance
    data = _data(plan)
    return only(
        full,
        "verdict subject",
        data=data,
        imbalance=None
        if data.positives is None
        else full.imbalance and only(full.imbalance, "ratio severity positive_rate"),
        validation=full.validation and only(full.validation, "scheme folds id_column unit time_column learner"),
        selection=_selection(plan),
        operating_point=_operating_point(plan),
        ranking=_ranking(plan),
        fairness=list(public_tables(plan)),
        findings=[_finding(each) for each in full.findings if _is_published(each, full)],
        review=_review(full.review),
        provenance=only(
            provenance,
            "created seed versions",
            options={name: provenance.options.get(name) for name in _OPTIONS},
            files=[only(file, "role name sha256 is_file") for file in provenance.files],
        ),
        public=Publication(
            full_digest=full.digest,
            leads_with="decisions" if plan.by_decisions else "outcomes",
            rows=plan.total.get("rows"),
            partly_labelled=plan.partly_labelled,
            estimated=plan.estimated,
        ),
    )


def _data(plan: Plan) -> DataSummary:
    data, counted = plan.full.data, plan.total.get("rows")
    same_rows = (data.rows_audited, data.positives) == (counted, plan.total.get("positives"))
    return only(
        data,
        "name sha256 target positive_values" + " positives" * same_rows,
        rows=data.rows if counted and not is_small(data.rows - counted, plan.enough) else None,
        rows_audited=counted if data.rows_audited == counted else None,
        # The exact size would give the number of rows, where they are all of one length.
        size_bytes=None if data.size_bytes is None else 2 ** data.size_bytes.bit_length(),
        weighting=data.weighting and only(data.weighting, "kind column"),
        rows_left_out={},
        features=[],
        left_out={},
        columns=[],
        reading=[],
    )


def _selection(plan: Plan) -> Selection | None:
    if not (selection := plan.full.selection):
        return None
    names = "rule threshold lower_is_positive flagged_values selective_labels"
    rows = plan.total.get("rows") if plan.has_decisions else None
    if "selection" not in plan.rates(plan.total):
        return only(selection, names, rows=rows)
    return only(selection, f"{names} rate", rows=rows, flagged=plan.total["flagged"])


def _operating_point(plan: Plan) -> OperatingPoint | None:
    if not ((point := plan.full.operating_point) and plan.has_outcomes):
        return None
    rates = [name for name in plan.rates(plan.total) if name != "outcome_rate"]
    names = ["name strategy rule threshold lower_is_positive", *rates, *["specificity"] * ("fpr" in rates)]
    values: dict[str, Any] = {name: plan.total.get(name) for name in CONFUSION}
    return only(
        point,
        " ".join(names + ["f1 accuracy"] * _is_whole(plan)),
        intervals={name: each for name, each in point.intervals.items() if name in rates},
        auc_pr=_coarse(point.auc_pr) if point.auc_pr and _is_whole(plan) else None,
        **values,
    )


def _ranking(plan: Plan) -> Ranking | None:
    ranking = plan.full.ranking
    return only(ranking, "chance skill", roc_auc=_coarse(ranking.roc_auc)) if ranking and _is_whole(plan) else None


def _is_whole(plan: Plan) -> bool:
    """With few distinct scores, an area under a curve is a formula in these four counts."""
    return plan.total.keys() >= set(CONFUSION)


def _coarse(area: Estimate) -> Estimate:
    """In full, it counts the pairs of rows that are out of order."""
    return Estimate(**{name: round(end, 3) for name, end in area})


def _is_published(finding: Finding, full: Result) -> bool:
    rests_on_costs = bool(full.selection and full.selection.rule == "lowest_cost")
    return finding.is_open or bool(finding.accepted) or (finding.code == "assumed-costs" and rests_on_costs)


def _finding(finding: Finding) -> Finding:
    accepted = finding.accepted
    return only(
        finding,
        "id code status columns attribute metric section unsettled sampled default_status",
        title="",
        message="",
        accepted=accepted and only(accepted, "by until", reason=_prose(accepted.reason)),
    )


def _review(review: Review) -> Review:
    return only(
        review,
        "title model_name model_version owner outcome favoured paper logo",
        **{name: _prose(text) for name in ("purpose", "population", "data_note") if (text := getattr(review, name))},
        limitations=[_prose(text) for text in review.limitations],
        signers=[],
    )


def _prose(text: str) -> str:
    """The user's own sentences were written for the full report, and may well say how few people a group has."""
    return _WITHHELD_TEXT if _SMALL_NUMBER.search(text) else text
