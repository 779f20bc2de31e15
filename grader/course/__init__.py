"""A course folder: its layout, its settings and its content."""
