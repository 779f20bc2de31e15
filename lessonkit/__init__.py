"""What a student's notebook imports: data, personal numbers, self-checks and explorers."""

from lessonkit.checks import check, progress
from lessonkit.content import find_content
from lessonkit.display import table, welcome

__all__ = ["check", "progress", "table", "welcome"]

find_content()
