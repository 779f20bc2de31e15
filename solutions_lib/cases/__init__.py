"""Each topic's seeded inputs for marking functions."""

from typing import Any


class Case:
    """One call of a student's function.

    Feedback shows the label, as in "It goes wrong on a single row", and never the arguments.
    """

    def __init__(self, label: str, *arguments: Any) -> None:
        self.label = label
        self.arguments = arguments
