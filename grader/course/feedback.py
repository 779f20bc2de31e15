"""The settings for feedback."""

from traitlets import Int
from traitlets.config import Configurable


class Feedback(Configurable):
    """Set these in nbgrader_config.py, as `c.Feedback.<name>`."""

    tries = Int(3, min=0, help="Attempts that get feedback before the deadline.").tag(config=True)
