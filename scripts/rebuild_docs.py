"""Remakes the sample report, the picture of its first page and the JSON Schema. Needs poppler."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from auditor.results import Result

DOCS = Path(__file__).resolve().parents[1] / "docs"

with tempfile.TemporaryDirectory() as folder:
    subprocess.run([sys.executable, "-m", "auditor", "scenario", "readmission", "--quiet"], cwd=folder, check=True)
    shutil.copy(Path(folder, "readmission-audit.pdf"), DOCS / "sample-report.pdf")
top_of_page = ["-r", "110", "-H", "1040", "-singlefile"]
subprocess.run(["pdftoppm", "-png", *top_of_page, DOCS / "sample-report.pdf", DOCS / "page-1"], check=True)
(DOCS / "schema.json").write_text(json.dumps(Result.model_json_schema(mode="serialization"), indent=1) + "\n")
