from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import auditor
from auditor.api.options import Options
from auditor.spec import Spec
from tests.tables import confusion, loans, quick, scored


@pytest.mark.parametrize(
    "convert", [pl.from_pandas, pa.Table.from_pandas, lambda t: t.astype({"kind": "category"}).convert_dtypes()]
)
def test_any_kind_of_table_gives_the_same_result(convert):
    table = loans(600)
    assert quick(convert(table), groups="region").operating_point == quick(table, groups="region").operating_point


def test_nothing_is_written_or_changed_unless_asked():
    table = loans(400)
    quick(table)
    assert list(Path().iterdir()) == []
    pd.testing.assert_frame_equal(table, loans(400))


def test_scores_as_an_array():
    table = scored()
    from_array = auditor.audit(table.drop(columns="p"), "y", score=table.p.to_numpy("float32"))
    assert from_array.operating_point == auditor.audit(table, "y", score="p").operating_point


@pytest.mark.parametrize(
    ("scores", "message"),
    [(np.zeros(5), "3,000 rows"), (np.zeros((3_000, 2)), r"\[:, 1\]"), (scored().p.sort_values(), "another order")],
)
def test_scores_that_do_not_line_up_are_refused(scores, message):
    with pytest.raises(auditor.InputError, match=message):
        auditor.audit(scored(), "y", score=scores)


def test_a_misspelt_option_suggests_the_right_one():
    with pytest.raises(auditor.InputError, match="Did you mean “cost_fn”"):
        auditor.audit(scored(), "y", cost_fnn=5)


def test_save_chooses_the_format_by_the_ending(full):
    assert auditor.load(full.save("again.json")) == full
    with pytest.raises(auditor.InputError, match=r"\.pdf"):
        full.save("again.docx")


def test_tables_and_the_notebook_view(full):
    north = full.table("groups").set_index("name").loc["north"]
    assert north.recall_low < north.recall == north.tp / north.positives
    assert full.table("strategies").tuned_tp[0] == confusion(full.operating_point)[0]
    assert "Data quality and fairness audit" in full._repr_html_()
    assert "Sign-off" not in full._repr_html_().replace("/* Sign-off */", "")


def test_a_column_of_bytes():
    assert "blob" in auditor.check(loans(200).assign(blob=[b"a", b"\xff"] * 100), "y").data.features


def test_an_array_where_a_name_belongs_is_explained():
    with pytest.raises(auditor.InputError, match="takes a column's name"):
        auditor.audit(scored(), "y", prediction=scored().p > 0.3)


def test_tables_hold_the_audited_point_and_keep_their_columns_when_empty():
    result = auditor.audit(scored(), "y", score="p", threshold=0.3)
    assert result.table("thresholds").threshold[0] == 0.3
    assert result.table("gaps")[["attribute", "verdict"]].empty


def test_editors_know_every_option():
    aliases = {"config", "group", "strategies", "metrics", "formats", "frameworks"}
    assert set(Options.__annotations__) == set(Spec.model_fields) - {"target"} | aliases
