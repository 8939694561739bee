import math
import re

import pytest
from sklearn.metrics import recall_score, roc_auc_score

import auditor
from tests.tables import scored


def test_the_figures_are_flat_numbers_under_plain_names():
    table = scored().replace({"g": {"a": "<30", "b": ">30", "c": "São Paulo (SP)"}})
    found = auditor.audit(table, "y", score="p", threshold=0.2, groups="g").metrics()
    own = table[table.g.str.startswith("S")]
    assert (found["roc_auc"], found["recall.g.São_Paulo_SP"]) == pytest.approx(
        (roc_auc_score(table.y, table.p), recall_score(own.y, own.p >= 0.2))
    )
    assert found["recall.low"] < found["recall"] < found["recall.high"]
    assert sum(name.startswith("fpr.g.") for name in found) == 3
    assert all(type(value) is float and math.isfinite(value) for value in found.values())
    assert all(re.fullmatch(r"[\w.-]+", name) for name in found)


def test_what_does_not_apply_is_left_out():
    table = scored().assign(flag=lambda t: (t.p > 0.2) * 1)
    assert "recall" not in auditor.audit(table, prediction="flag", groups="g").metrics()
    assert "roc_auc" not in auditor.audit(table, "y", prediction="flag").metrics()
    assert auditor.check(table, "y").metrics()["positive_rate"] == pytest.approx(table.y.mean())
