"""The settings that say what the course is."""

from traitlets import List, Unicode
from traitlets.config import Configurable


class Syllabus(Configurable):
    """Set these in nbgrader_config.py, as `c.Syllabus.<name>`."""

    title = Unicode("Supervised learning", help="The course's title.").tag(config=True)
    units = List(
        Unicode(), help='The units to use, in order, such as ["01", "03"]. Empty means all.'
    ).tag(config=True)
