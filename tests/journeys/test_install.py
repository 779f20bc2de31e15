"""An instructor installs the workbook outside any checkout; a student installs nothing of ours."""

import json
import subprocess
import sys
import zipfile

import pytest
from nbformat.v4 import new_code_cell

from tests.courses import NO_SANDBOX, UNIT, hand_in, solved
from tests.support import ROOT, UNITS, master_of

pytestmark = pytest.mark.sweep


def run(folder, *command):
    ran = subprocess.run([*map(str, command)], cwd=folder, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout[-3000:] + ran.stderr[-3000:]
    return ran.stdout


def environment_with(folder, *requirements):
    run(folder, sys.executable, "-m", "venv", "env")
    run(folder, "env/bin/pip", "install", "-q", "-c", ROOT / "constraints.txt", *requirements)
    return folder / "env" / "bin"


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path):
    if request.param == "git":
        return environment_with(tmp_path, f"git+{ROOT.as_uri()}")
    run(tmp_path, sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", ROOT)
    return environment_with(tmp_path, *tmp_path.glob("*.whl"))


def test_an_installed_workbook_runs_the_demo_and_hides_its_solutions(installed, tmp_path):
    said = run(tmp_path, installed / "workbook", "demo", "term", "--unit", "04", "--unit", "17")
    assert "report.html" in said and "workbook desk" in said
    run(tmp_path, installed / "workbook", "init", "own")
    assert sorted(path.name for path in (tmp_path / "own/source").iterdir()) == UNITS
    run(tmp_path / "own", installed / "workbook", "new", "cafe")
    run(tmp_path / "own", installed / "workbook", "release", "cafe")
    assert len(list(tmp_path.glob(f"term/feedback/*/{UNIT}/*.html"))) >= 25
    if NO_SANDBOX:
        pytest.skip(NO_SANDBOX)
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    assert not (packages / "solutions_lib").exists()
    secrets = [
        packages / "grader/bundled/solutions_lib/maths/least_squares.py",
        packages / f"grader/bundled/source/{UNIT}/{UNIT}.ipynb",
    ]
    for secret in secrets:
        assert secret.exists()
        read = f"0 * len(open({str(secret)!r}).read())"
        peek = f"books_to_order = {read} + intercept + slope * my.new_class"
        notebook = hand_in(tmp_path, "ada", solved("ada", next_order_answer=peek))
        # Outside any course, so it is marked by the installed one.
        printed = run(tmp_path, installed / "workbook", "mark", notebook)
        assert "PermissionError" in printed
        assert "22 of 23" in printed


def test_every_hand_out_works_without_our_package(tmp_path):
    students = ["numpy", "pandas", "matplotlib", "ipywidgets", "scikit-learn"]
    programs = environment_with(tmp_path, *students, "nbclient", "ipykernel")
    workbook = [sys.executable, "-c", "from grader.cli import workbook; workbook()"]
    run(tmp_path, *workbook, "init", "course")
    run(tmp_path / "course", *workbook, "release")
    for unit in UNITS:
        zipfile.ZipFile(tmp_path / "course" / "handouts" / f"{unit}.zip").extractall(tmp_path)
        path = tmp_path / unit / f"{unit}.ipynb"
        notebook, solutions = json.loads(path.read_text()), master_of(unit).solutions()
        for cell in notebook["cells"]:
            cell["source"] = solutions.get(
                cell["metadata"].get("nbgrader", {}).get("grade_id"), cell["source"]
            )
        checks = json.loads((path.parent / "checks.json").read_text()).values()
        numbers = [each["twin"] for each in checks if "twin" in each]
        twins = (
            f"for n in {numbers}:\n    lessonkit.try_another(n).check()\n    lessonkit.twin.steps()"
        )
        notebook["cells"].insert(-1, new_code_cell(twins))
        path.write_text(json.dumps(notebook))
        run(path.parent, programs / "jupyter-execute", "--inplace", path.name, "lesson.ipynb")
        practice, summary = (
            "\n".join("".join(each["data"]["text/plain"]) for each in cell["outputs"])
            for cell in json.loads(path.read_text())["cells"][-2:]
        )
        assert practice.count("Worked steps") == practice.count("Not finished") == len(numbers)
        assert "✓" in summary
        assert not {"✗", "○", "?"} & {line[:1] for line in summary.splitlines()}, summary
