"""A Sphinx extension: formulas that need no script, and no link or picture that is not there."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from grader.markup import as_html


def _inline_formula(writer: Any, node: nodes.Element) -> None:
    paragraph = str(as_html(f"${' '.join(node.astext().split())}$")).strip()
    writer.body.append(paragraph.removeprefix("<p>").removesuffix("</p>"))
    raise nodes.SkipNode


def _displayed_formula(writer: Any, node: nodes.Element) -> None:
    writer.body.append(str(as_html(f"$${' '.join(node.astext().split())}$$")))
    raise nodes.SkipNode


def _describe_outside_pictures(app: Sphinx, page: nodes.document) -> None:
    """Every picture of the course is in its page by now. Any other would have to be fetched."""
    for image in list(page.findall(nodes.image)):
        if not image["uri"].startswith("data:"):
            image.parent.replace(image, nodes.Text(image.get("alt", "")))


def _unlink_dead_ends(app: Sphinx, page: nodes.document, name: str) -> None:
    """A link to a file that is not on the site keeps its words."""
    anchors = {each for node in page.findall(nodes.Element) for each in node["ids"]}
    for link in list(page.findall(nodes.reference)):
        is_file = "refuri" in link and not (link.get("internal") or ":" in link["refuri"])
        if is_file or ("refid" in link and link["refid"] not in anchors):
            link.parent.replace(link, link.children)


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_inline_formula, None), (_displayed_formula, None))
    # Before Sphinx looks for the pictures' files.
    app.connect("doctree-read", _describe_outside_pictures, priority=100)
    app.connect("doctree-resolved", _unlink_dead_ends)
