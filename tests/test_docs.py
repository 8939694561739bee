"""The manual's examples run, and its lists are complete."""

import importlib.util
import inspect
import json
import re
import shlex
import shutil
import textwrap
from pathlib import Path

import numpy as np
import pytest
import typer
from auditor.scenarios import readmission

import auditor
from auditor.cli.commands import app
from auditor.results import Result
from auditor.results.codes import CODES
from auditor.spec import Spec
from auditor.spec.options import FLAGS, flag_name
from benchmarks import SIMULATIONS, simulation, tables

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]}
BLOCK = re.compile(r"```(console|python|toml)\n(.*?)```", re.DOTALL)


def text(name):
    return PAGES[name].read_text("utf-8")


@pytest.fixture
def example_files():
    table = readmission.build(0)
    table.to_csv("readmission.csv", index=False)
    risk = 1 / (1 + np.exp(4.6 - 0.9 * table.prior_admissions - 0.6 * table.comorbidity_index))
    table.assign(risk=risk.round(4), flag=(risk >= 0.2).astype(int)).to_csv("scored.csv", index=False)


@pytest.mark.parametrize("name", [name for name in PAGES if BLOCK.search(text(name))])
def test_the_examples_run(name, example_files, run):
    names = {}
    for language, code in BLOCK.findall(text(name)):
        if language == "toml":
            Path("audit.toml").write_text(code)
        elif language == "console":
            for line in code.splitlines():
                done = run(*shlex.split(line, comments=True)[2:])
                assert (done.returncode, done.stderr) == (int(line.endswith("# exits 1")), "")
        elif "pyspark" not in code or (importlib.util.find_spec("pyspark") and shutil.which("java")):
            exec(code, names)


def test_the_docstrings_examples_run(example_files):
    auditor.audit("readmission.csv", "readmitted", groups="insurance", strategy="plain", out=".", format="json")
    public = [
        auditor,
        auditor.audit,
        auditor.check,
        auditor.load,
        auditor.load_model,
        auditor.verify,
        auditor.compare,
        auditor.InputError,
        auditor.MachineError,
        auditor.Audit,
        auditor.Audit.save,
        auditor.Audit.save_summary,
        auditor.Audit.table,
        auditor.Audit.metrics,
    ]
    for thing in public:
        example = textwrap.dedent(inspect.getdoc(thing).partition("Example:\n")[2])
        assert "auditor." in example
        exec(example, {"auditor": auditor})


def test_every_code_and_option_is_listed():
    assert [code for code in CODES if f"`{code}`" not in text("checks.md")] == []
    spellings = [flag_name(name) if name in FLAGS else f"`{name}`" for name in Spec.model_fields if name != "policy"]
    assert [spelling for spelling in spellings if spelling not in text("options.md")] == []
    assert [key for key in Result.model_fields if f"`{key}`" not in text("json.md")] == []


def test_every_flag_that_is_named_exists():
    commands = typer.main.get_command(app).commands.values()
    known = {flag for command in commands for option in command.params for flag in option.opts + option.secondary_opts}
    # These name the benchmarks' flags, or CSS variables.
    pages = set(PAGES) - {"CHANGELOG.md", "performance.md", "tracking-and-style.md"}
    assert {flag for name in pages for flag in re.findall(r"`(--[a-z0-9-]+\w)[` ]", text(name))} - known == set()


def test_the_source_files_that_are_named_exist():
    files = [path.as_posix() for path in ROOT.glob("[a-z]*/**/*") if path.suffix in (".py", ".html", ".toml")]
    named = re.findall(r"`([\w/]+\.(?:py|html))`", text("architecture.md"))
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []


def test_a_measured_table_replaces_only_its_own_place(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- a -->\nold\n<!-- /a -->\n<!-- b -->kept<!-- /b -->\n")
    for _ in range(2):
        tables.write(page, "a", tables.table(["x", "y"], [[1, "\\1"]]))
    new = "| x | y |\n|---|---|\n| 1 | \\1 |"
    assert page.read_text() == f"Before\n<!-- a -->\n\n{new}\n\n<!-- /a -->\n<!-- b -->kept<!-- /b -->\n"
    with pytest.raises(ValueError, match="once each"):
        tables.write(page, "c", "")


def test_every_simulation_has_its_table():
    written = re.findall(r"<!-- (\w+) -->\n\n\|.*?<!-- /\1 -->", text(simulation.PAGE), re.DOTALL)
    assert sorted(written) == sorted(SIMULATIONS)


def test_links_lead_somewhere():
    for name, path in PAGES.items():
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text(name)):
            target = path.parent / file if file else path
            assert target.exists()
            if anchor:
                assert anchor in [
                    h.lower().replace(" ", "-")
                    for h in re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                ]


def test_the_schema_is_current():
    def keys(schema):
        return {
            name: list(part["properties"])
            for name, part in (schema["$defs"] | {"": schema}).items()
            if "properties" in part
        }

    assert keys(json.loads((ROOT / "docs/schema.json").read_text())) == keys(
        Result.model_json_schema(mode="serialization")
    )
