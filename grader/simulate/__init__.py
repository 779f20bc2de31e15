"""Simulated students, for trying the course out and for testing it."""
