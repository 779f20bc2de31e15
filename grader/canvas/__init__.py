"""Canvas by its API, as a source of work and a destination for grades and feedback."""
