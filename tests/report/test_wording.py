import json
from enum import Enum
from typing import get_args

import pytest

from auditor.analyses.data_quality import CHECKS
from auditor.report.wording import spell
from auditor.report.wording.changes import word_change
from auditor.report.wording.findings import ENTRIES, word_finding
from auditor.results import Result
from auditor.results.basics import Unworded
from auditor.results.codes import CODES
from auditor.results.facts import Need, RawFinding, Skipped
from auditor.results.facts.changes import ChangeKind, RawChange
from auditor.results.facts.reasons import Choice, PointName


def test_every_code_has_wording_and_all_wording_a_code():
    assert ENTRIES.keys() == CODES.keys()


def test_every_data_check_can_pass_and_be_skipped():
    assert {check.code for check in CHECKS} == {code for code, entry in ENTRIES.items() if entry.all_clear}
    for check in CHECKS:
        assert word_finding(RawFinding(check.code, "pass", sampled=True)).title.endswith(", in the sample.")
        for lack in get_args(Need):
            assert word_finding(RawFinding(check.code, "skipped", Skipped(lack))).title.startswith("Not checked: ")


@pytest.mark.parametrize("kind", Unworded.__subclasses__())
def test_every_reason_has_wording(kind):
    assert kind in spell.registry
    if issubclass(kind, Enum):
        assert len({spell(member) for member in kind}) == len(kind)


@pytest.mark.parametrize(("reason", "detail"), [(PointName, 0.5), (Choice, "plain")])
def test_every_kind_of_a_reason_has_its_own_words(reason, detail):
    kinds = get_args(reason.__annotations__["kind"])
    assert len({spell(reason(kind, detail)) for kind in kinds}) == len(kinds)


@pytest.mark.parametrize("kind", get_args(ChangeKind))
def test_every_kind_of_change_has_wording(kind):
    values = {
        "data": ("a.csv", "0" * 64),
        "subject": "data_only",
        "positive": ("y", ["1"]),
        "looser_policy": [],
        "column": None,
        "groups": ["a"],
        "gap": (0.1, (0.05, 0.15)),
        "checks": [("recall-gap", "g")],
        "finding": "unsettled",
        "weighting": ("weight", "w"),
    }
    value = values.get(kind, 0.5)
    assert word_change(RawChange("data", kind, value, value, "same", "x", "g", "recall"), "$").name


def test_a_stored_sentence_can_only_be_text(full):
    stored = json.loads(full.to_json())
    stored["operating_point"]["name"] = {"kind": "audited"}
    with pytest.raises(ValueError, match=r"operating_point\.name\n  Input should be a valid string"):
        Result.model_validate(stored)
