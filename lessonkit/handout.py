"""The files that a release writes for the self-checks and the twins."""

import gzip
import json
from functools import lru_cache
from pathlib import Path
from typing import Any

CHECKS_FILE = "checks.json"
# The engine's version, and the modules that the grader has.
RELEASE_FILE = "lessonkit/handout.json"
TWINS_FILE = "lessonkit/twins.json.gz"
# In the checks, what is known of the whole notebook. No grade id can have a dot.
NOTEBOOK = ".notebook"


def folder() -> Path:
    """The hand-out that this lessonkit is in, or for an installed one the current folder."""
    beside = Path(__file__).parents[1]
    return beside if (beside / CHECKS_FILE).is_file() else Path.cwd()


def read(name: str) -> dict[str, Any]:
    """What a file of the hand-out holds, or nothing if it is missing or damaged."""
    try:
        return _parsed(name, (folder() / name).read_bytes())
    except (OSError, EOFError, ValueError):
        return {}


def questions() -> dict[str, Any]:
    return {key: each for key, each in read(CHECKS_FILE).items() if key != NOTEBOOK}


def notebook() -> dict[str, Any]:
    return read(CHECKS_FILE).get(NOTEBOOK, {})


@lru_cache(maxsize=4)
def _parsed(name: str, content: bytes) -> dict[str, Any]:
    return json.loads(gzip.decompress(content) if name.endswith(".gz") else content)
