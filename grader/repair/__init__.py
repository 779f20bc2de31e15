"""From what a student handed in to the master's cells with the student's work in them."""
