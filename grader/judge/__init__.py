"""Grading: one notebook, one submission, a class, and the same through nbgrader."""
