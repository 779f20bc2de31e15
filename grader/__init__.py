"""Releases, grades and returns the assignments, as plugins to nbgrader."""
