"""Markdown with maths, as HTML that runs nothing and fetches nothing."""

import html
from functools import lru_cache
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_FORMULA_LENGTH = 2_000
MATHML = (
    "math mi mn mo mrow mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover "
    "mtable mtr mtd mstyle mpadded mphantom"
)
MATHML_ATTRIBUTES = "display displaystyle mathvariant stretchy fence accent columnalign width"
CLEANER = nh3.Cleaner(
    tags=(nh3.ALLOWED_TAGS - {"a", "img", "area", "map"}) | set(MATHML.split()),
    attributes={tag: set(MATHML_ATTRIBUTES.split()) for tag in MATHML.split()},
)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        if len(latex) <= MAX_FORMULA_LENGTH:
            return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:
        pass  # A formula with a slip in it is shown as it was typed.
    return f"<code>{html.escape(latex)}</code>"


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, renderer=_mathml, double_inline=True, allow_labels=False)
)


@lru_cache(maxsize=1024)
def as_html(markdown: str) -> Markup:
    """Any HTML in the text is shown as text."""
    return Markup(CLEANER.clean(_MARKDOWN.render(markdown)))
