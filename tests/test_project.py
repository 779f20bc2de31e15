"""Rules about the project as a whole."""

import re
import subprocess
import sys
import tomllib

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.courses import program
from tests.support import ROOT, UNITS, topic

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DECLARED = {
    canonicalize_name(each.name): each
    for each in map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["test"])
}


def test_the_import_rules_hold():
    assert "4 kept, 0 broken" in program(ROOT, "lint-imports", "--no-cache")


def test_the_grader_names_no_unit():
    text = "\n".join(path.read_text() for path in (ROOT / "grader").rglob("*.py"))
    assert [unit for unit in UNITS if topic(unit) in text] == []


def test_the_pins_meet_the_declared_bounds():
    pins = re.findall(r"^(\S+)==(\S+)", (ROOT / "constraints.txt").read_text(), re.M)
    assert DECLARED.keys() <= dict(pins).keys()
    for name, version in (pin for pin in pins if pin[0] in DECLARED):
        assert DECLARED[name].specifier.contains(version, prereleases=True), name


def test_environment_yml_adds_nothing_to_what_is_declared():
    *conda, from_pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    assert set(conda) - DECLARED.keys() == {f"python{PROJECT['requires-python']}", "pip"}
    assert from_pip == {"pip": ["--editable .[test]"]}


def test_help_imports_nothing_slow():
    script = "import sys, grader.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"nbgrader", "nbformat", "numpy", "sqlalchemy"} & set(loaded)


def test_a_command_loads_no_jupyter_server(course):
    script = (
        "import sys, grader.cli; grader.cli.workbook(['status'], standalone_mode=False);"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output(
        [sys.executable, "-P", "-c", script], text=True, cwd=course
    ).split()
    assert "nbgrader.api" in loaded
    assert not {"jupyter_server", "nbconvert"} & set(loaded)


def test_the_links_in_the_docs_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "course" / "syllabus.md"):
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
