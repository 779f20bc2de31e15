"""The templates of the class views, which the desk and the one-file report share."""

import re
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup

from grader.markup import as_html
from grader.report.progress import is_low, mean_share
from grader.report.questions import MIN_STUDENTS
from grader.results import SIGNS
from grader.templates import templates_in
from grader.wording import counted
from lessonkit.display import brief

STYLE_SHEET = Path(__file__).with_name("views.css")


def view_templates(*packages: str) -> Environment:
    """A page gives the views `address(view, *keys)`, `people` and `policy`.

    The views call the macros of actions.html.j2, which the desk replaces with its forms.
    """
    environment = templates_in(
        [*packages, "grader.report"],
        percent=lambda share: "–" if share is None else f"{share:.0%}",
        g=lambda number: "–" if number is None else f"{round(number, 4):g}".replace("-", "−"),
        # A first word such as x or np.dot keeps its case.
        sentence=lambda text: re.sub(r"^([a-z]{2,}|a) ", lambda word: word[0].capitalize(), text),
        counted=counted,
        markdown=as_html,
        inline=lambda text: Markup(re.sub("</?p>", "", as_html(text))),
        brief=brief,
        sign=SIGNS.get,
        mean_share=mean_share,
    )
    environment.tests["low"] = is_low
    environment.globals["least_students"] = MIN_STUDENTS
    return environment
