"""Plugging the workbook into nbgrader. It changes nothing but the settings that it is given."""

from pathlib import Path

from traitlets.config import Config

from grader.course.layout import EXCHANGE, gradebook_url
from grader.course.plugins import PLUGINS
from grader.course.settings import site_config


def plug_in(c: Config, config_file: str) -> None:
    root = Path(config_file).resolve().parent
    c.CourseDirectory.setdefault("root", str(root))
    c.CourseDirectory.setdefault("db_url", gradebook_url(root))
    if "root" not in site_config().Exchange:
        c.Exchange.setdefault("root", str(root / EXCHANGE))
    for section, settings in PLUGINS.items():
        for name, plugin in settings.items():
            c[section].setdefault(name, plugin)
