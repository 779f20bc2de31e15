"""The settings for Canvas's API. The token is not one of them, so that it is never stored."""

from traitlets import CInt, Unicode
from traitlets.config import Configurable

TOKEN_VARIABLE = "CANVAS_TOKEN"


class Canvas(Configurable):
    """Set these in nbgrader_config.py, as `c.Canvas.<name>`."""

    url = Unicode("", help="Such as https://canvas.example.edu.").tag(config=True)
    course_id = CInt(0, min=0, help="The number after /courses/ in its address.").tag(config=True)
