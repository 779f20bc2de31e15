"""Loading the templates of pages, with everything in them escaped by default."""

from collections.abc import Callable, Sequence
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from lessonkit.display import code_spans


def templates_in(packages: Sequence[str], **filters: Callable[..., Any]) -> Environment:
    """Of two templates with one name, the first package's is used."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package, "") for package in packages]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(filters, spans=lambda text: Markup(code_spans(text)))
    return environment


def page_template(package: str, **filters: Callable[..., Any]) -> Template:
    return templates_in([package], **filters).get_template("page.html.j2")
