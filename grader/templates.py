"""Loading the template of a page, with everything in it escaped by default."""

from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from lessonkit.display import code_spans


def page_template(package: str, **filters: Callable[..., Any]) -> Template:
    environment = Environment(
        loader=PackageLoader(package, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(filters, spans=lambda text: Markup(code_spans(text)))
    return environment.get_template("page.html.j2")
