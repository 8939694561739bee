import gc
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import auditor
from auditor import cli
from tests.tables import everything, loans

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
SLOW = re.compile(r"spark|test_(large|same_answer|machine|scenarios)\.py|byte_for_byte")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    gc.freeze()  # the libraries stay loaded, so no collection need look through them
    for item in items:
        if SLOW.search(item.nodeid) or {"spark", "real", "example_files", "with_everything"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
        if "spark" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("spark"))  # so that only one worker starts Java


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def real():
    if not os.environ.get("AUDITOR_REAL_DATA"):
        pytest.skip("AUDITOR_REAL_DATA names no folder of public data sets")
    return Path(os.environ["AUDITOR_REAL_DATA"])


@pytest.fixture
def run(monkeypatch, capsys):
    """The command line, in this process."""

    def invoke(*arguments):
        monkeypatch.setattr(sys, "argv", ["auditor", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return invoke


@pytest.fixture(scope="session")
def filed(tmp_path_factory):
    """A folder with loans.csv, its full audit in every format, and its scores."""
    folder = tmp_path_factory.mktemp("filed")
    loans().to_csv(folder / "loans.csv", index=False)
    options = {"groups": "region", "cost_fn": 40, "cost_fp": 10, "format": "pdf,html,json,md"}
    auditor.audit(folder / "loans.csv", "y", **options, out=folder, save_scores=folder / "scores.csv")
    return folder


@pytest.fixture(scope="session")
def full(filed):
    return auditor.load(filed / "loans-audit.json")


@pytest.fixture(scope="session")
def with_everything():
    return everything()


@pytest.fixture
def spark():
    """One session serves all tests, as starting it takes ten seconds."""
    if not (importlib.util.find_spec("pyspark") and shutil.which("java")):
        pytest.skip("needs the spark extra and Java")
    from pyspark.sql import SparkSession

    return (
        SparkSession.builder.master(os.environ.get("AUDITOR_SPARK_MASTER", "local[2]"))
        .config("spark.ui.enabled", False)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.codegen.wholeStage", False)  # compiling takes longer than these few rows do
        .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .getOrCreate()
    )
