"""A term in miniature, with a simulated class."""
