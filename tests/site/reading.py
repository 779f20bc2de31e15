"""Reading a built site as a browser would."""

import zipfile
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup


def pages_of(site):
    return {path: BeautifulSoup(path.read_text(), "html.parser") for path in site.rglob("*.html")}


def broken_links(pages):
    """Anything that a page loads from elsewhere counts too, since it would fail offline."""
    ids = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        for tag in page.select("[href], [src], form[action]"):
            address = tag.get("href") or tag.get("src") or tag.get("action") or ""
            url = urlsplit(address)
            if url.scheme or url.netloc:
                is_sound = tag.name == "a" or url.scheme == "data"
            else:
                target = (path.parent / unquote(url.path)).resolve() if url.path else path
                anchors = {"", *ids.get(target, ())}
                is_sound = target.is_file() and unquote(url.fragment) in anchors
            if not is_sound:
                yield path.name, address


def zipped_files(site):
    for path in site.rglob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            yield from ((name, archive.read(name)) for name in archive.namelist())
