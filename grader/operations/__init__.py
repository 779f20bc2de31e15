"""What the workbook does: one function for each. Commands, the desk and nbgrader all call these.

Each imports what is slow only when it needs it.
"""
