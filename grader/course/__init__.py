"""A course folder, its settings and its masters."""
