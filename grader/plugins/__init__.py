"""nbgrader's commands and Formgrader's buttons, which run the workbook's own operations."""
