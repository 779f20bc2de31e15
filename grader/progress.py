"""Showing that long work is going on."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

Item = TypeVar("Item")


def with_progress(items: Iterable[Item], count: int, label: str) -> Iterator[Item]:
    """A progress bar on a terminal, and nothing in a log."""
    with click.progressbar(
        items, count, label, not sys.stderr.isatty(), show_pos=True, file=sys.stderr
    ) as bar:
        yield from bar
