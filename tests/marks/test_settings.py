"""Each setting is followed or refused by name, wherever the course is, and it stays private."""

import json
import os
import stat
import sys

import pytest

from grader.course import privacy
from grader.course.course import Course
from grader.course.layout import WIRING_FILE
from grader.course.plugins import PLUGINS
from grader.errors import WorkbookError
from tests.courses import configure, standings_in, workbook
from tests.marks.small_unit import make_small_course, submit
from tests.support import ROOT


@pytest.mark.parametrize(
    "setting",
    [
        "LateSubmissionPlugin.penalty_method = 'zero'",
        "AssignLatePenalties.plugin_class = 'late.Mine'",
        "CourseDirectory.db_url = 'sqlite:///other.db'",
        "CourseDirectory.submitted_directory = 'in'",
        "CourseDirectory.student_id_exclude = 'ada'",
        "Autograde.exclude_overwriting = {'lab': ['helper.py']}",
        "Autograde.exporter_class = 'nbconvert.NotebookExporter'",
        "Autograde.pre_convert_hook = print",
        "IncludeHeaderFooter.header = 'source/header.ipynb'",
        "ExecutePreprocessor.kernel_name = 'ir'",
        "LimitOutput.max_lines = 5",
        "Limit.cpu_seconds = 5",
        "Limits.cpu_second = 5",
    ],
)
def test_a_setting_that_would_be_ignored_is_refused_by_name(root, setting):
    submit(root)
    configure(root, f"c.{setting}")
    section, name = setting.split(" ")[0].split(".")
    said = workbook(root, "grade", fails=True)
    assert f"c.{section}" in said and (name in said or "Did you mean c.Limits" in said)


def test_a_setting_at_its_default_or_one_that_nbgrader_follows_is_accepted(root, quick):
    configure(
        root,
        "c.CourseDirectory.source_directory = 'source'",
        "c.ClearSolutions.text_stub = 'Yours:'",
    )
    workbook(root, "release")
    assert "Yours:" in (root / "release/lab/lab.ipynb").read_text()


def test_the_sites_settings_count_and_the_courses_come_first(root, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    configure(tmp_path, f"c.Exchange.root = {str(tmp_path / 'shared')!r}")
    assert Course.open(root).config.Exchange.root == str(tmp_path / "shared")
    configure(root, "c.Exchange.root = 'own'")
    assert Course.open(root).config.Exchange.root == "own"
    configure(tmp_path, "c.CourseDirectory.feedback_directory = 'back'")
    with pytest.raises(WorkbookError, match=r"feedback_directory.*this machine's"):
        Course.open(root)


def test_loading_settings_changes_nothing(root):
    (root / "exchange").rmdir()
    before = list(sys.path), dict(os.environ), sorted(root.iterdir())
    Course.open(root)
    assert (sys.path, dict(os.environ), sorted(root.iterdir())) == before


def test_the_wiring_file_names_the_same_plugins():
    assert json.loads((ROOT / WIRING_FILE).read_text()) == PLUGINS


@pytest.mark.parametrize(("name", "unit"), [("ML?", "lab"), ("ML [2027] 100%", "lab [2]")])
def test_any_folder_name_will_do(name, unit, tmp_path, quick):
    root = make_small_course(tmp_path / name, unit)
    submit(root, unit=unit, why="")
    for step in ("grade", "feedback", "export"):
        workbook(root, step)
    assert standings_in(root, unit)["ada"].final == 2
    assert list(tmp_path.iterdir()) == [root]


def test_a_new_course_is_private(tmp_path):
    workbook(tmp_path, "init", "course")
    assert stat.S_IMODE((tmp_path / "course").stat().st_mode) == 0o700


def test_installed_answers_are_closed_to_other_accounts(tmp_path, monkeypatch):
    answers = tmp_path / "bundled"
    answers.mkdir(0o755)
    monkeypatch.setattr(privacy, "supplied_course", lambda: answers)
    monkeypatch.setattr(privacy, "is_open_to_others", lambda folder: folder.stat().st_mode & 1)
    assert list(privacy.protect_installed_answers()) == []
    assert stat.S_IMODE(answers.stat().st_mode) == 0o750

    def not_ours(_):
        raise PermissionError

    answers.chmod(0o755)
    monkeypatch.setattr(privacy, "close_to_others", not_ours)
    monkeypatch.setenv("JUPYTERHUB_USER", "teacher")
    with pytest.raises(WorkbookError, match="can read the answers"):
        list(privacy.protect_installed_answers())
