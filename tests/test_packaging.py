import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_package_goes_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(file.parent.relative_to(ROOT).parts) for file in (ROOT / "auditor").rglob("__init__.py")}
    assert found - set(listed) == set()
