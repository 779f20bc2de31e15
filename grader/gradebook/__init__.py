"""nbgrader's gradebook, with a few tables of ours for what it has no place for."""

RESULTS_TABLE = "workbook_result"
BUSY_SECONDS = 30
