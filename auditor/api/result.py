"""A result as Python users hold it."""

import html
import os
from pathlib import Path
from typing import Any, get_args

from auditor import words
from auditor.api.outputs import refuse_to_overwrite
from auditor.api.publishing import public_version, require_full
from auditor.api.tracking import flat_metrics
from auditor.errors import InputError
from auditor.files import write_together
from auditor.report import phrases, render
from auditor.results import Result
from auditor.results.alternatives import Candidate, Effect
from auditor.results.basics import Finding, Record, Step
from auditor.results.data import ColumnSummary
from auditor.results.groups import Gap, Group, Impact
from auditor.results.model import Point, StrategyResult
from auditor.results.performance import NetBenefit, ScoreBand
from auditor.results.rivals import Catches, Versus
from auditor.results.segments import Across, Segment
from auditor.results.stability import ColumnShift, Figures, Period
from auditor.results.subgroups import Subgroup
from auditor.spec.options import Format


class Audit(Result):
    """An audit's findings and figures, under the same names as in the JSON. In a notebook it shows its first page.

    Example:
        result = auditor.load("readmission-audit.json")
        print(result.verdict, result.fairness[0].group("medicaid").recall.value)
    """

    def save(self, path: str | os.PathLike[str], template: str | os.PathLike[str] | None = None) -> Path:
        """Write the report. The ending chooses the format: .pdf, .html, .json, .md or .csv.

        Example:
            auditor.load("readmission-audit.json").save("review.html")
        """
        file = Path(path).expanduser()
        kind = file.suffix.lower().removeprefix(".")
        if kind not in get_args(Format):
            raise InputError(
                f"Cannot tell the format of {words.quoted(file.name)}. End the name in .pdf, .html, .json, .md or .csv."
            )
        refuse_to_overwrite(file)
        write_together({file: render(self, [kind], Path(template) if template else None)[kind]})
        return file

    def save_summary(self, path: str | os.PathLike[str]) -> Path:
        """Write the summary to post, as .html or .pdf. The audit needs framework="nyc-ll-144".

        Example:
            options = {"groups": "insurance", "favourable": "positive", "framework": "nyc-ll-144"}
            auditor.audit("scored.csv", prediction="flag", **options).save_summary("summary.html")
        """
        require_full(self, "summarised for posting")
        file = Path(path).expanduser()
        if not self.posting or (kind := f"summary{file.suffix.lower()}") not in ("summary.html", "summary.pdf"):
            raise InputError(
                'A summary needs an audit with framework="nyc-ll-144", and a name that ends in .html or .pdf.'
            )
        refuse_to_overwrite(file)
        write_together({file: render(self, [kind])[kind]})
        return file

    def to_public(self) -> "Audit":
        """The version for publication, in which no count from 1 to 10 is shown or can be worked out.

        Example:
            auditor.load("readmission-audit.json").to_public().save("public.html")
        """
        return Audit(**dict(public_version(self)))

    def table(self, name: str) -> Any:
        """One of the report's tables as a pandas DataFrame.

        The names are checklist, findings, columns, strategies, thresholds, bands, decision_curve, groups, gaps,
        impacts, segments, across, subgroups, versus, catches, training, drift, periods, alternatives and effects.

        Example:
            groups = auditor.load("readmission-audit.json").table("groups")
            print(groups[["name", "recall", "recall_low", "recall_high"]])
        """
        import pandas as pd

        point, economics, columns = self.operating_point, self.economics, self.data.columns
        points = [point, *economics.alternatives, *economics.top] if point and economics else []
        ranking, trained, search = self.ranking, self.training_data, self.alternatives
        performance = ranking.performance if ranking else None
        subgroups = self.subgroups.found if self.subgroups else []
        segments = self.segments.segments if self.segments else []
        impacts: list[tuple[dict[str, Any], Record]] = [
            ({"segment": name, "attribute": a.attribute, **t.model_dump(include={"basis", "favourable"})}, each)
            for name, attributes in [(None, self.fairness), *((each.name, each.fairness) for each in segments)]
            for a in attributes
            for t in a.four_fifths
            for each in t.impacts
        ]
        # Each table: its records' type, and the records with what is added to each.
        tables: dict[str, tuple[type[Record], list[tuple[dict[str, Any], Record]]]] = {
            "checklist": (Step, [({}, step) for step in self.checklist]),
            "findings": (Finding, [({}, finding) for finding in self.findings]),
            "columns": (ColumnSummary, [({"left_out": self.data.left_out.get(c.name)}, c) for c in columns]),
            "strategies": (StrategyResult, [({}, strategy) for strategy in self.strategies]),
            "thresholds": (Point, [({}, each) for each in points]),
            "bands": (ScoreBand, [({}, band) for band in (performance.bands if performance else [])]),
            "decision_curve": (NetBenefit, [({}, each) for each in (ranking.decision_curve if ranking else [])]),
            "groups": (Group, [({"attribute": a.attribute}, group) for a in self.fairness for group in a.groups]),
            "gaps": (Gap, [({"attribute": a.attribute}, gap) for a in self.fairness for gap in a.gaps]),
            "impacts": (Impact, impacts),
            "segments": (Segment, [({}, each.model_copy(update={"fairness": []})) for each in segments]),
            "across": (Across, [({}, each) for each in (self.segments.across if self.segments else [])]),
            "subgroups": (Subgroup, [({"rule": phrases.rule(each)}, each) for each in subgroups]),
            "versus": (Versus, [({}, each) for each in self.versus]),
            "catches": (Catches, [({"name": rival.name}, each) for rival in self.versus for each in rival.groups]),
            "training": (
                Figures,
                [({"file": name}, getattr(trained, name)) for name in ("train", "audited") if trained],
            ),
            "drift": (ColumnShift, [({}, each) for each in (trained.columns if trained else [])]),
            "alternatives": (Candidate, [({}, each) for each in (search.candidates if search else [])]),
            "effects": (Effect, [({}, each) for each in (search.effects if search else [])]),
            "periods": (Period, [({}, each) for each in self.periods]),
        }
        if name not in tables:
            raise InputError(f"There is no table {words.quoted(name)}. Choose from {', '.join(tables)}.")
        kind, records = tables[name]
        rows = [_flattened(added | record.model_dump(include=set(kind.model_fields))) for added, record in records]
        return pd.DataFrame(
            rows, columns=None if rows else ["attribute"] * (kind in (Group, Gap)) + list(kind.model_fields)
        )

    def metrics(self) -> dict[str, float]:
        """The main figures as one flat dictionary, for an experiment tracker. An undefined one is left out.

        Example:
            print(auditor.load("readmission-audit.json").metrics()["recall.insurance.medicaid"])
        """
        return flat_metrics(self)

    def _repr_html_(self) -> str:
        from auditor.report.pages import first_page_html

        # In a frame, so that the report's styles and the notebook's stay apart.
        page = html.escape(render(self, ["html"])["html"].decode() if self.public else first_page_html(self))
        return (
            f'<iframe title="Audit summary" sandbox srcdoc="{page}" style="width:100%;height:62em;border:0"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<Audit of {self.data.name}: {self.verdict}, {words.counted(len(self.open_findings), 'open finding')}>"

    __str__ = __repr__


def _flattened(row: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """An estimate `recall` becomes recall, recall_low and recall_high."""
    flat: dict[str, Any] = {}
    for key, value in row.items():
        name = prefix.removesuffix("_") if prefix and key == "value" else prefix + key
        flat |= _flattened(value, f"{name}_") if isinstance(value, dict) and key != "still_needed" else {name: value}
    return flat
