"""The names of a course's files and folders."""

from pathlib import Path
from urllib.parse import quote

CONFIG_FILE = "nbgrader_config.py"
# nbgrader reads this too, and goes on reading it when the other has an error.
WIRING_FILE = "nbgrader_config.json"
STAMP_FILE = "workbook.json"
# Present from the second term on. Its text is part of the seed of every personal number.
TERM_FILE = "lessonkit/personal/term.txt"
GRADEBOOK_FILE = "gradebook.db"
DESK_SECRET_FILE = ".desk-secret"
LOCK_FILE = ".grading.lock"
WATCH_LOCK_FILE = ".watch.lock"
STAGING_PREFIX = ".staging-"

SOURCE, LESSONS, RELEASE, HANDOUTS = "source", "course/lessons", "release", "handouts"
SUBMITTED, AUTOGRADED, FEEDBACK = "submitted", "autograded", "feedback"
ATTEMPTS, UNMATCHED, ROSTERS, EXPORTS = "attempts", "unmatched", "rosters", "exports"
EXCHANGE, BACKUPS, COLLECTIONS = "exchange", "backups", "collections"
SITE, SITE_CACHE = "site", ".site-cache"
# What the workbook writes, as against what an instructor edits.
GENERATED = (
    RELEASE, HANDOUTS, SUBMITTED, AUTOGRADED, FEEDBACK, ATTEMPTS, UNMATCHED, ROSTERS, EXPORTS,
    EXCHANGE, BACKUPS, COLLECTIONS, GRADEBOOK_FILE, SITE,
)  # fmt: skip

# In a hand-out.
LESSON_FILE = "lesson.ipynb"

# Beside a submission.
RECEIPT_FILE = ".receipt.json"
TIMESTAMP_FILE = "timestamp.txt"
SECRET_FILE = "submission_secret.txt"
# nbgrader's exchange needs these again when it returns feedback.
EXCHANGE_FILES = (TIMESTAMP_FILE, SECRET_FILE)

# The folder that holds the installed packages, `grader` and `lessonkit`.
INSTALLED = Path(__file__).parents[2]


def supplied_course() -> Path:
    """A wheel carries the course inside this package; a checkout has it alongside."""
    bundled = INSTALLED / "grader" / "bundled"
    return bundled if bundled.is_dir() else INSTALLED


def gradebook_url(root: Path) -> str:
    return f"sqlite:///{quote(str(root / GRADEBOOK_FILE))}"
