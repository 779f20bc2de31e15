"""Making a student's markup harmless. Formgrader shows Markdown and outputs as they come."""

import base64
import re
from typing import Any

PICTURES = {"image/png": b"\x89PNG\r\n\x1a\n", "image/jpeg": b"\xff\xd8\xff"}
# A space after each of these leaves the text readable, and stops it being a tag, a link, a
# diagram or a MathJax command that reaches the page.
LIVE = re.compile(
    r"<(?=[A-Za-z/!?%])"
    r"|\](?=\((?!attachment:[\w.-]+\))|:)"
    r"|\\(?=href|url|style|class|cssId|unicode|require|mmlToken|def|let|(?:re)?new|bbox)"
    r"|mer(?=maid)|https?:(?=//)"
)


def inert_markdown(source: str) -> str:
    return LIVE.sub(r"\g<0> ", source)


def picture(content: bytes, kind: str = "image/png") -> str | None:
    """The picture in base 64, if it starts as one of its kind does."""
    return base64.b64encode(content).decode() if content.startswith(PICTURES[kind]) else None


def inert_attachments(attachments: dict[str, Any]) -> dict[str, dict[str, str]]:
    """The PNG and JPEG attachments, such as a photograph of working done on paper."""
    kept = {}
    for name, bundle in attachments.items():
        for kind in PICTURES:
            try:
                encoded = picture(base64.b64decode("".join(bundle[kind])), kind)
            except (LookupError, TypeError, ValueError):
                continue
            if encoded and re.fullmatch(r"[\w.-]+", name):
                kept[name] = {kind: encoded}
    return kept
