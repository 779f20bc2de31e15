"""Maths that several units share. Nothing here imports a unit."""
