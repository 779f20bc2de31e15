"""Bringing a stored course to the installed version."""
