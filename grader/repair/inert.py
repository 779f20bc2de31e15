"""Making a student's markup harmless. Formgrader shows Markdown and outputs as they come."""

import base64
import re
from typing import Any
from urllib.parse import quote

PICTURES = {
    "image/png": b"\x89PNG\r\n\x1a\n",
    "image/jpeg": b"\xff\xd8\xff",
    "image/gif": b"GIF8",
    "image/webp": b"RIFF",
    "image/bmp": b"BM",
}
# Colab puts a pasted picture into the text.
EMBEDDED = re.compile(r"data:(image/\w+);base64,([A-Za-z0-9+/=]+)")
NOT_SHOWN = "*A picture here is in a form that cannot be shown. It is in the submitted notebook.*"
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


def inert_cell(source: str, attachments: dict[str, Any]) -> tuple[str, dict[str, dict[str, str]]]:
    """Text with its pictures, such as a photograph of working. Each picture is shown somewhere."""
    bundles = dict(attachments)

    def attach(embedded: re.Match[str]) -> str:
        bundles[name := f"pasted-{len(bundles)}"] = {embedded[1]: embedded[2]}
        return f"attachment:{name}"

    source = EMBEDDED.sub(attach, source)
    kept = {}
    for number, (name, bundle) in enumerate(bundles.items()):
        if not (shown := _first_picture(bundle)):
            source += f"\n\n{NOT_SHOWN}"
            continue
        safe = name if re.fullmatch(r"[\w.-]+", name, re.ASCII) else f"picture-{number}"
        kept[safe] = shown
        for form in (name, quote(name, errors="replace"), name.replace(" ", "%20")):
            for link in (f"](attachment:{form})", f"](<attachment:{form}>)"):
                source = source.replace(link, f"](attachment:{safe})")
        if f"](attachment:{safe})" not in source:
            source += f"\n\n![picture](attachment:{safe})"
    return inert_markdown(source), kept


def _first_picture(bundle: Any) -> dict[str, str]:
    """Go by the content, since a screenshot's stated type is often wrong."""
    for encoded in bundle.values() if isinstance(bundle, dict) else ():
        try:
            content = base64.b64decode("".join(encoded))
        except (TypeError, ValueError):
            continue
        for kind in PICTURES:
            if shown := picture(content, kind):
                return {kind: shown}
    return {}
