"""nbgrader's gradebook, with one table of ours for what grading found besides the marks."""

RESULTS_TABLE = "workbook_result"
BUSY_SECONDS = 30
