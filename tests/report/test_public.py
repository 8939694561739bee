"""A public report shows no count from 1 to 10, and none follows from it."""

import html
import json
import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import auditor
from auditor.reading import limits
from auditor.report.wording.public import CLAUSES
from auditor.results.codes import CODES
from tests.report.attacker import Attacker
from tests.tables import applicants, from_confusions, loans, quick, scored

ASKED = [
    {"target": "y", "prediction": "flag"},
    {"target": "y", "prediction": "flag", "favourable": "positive"},
    {"prediction": "flag", "favourable": "negative"},
    {"target": "y", "favourable": "positive"},
]
# Each group is (tp, fn, fp, tn). Those of "few" are small, and "cover" is the smallest of the others.
CLINIC = {"north": (400, 150, 310, 900), "south": (120, 230, 60, 700), "cover": (41, 37, 29, 83), "few": (7, 3, 2, 19)}


def generated(seed):
    """Groups of very unlike sizes and rates. In some tables a few rows, or many, have no outcome."""
    random, parts = np.random.default_rng(seed), []
    for a in "pqrs"[: random.integers(2, 5)]:
        size, kinds = random.choice([2, 12, 40, 150, 400]), random.dirichlet([2] * 4) * (random.random(4) > 0.05)
        for (b, share), (at, cell) in product(
            zip("uvw", [1, 0.5, 0.1], strict=True), enumerate(product([1, 0], [1, 0]))
        ):
            parts += [(a, b, *cell)] * random.poisson(size * share * kinds[at])
    parts += [("p", "u", *cell) for cell in product([1, 0], [1, 0])] * random.choice([3, 20]) + [("q", "v", 0, 0)] * 30
    table = pd.DataFrame(parts, columns=["a", "b", "y", "flag"]).sample(frac=1, random_state=seed)
    return table.assign(y=table.y.mask(np.arange(len(table)) < random.choice([0, 0, 0, 3, 20])))


def attack(seeds):
    """How many full reports give a small count away, and how many groups' rates the public ones keep."""
    broken = kept = 0
    for seed in seeds:
        asked = ASKED[seed % len(ASKED)]
        table = generated(seed)
        try:
            full = (auditor.audit if "prediction" in asked else auditor.check)(table, groups=["a", "b"], **asked)
        except auditor.InputError as refusal:  # nothing at all is shown of two columns that are nearly one
            assert "same groups but for a few" in str(refusal)
            assert len(table) - pd.crosstab(table.a, table.b).max(axis=1).sum() < 22  # as pooling moves up to ten
            continue
        public = full.to_public()
        assert Attacker(json.loads(public.to_json())).pinned() is None, seed
        kept += sum(bool(g.fpr or g.selection or g.outcome_rate) for a in public.fairness for g in a.groups)
        if not any(joined.only_outcomes for each in full.fairness for joined in each.joined):  # rows in two groups
            broken += Attacker(json.loads(full.to_json())).pinned() is not None
    return broken, kept


def test_no_small_count_can_be_pinned():
    broken, kept = attack(range(16))
    assert broken >= 8
    assert kept >= 2 * 16


@pytest.mark.slow
def test_no_small_count_can_be_pinned_in_many_tables():
    broken, _ = attack(range(16, 316))
    assert broken >= 150


@pytest.fixture(scope="module")
def clinic():
    table = from_confusions(**CLINIC)
    table = table.assign(ward=np.random.default_rng(0).choice(["east", "west"], len(table)))
    return auditor.audit(table, "y", prediction="flag", groups=["g", "ward"])


def test_the_attacker_sees_through_blanking_only_the_small_group(clinic):
    report, full = (json.loads(each.to_json()) for each in (clinic.to_public(), clinic))
    for at, group in enumerate(full["fairness"][0]["groups"]):
        if group["name"] == "cover":
            report["fairness"][0]["groups"][at] = {"name": "cover", "recall": group["recall"], "fpr": group["fpr"]}
    report["fairness"][0]["gaps"] = []
    assert Attacker(report).pinned()


def test_what_is_safe_is_kept(clinic):
    public = clinic.to_public()
    north, cover, few = map(public.fairness[0].group, ("north", "cover", "few"))
    assert (north.tp, north.fn, north.fp, north.tn, north.fpr.value) == (*CLINIC["north"], pytest.approx(310 / 1210))
    assert (cover.n, few.n) == (190, 31)
    assert cover.positives is cover.recall is cover.fpr is few.positives is few.fp is few.selection is None
    assert (public.verdict, public.public.full_digest) == (clinic.verdict, clinic.digest)
    assert public.operating_point.recall == pytest.approx(568 / 988)
    assert [f.code for f in public.open_findings] == [f.code for f in clinic.open_findings]
    assert public.to_public() == public


def test_a_small_count_of_one_outcome_leaves_the_other_outcomes_rate():
    table = from_confusions(a=(60, 2, 40, 300), b=(50, 1, 90, 200))
    public = auditor.audit(table, "y", prediction="flag", groups="g", public=True)
    point, group = public.operating_point, public.fairness[0].group("a")
    assert point.tp is point.recall is point.accuracy is public.ranking is public.selection.flagged is group.tp is None
    assert (point.fp, group.fp, public.metrics()["fpr"]) == (130, 40, pytest.approx(130 / 630))


def numbers_in(value, path=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else (("", item) for item in value):
            yield from numbers_in(item, f"{path}.{key}" if key else path)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield path.lstrip("."), value


def test_the_attacker_has_no_other_numbers_to_read():
    table = scored().assign(site=lambda t: t.index % 3, day=pd.date_range("2020", periods=3_000), old=lambda t: t.p**2)
    asked = {"score": "p", "groups": "g", "by": "site", "time": "day", "versus": "old", "capacity": 0.2}
    read = (
        r"(fairness.groups|operating_point(.intervals)?|selection|data|public)\."
        r"(n|decided|flagged|positives|[tf][pn]|rows(_audited)?|recall|fpr|precision|selection|outcome_rate|rate|"
        r"specificity|accuracy|f1)(.value|.low|.high)?|fairness.(gaps|four_fifths)\..*|imbalance\..*|ranking.chance"
    )
    no_counts = r"schema_version|provenance.seed|validation.folds|data.size_bytes|.*threshold|.*(roc_auc|auc_pr)\..*"
    found = dict(numbers_in(json.loads(auditor.audit(table, "y", public=True, **asked).to_json())))
    assert [path for path in found if not re.fullmatch(f"{read}|{no_counts}", path)] == []
    assert "ranking.roc_auc.value" in found


def test_the_files_and_their_text(run):
    table = from_confusions(**CLINIC)
    pd.concat([table, table[:4].assign(flag=None), table[:5].assign(g="Zembla")]).to_csv("clinic.csv", index=False)
    Path("clinic-audit.json").write_text("earlier")
    Path("audit.toml").write_text(
        'public = true\ntitle = "Triage <audit>"\nlimitations = ["Only 7 were found in few."]\n[[policy.accept]]\n'
        'code = "fpr-gap"\nby = "Board"\nreason = "Just two false alarms."\nup_to = 0.9\n'
    )
    done = run(
        *["audit", "clinic.csv", "--target", "y", "--prediction", "flag", "--group", "g", "--config", "audit.toml"],
        "--format",
        "pdf,html,json,md",
    )
    assert "For publication: clinic-audit-public.pdf" in done.stdout
    assert "Not for publication: confidential/clinic-audit.pdf" in done.stdout
    assert Path("clinic-audit.json").read_text() == "earlier"
    full, public = auditor.load("confidential/clinic-audit.json"), auditor.load("clinic-audit-public.pdf")
    assert public == full.to_public() == auditor.load("clinic-audit-public.json")
    assert auditor.verify("clinic-audit-public.pdf", "clinic.csv").ok
    page = re.sub(
        r"<style>.*</style>|<[^>]*>", " ", Path("clinic-audit-public.html").read_text("utf-8"), flags=re.DOTALL
    )
    printed = " ".join(each.extract_text() for each in PdfReader("clinic-audit-public.pdf").pages)
    stored = {value for _, value in numbers_in(json.loads(public.to_json()))}
    negatives = {each.fp + each.tn for each in public.fairness[0].groups if each.fpr}
    for text in (html.unescape(page), printed, Path("clinic-audit-public.md").read_text("utf-8")):
        assert full.digest in text and "Triage" in text and "Board" in text
        assert not re.search("Zembla|Only 7|two false", text + public.to_json().decode())
        text = re.sub(
            r"from\s1\sto\s10|under\s11|page \d of \d|\d+ \w+ 20\d\d|\d{4}-\S+|auditor \S+|SHA-256|“1”", "", text
        )
        whole = re.findall(r"(?<![\w.,–])\d[\d,]*(?![\w%–]|[.,]\d)", re.sub(r"\b[0-9a-f]{12,}\b", "", text))
        counts = {int(each.replace(",", "")) for each in whole}
        assert 310 in counts and min(counts) > 10 and counts <= stored | negatives
    for arguments in (["verify", "clinic.csv", "--rerun"], ["compare", "confidential/clinic-audit.json"]):
        refused = run(arguments[0], "clinic-audit-public.json", *arguments[1:])
        assert (refused.returncode, full.digest[:12] in refused.stderr) == (2, True)


def test_new_york_citys_summary_is_not_among_the_public_files():
    table = applicants(["sex"], ("male", 400, 200), ("female", 300, 90), ("unstated", 60, 25), ("other", 4, 1))
    asked = {"prediction": "hired", "groups": "sex", "favourable": "positive", "framework": "nyc-ll-144"}
    public = auditor.audit(table, public=True, out=".", format="html", **asked)
    assert sorted(path.as_posix() for path in Path().rglob("*.*")) == [
        "confidential/table-audit-summary.html",
        "confidential/table-audit.html",
        "confidential/table-audit.json",
        "table-audit-public.html",
    ]
    assert public.posting is None and b'"other"' not in public.to_json()
    assert public.fairness[0].allocations[0].ratios["female"] == pytest.approx((90 / 300) / (201 / 404))
    assert len(public.table("impacts")) == 3 and "Public version" in public._repr_html_()
    with pytest.raises(auditor.InputError, match="full report"):
        public.save_summary("summary.html")


def test_many_rows_of_few_people_are_withheld():
    table = from_confusions(a=(400, 400, 400, 400), b=(300, 300, 300, 300), c=(24, 200, 200, 200))
    few = (table.g == "c") & (table.y == 1) & (table.flag == 1)
    table["patient"] = np.where(few, table.index % 3, table.index + 3)
    asked = {"prediction": "flag", "groups": "g", "public": True}
    assert auditor.audit(table.drop(columns="patient"), "y", **asked).fairness[0].group("c").tp == 24
    by_person = auditor.audit(table, "y", id="patient", **asked).fairness[0]
    assert (by_person.group("c").tp, by_person.group("c").fp, by_person.group("a").tp) == (None, 200, 400)


@pytest.mark.parametrize("hamlet", [(3, 20, 20, 20), (1, 1, 1, 1)])
def test_a_column_within_another_cannot_be_subtracted_from_it(hamlet):
    large = dict.fromkeys(["city", "port", "ridge"], (90, 80, 70, 200))
    table = from_confusions(**large, hamlet=hamlet, vale=(40, 40, 40, 40))
    table["region"] = np.where(table.g.isin(["ridge", "hamlet"]), "hills", "coast")
    public = auditor.audit(table, "y", prediction="flag", groups=["g", "region"], public=True)
    assert public.fairness[0].group("ridge").tp == 90
    assert public.fairness[1].group("hills").tp is None


def test_a_reference_model_and_a_check_without_a_target():
    trained = quick(loans(), groups="region", public=True)
    assert trained.ranking.roc_auc.value > 0.7 and trained.explorer is trained.economics is trained.costs is None
    for result in (trained, auditor.check(loans(), groups="region", public=True)):
        assert auditor.load(result.save("again.json")) == result
        assert "north" in result.save("again.md").read_text("utf-8")


@pytest.mark.slow
def test_a_sampled_row_counts_once_however_many_it_stands_for(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 1_000)
    monkeypatch.setattr(limits, "TRAINING_ROWS", 3_000)
    table = loans(30_000)
    table.loc[:399, "region"] = "isle"
    table.to_csv("loans.csv", index=False)
    full = quick("loans.csv", groups="region")
    public = full.to_public()
    assert 11 <= full.fairness[0].group("isle").fn <= 10 * 30_000 / 3_000  # up to ten sampled rows
    assert public.public.estimated and public.fairness[0].group("isle").fn is None
    assert public.fairness[0].group("north").fpr == full.fairness[0].group("north").fpr


def test_a_report_of_version_1_is_refused():
    report = next((Path(__file__).parents[1] / "signoff" / "version_1").glob("*.json"))
    with pytest.raises(auditor.InputError, match="again with --public"):
        auditor.load(report).to_public()


def test_every_finding_has_a_public_sentence():
    assert CLAUSES.keys() == CODES.keys()
