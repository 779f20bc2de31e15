"""Reading the settings as nbgrader does, and refusing by name each one that would be ignored."""

import difflib
import traceback
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config
from traitlets.config.loader import JSONFileConfigLoader, PyFileConfigLoader

from grader.course.layout import CONFIG_FILE, WIRING_FILE, gradebook_url
from grader.course.plugins import PLUGINS
from grader.errors import WorkbookError

OWN_SECTIONS = ("Canvas", "Deadlines", "Feedback", "Limits", "Syllabus")
# nbgrader's classes whose work the workbook does itself, by module. The settings of every other
# class reach nbgrader's own code.
REPLACED = {
    "coursedir": "CourseDirectory",
    "converters": "BaseConverter Autograde GenerateAssignment GenerateFeedback",
    "plugins": "LateSubmissionPlugin ExtractorPlugin FileNameCollectorPlugin",
    "exchange": "ExchangeFactory ExchangeCollect",
    "apps": "ExportApp ZipCollectApp",
    "preprocessors": "AssignLatePenalties DeduplicateIds Execute GetGrades IgnorePattern "
    "IncludeHeaderFooter InstantiateTests LimitOutput OverwriteCells OverwriteKernelspec "
    "SaveAutoGrades SaveCells",
}
# Their settings that still have their usual effect.
HONOURED = {
    "CourseDirectory": "course_id groupshared ignore include max_dir_size max_file_size "
    "solution_directory",
    "BaseConverter": "force",
    "Autograde": "force",
    "GenerateAssignment": "force permissions",
    "GenerateFeedback": "force",
    "ExchangeFactory": "exchange fetch_assignment fetch_feedback list release_assignment submit",
    "ExchangeCollect": "update",
    "Execute": "timeout",
}
INSTEAD = {
    "AssignLatePenalties": "Set the late policy with c.Deadlines.",
    "LateSubmissionPlugin": "Set the late policy with c.Deadlines.",
    "Execute": "Set limits on students' code with c.Limits.",
    "LimitOutput": "Set c.Limits.output_kb.",
    "IncludeHeaderFooter": "Put those cells in the master.",
    "CourseDirectory": "The names of a course's folders and gradebook are fixed.",
}
# nbgrader's Execute takes the settings of the classes that it is built on.
SAME_AS = {"ExecutePreprocessor": "Execute", "NotebookClient": "Execute"}


def site_config() -> Config:
    """The settings of this machine, this environment and this user."""
    config = Config()
    for folder in reversed(jupyter_config_path()):
        config.merge(_config_in(Path(folder)))
    return config


def load_config(root: Path) -> Config:
    config, own = site_config(), _config_in(root)
    config.merge(own)
    if own.CourseDirectory.get("root") is None:
        raise WorkbookError(
            f"Put the line `plug_in(c, __file__)` back at the end of {CONFIG_FILE}."
        )
    for section in own:
        if section not in OWN_SECTIONS and (meant := _misspelling_of(section)):
            raise WorkbookError(f"Fix {CONFIG_FILE}: it has c.{section}. Did you mean c.{meant}?")
    for section, name in _ignored(config, root):
        where = CONFIG_FILE if name in own[section] else f"this machine's own {CONFIG_FILE}"
        advice = INSTEAD.get(SAME_AS.get(section, section), "")
        refusal = f"The workbook cannot follow c.{section}.{name}. Remove it from {where}."
        raise WorkbookError(f"{refusal} {advice}".strip())
    return config


def _config_in(folder: Path) -> Config:
    config = Config()
    # The course's JSON file comes first here, so that a setting which it would hide is refused.
    for name, loader in ((WIRING_FILE, JSONFileConfigLoader), (CONFIG_FILE, PyFileConfigLoader)):
        if (path := folder / name).is_file():
            try:
                config.merge(loader(name, path=str(folder)).load_config())
            except WorkbookError:
                raise
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                lines = [f", line {each.lineno}" for each in frames if each.filename == str(path)]
                cause = f"{type(error).__name__}: {error}"
                raise WorkbookError(f"Fix {path}{''.join(lines[:1])}: {cause}.") from error
    return config


def _misspelling_of(section: str) -> str | None:
    return next(iter(difflib.get_close_matches(section, OWN_SECTIONS, cutoff=0.85)), None)


def _ignored(config: Config, root: Path) -> Iterator[tuple[str, str]]:
    ours = PLUGINS | {"CourseDirectory": {"root": str(root), "db_url": gradebook_url(root)}}
    modules = {each: module for module, classes in REPLACED.items() for each in classes.split()}
    for section, settings in config.items():
        owner = SAME_AS.get(section, section)
        for name, value in settings.items() if owner in modules else ():
            if name in HONOURED.get(owner, "").split() and section != "NotebookClient":
                continue
            fixed = ours.get(owner, {})
            if value != (fixed[name] if name in fixed else _default(modules[owner], owner, name)):
                yield section, name


def _default(module: str, section: str, name: str) -> Any:
    """Importing nbgrader is slow, so this is asked only about a setting that may be refused."""
    trait = getattr(import_module(f"nbgrader.{module}"), section).class_traits().get(name)
    return trait.default() if trait else ...
