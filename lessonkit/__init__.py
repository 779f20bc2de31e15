"""What a student's notebook imports: data, personal numbers, self-checks, twins and explorers."""

from lessonkit import kernel, practice
from lessonkit.checks import check, progress
from lessonkit.content import find_content
from lessonkit.display import table, welcome
from lessonkit.practice import try_another

__all__ = ["check", "progress", "table", "try_another", "welcome"]


def __getattr__(name: str) -> practice.Practice:
    """`lessonkit.twin` is the twin that was dealt last."""
    if name == "twin":
        return practice.latest
    raise AttributeError(f"module 'lessonkit' has no attribute {name!r}")


find_content()
kernel.watch_the_kernel()
