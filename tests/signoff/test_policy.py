import re
import tomllib
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import auditor
from auditor.spec import Spec, build_spec
from tests.tables import from_confusions, loans, raised

GAP = from_confusions(a=(800, 200, 800, 3_200), b=(600, 400, 800, 3_200))  # recall 0.8 against 0.6
ACCEPT = '[[policy.accept]]\ncode = "recall-gap"\nreason = "Known and monitored."\nby = "Risk committee"\n'


def audit(config, table=GAP, **options):
    Path("audit.toml").write_text(f'target = "y"\nprediction = "flag"\ngroups = ["g"]\n{config}')
    return auditor.audit(table, config="audit.toml", **options)


def first_page(result):
    return " ".join(PdfReader(result.save("report.pdf")).pages[0].extract_text().split())


def test_an_accepted_finding_stays_visible_and_stops_counting():
    assert audit("").verdict == "fail"
    result = audit(ACCEPT)
    assert (result.verdict, raised(result, "recall-gap")[0].default_status) == ("pass", "fail")
    page = first_page(result)
    assert "Accepted by Risk committee: Known and monitored." in page
    assert "looser than the default" in page


def test_an_acceptance_covers_only_its_columns():
    assert audit(ACCEPT + 'columns = ["other"]').verdict == "fail"
    assert audit(ACCEPT + 'columns = ["G"]').verdict == "pass"


@pytest.mark.parametrize(
    ("config", "verdict", "looser"),
    [
        ("[policy]\ntolerance = { recall = 0.3 }", "pass", True),
        ("[policy]\ntolerance = { fpr = 0.05 }", "fail", False),
        ('[policy.status]\nrecall-gap = "review"', "review", True),
        ('metric = "fpr"', "pass", True),
    ],
)
def test_a_looser_policy_is_declared(config, verdict, looser):
    result = audit(config)
    assert (result.verdict, bool(result.looser_policy)) == (verdict, looser)


def test_the_tolerance_flag_wins_over_the_policy():
    assert audit("[policy]\ntolerance = { recall = 0.3 }", tolerance=0.1).verdict == "fail"


@pytest.mark.parametrize(("least", "status"), [(0.6, "pass"), (0.69, "review"), (0.71, "fail")])
def test_a_minimum_recall(least, status):
    assert next(f.status for f in audit(f"[policy]\nmin_recall = {least}").findings if f.code == "min-recall") == status


def test_a_minimum_that_cannot_be_checked_does_not_pass():
    assert raised(audit("[policy]\nmin_auc_pr = 0.1"), "min-auc-pr")[0].status == "review"


def test_a_note_can_be_made_to_fail():
    result = audit('tolerance = 0.3\n[policy.status]\nconstant-column = "fail"', GAP.assign(same=1))
    assert (result.verdict, result.findings[0].code) == ("fail", "constant-column")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("cost-fn = 5", "Did you mean “cost_fn”"),
        ("[policy]\nmin_recal = 0.5", "Did you mean “min_recall”"),
        ("[policy]\nseed = 1", "Move it above"),
        ('[policy.status]\nrecal-gap = "note"', "Did you mean “recall-gap”"),
        ('[[policy.accept]]\ncode = "recall-gap"\nby = "Risk"', "reason is missing"),
        ("owner = Risk", "not valid TOML"),
        ('logo = "audit.toml"', "PNG or JPEG"),
        ('framework = "nist"', "nist-ai-rmf"),
    ],
)
def test_mistakes_in_the_config(config, message):
    with pytest.raises(auditor.InputError, match=message):
        audit(config)


def test_the_reviews_text_logo_paper_and_appendix():
    Image.new("RGB", (120, 40), "navy").save("logo.jpg")
    config = (
        'model_version = 2.1\nmodel_name = "Arrears"\nlimitations = "No new accounts."\nlogo = "logo.jpg"\npaper = '
        '"Letter"\nsigners = ["Chief risk officer"]\nframework = "all"'
    )
    pdf = PdfReader(audit(config).save("report.pdf"))
    text = " ".join(" ".join(page.extract_text() for page in pdf.pages).split())
    assert [
        part
        for part in (
            "Arrears 2.1",
            "No new accounts.",
            "Role: Chief risk officer",
            "MEASURE 2.11",
            "Annex IV",
            "Not covered here",
        )
        if part not in text
    ] == []
    assert (pdf.pages[0].mediabox.width, len(pdf.pages[0].images)) == (612, 1)
    assert "compliant" not in text


def test_init_writes_a_config_that_runs_once_the_target_is_named(run):
    loans(300).rename(columns={"debt": 'odd "name"\nhere'}).to_csv("loans.csv", index=False)
    assert run("init", "loans.csv").returncode == 0
    text = Path("audit.toml").read_text()
    assert tomllib.loads(text) == {}
    assert run("init", "loans.csv").returncode == 2
    Path("audit.toml").write_text(text.replace("# target =", "target ="))
    assert (
        run("audit", "loans.csv", "--config", "audit.toml", "--strategy", "plain", "--format", "json").returncode == 0
    )

    everything = tomllib.loads(re.sub(r"^# (?=\w+ = |\[)", "", text, flags=re.MULTILINE))
    assert set(everything) == set(Spec.model_fields)
    assert build_spec({"policy": everything["policy"]}).policy.min_recall == 0.7


def test_a_tolerance_in_the_policy_asks_for_that_verdict():
    assert audit("[policy]\ntolerance = { precision = 0.01 }").fairness[0].gap("precision").verdict == "fail"


def test_the_printed_command_names_the_config_file_that_was_used():
    Path("strict.toml").write_text("[policy]\nmin_recall = 0.5")
    result = auditor.audit(GAP, "y", prediction="flag", config=Path("strict.toml").resolve())
    assert result.provenance.command.endswith("--config strict.toml")
    assert result.provenance.open_command.endswith("--config strict.toml")
