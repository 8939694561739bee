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
SIZED = ACCEPT + "up_to = 0.2\n"


def audit(config, table=GAP, **options):
    Path("audit.toml").write_text(f'target = "y"\nprediction = "flag"\ngroups = ["g"]\n{config}')
    return auditor.audit(table, config="audit.toml", **options)


def first_page(result):
    return " ".join(PdfReader(result.save("report.pdf")).pages[0].extract_text().split())


def test_an_accepted_finding_stays_visible_and_stops_counting():
    assert audit("").verdict == "fail"
    result = audit(SIZED)
    assert (result.verdict, raised(result, "recall-gap")[0].default_status) == ("pass", "fail")
    page = first_page(result)
    assert "Accepted by Risk committee, up to 0.2: Known and monitored." in page
    assert "looser than the default" in page


def test_an_acceptance_covers_only_its_columns():
    assert audit(SIZED + 'columns = ["other"]').verdict == "fail"
    assert audit(SIZED + 'columns = ["G"]').verdict == "pass"


@pytest.mark.parametrize(
    ("terms", "line"),
    [("", "up_to = 0.2"), ("up_to = 0.15", "up_to = 0.2"), ('up_to = "20%"\nuntil = 2026-12-31', "until = 2028-01-01")],
)
def test_an_outgrown_acceptance_gives_the_line_that_renews_it(terms, line, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1798761600")  # 1 January 2027
    result = audit(ACCEPT + terms)
    assert (result.verdict, result.findings[0].action.endswith(line), line in first_page(result)) == (
        "fail",
        True,
        True,
    )
    assert audit((SIZED if "until" in line else ACCEPT) + line).verdict == "pass"


def test_an_acceptance_holds_on_its_last_day_and_in_a_later_rerun(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1798761600")
    result = audit(SIZED + "until = 2027-01-01")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1898761600")
    assert (result.verdict, auditor.verify(result.save("report.json"), GAP, rerun=True).ok) == ("pass", True)


def test_an_acceptance_without_a_size_covers_too_little_data():
    table = from_confusions(a=(800, 200, 800, 3_200), b=(30, 10, 800, 3_200))
    assert (audit("", table).verdict, audit(ACCEPT, table).verdict) == ("inconclusive", "pass")


def test_an_accepted_gap_does_not_cover_a_wider_one_in_a_smaller_group():
    table = from_confusions(a=(800, 200, 800, 3_200), b=(1_200, 800, 800, 3_200), c=(10, 90, 80, 320))
    assert audit(SIZED, table).findings[0].action.endswith("up_to = 0.7")


def test_the_size_of_a_missed_minimum_is_its_shortfall():
    policy = "[policy]\nmin_recall = 0.75\ntolerance = { recall = 0.3 }\n" + ACCEPT.replace("recall-gap", "min-recall")
    assert [audit(policy + terms).verdict for terms in ("", "up_to = 0.04", "up_to = 0.05")] == ["fail", "fail", "pass"]


@pytest.mark.parametrize(("flags", "code"), [("review", 1), ("review --allow-inconclusive", 0), ("fail", 0)])
def test_a_gate_trips_on_an_inconclusive_verdict_unless_it_is_allowed(run, flags, code):
    from_confusions(a=(40, 10, 80, 320), b=(40, 10, 80, 320)).to_csv("few.csv", index=False)
    GAP.to_csv("gap.csv", index=False)
    options = f"--target y --prediction flag --group g --format json --fail-on {flags}".split()
    ran = run("audit", "few.csv", *options)
    assert (ran.returncode, ran.stdout.split()[0], run("audit", "gap.csv", *options).returncode) == (
        code,
        "INCONCLUSIVE",
        1,
    )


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


@pytest.mark.parametrize(("least", "status"), [(0.6, "pass"), (0.69, "inconclusive"), (0.71, "fail")])
def test_a_minimum_recall(least, status):
    assert next(f.status for f in audit(f"[policy]\nmin_recall = {least}").findings if f.code == "min-recall") == status


def test_a_minimum_that_cannot_be_checked_does_not_pass():
    assert raised(audit("[policy]\nmin_auc_pr = 0.1"), "min-auc-pr")[0].status == "inconclusive"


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
        (ACCEPT + "up_to = 15", "up_to cannot be “15”"),
        (SIZED.replace("recall-gap", "target-leak"), "no such size"),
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
            "Chief risk officer",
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
    assert set(everything) == set(Spec.model_fields) - {"trust_model"}
    assert build_spec({"policy": everything["policy"]}).policy.min_recall == 0.7


def test_a_tolerance_in_the_policy_asks_for_that_verdict():
    assert audit("[policy]\ntolerance = { precision = 0.01 }").fairness[0].gap("precision").verdict == "fail"


def test_the_printed_command_names_the_config_file_that_was_used():
    Path("strict.toml").write_text("[policy]\nmin_recall = 0.5")
    result = auditor.audit(GAP, "y", prediction="flag", config=Path("strict.toml").resolve())
    assert result.provenance.command.endswith("--config strict.toml")
    assert result.provenance.open_command.endswith("--config strict.toml")
