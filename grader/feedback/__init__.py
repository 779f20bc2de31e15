"""A feedback page for each student."""
