"""The site of the supplied course: complete, with no broken link and no answer."""

import gzip
import json

import pytest
from playwright.sync_api import expect, sync_playwright

from grader.release.leaks import leaks
from tests.courses import make_course, workbook
from tests.every_unit.test_lesson import sources
from tests.every_unit.test_syllabus import GLOSSARY
from tests.journeys.test_browser import CHROMIUM
from tests.site.reading import broken_links, pages_of, zipped_files
from tests.support import UNITS, master_of

pytestmark = [pytest.mark.sweep, pytest.mark.xdist_group("whole_site")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("whole") / "course", UNITS)
    workbook(root, "site")
    return root / "site"


@pytest.fixture(scope="module")
def pages(site):
    return pages_of(site)


def test_no_link_or_anchor_is_broken(pages):
    assert len(pages) == len(UNITS) + 5
    assert list(broken_links(pages)) == []


def test_it_has_each_figure_explorer_term_and_hand_out(site, pages):
    for unit in UNITS:
        page, code = pages[site / "units" / f"{unit}.html"], sources(unit, "code")
        stills = sum("lessonkit.explorers" in cell for cell in code)
        figures = sum("show(" in cell for cell in code)
        assert len(page.select(".explorer img")) >= stills, unit
        assert len(page.select(".output img")) >= stills + figures > 0, unit
        assert all(image["alt"] for image in page.select("article img")), unit
        assert page.select_one("a[download]")["href"] == f"../handouts/{unit}.zip"
    assert len(pages[site / "glossary.html"].select(".glossary dt")) == len(GLOSSARY)


def test_each_formula_is_typeset(pages):
    for path, page in pages.items():
        for text in page.select_one("article").find_all(string=True):
            is_code = text.find_parent("pre") or text.find_parent("code", class_="literal")
            assert is_code or not {"\\", "$"} & set(text), (path.name, text)


def test_it_holds_no_answer(site, pages):
    texts = {str(path): page.get_text() for path, page in pages.items()}
    others = [path for path in site.rglob("*.*") if path.is_file() and path.suffix != ".zip"]
    files = [*((f"{path} as it is", path.read_bytes()) for path in others), *zipped_files(site)]
    for name, content in files:
        text = (gzip.decompress(content) if name.endswith(".gz") else content).decode("latin-1")
        if name.endswith(".ipynb"):
            cells = json.loads(content)["cells"]
            assert not any(cell.get("outputs") for cell in cells), name
            text = "\n".join("".join(cell["source"]) for cell in cells)
        texts[name] = text
    assert {f"{unit}/{unit}.ipynb" for unit in UNITS} <= texts.keys()
    distinct = {name: text for text, name in {text: name for name, text in texts.items()}.items()}
    assert list(leaks([c for unit in UNITS for c in master_of(unit).cells], distinct)) == []


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
def test_it_fits_a_phone_and_searches_with_no_server(site, pages):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        tab, faults = browser.new_page(viewport={"width": 375, "height": 700}, offline=True), []
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("requestfailed", lambda request: faults.append(request.url))
        for path in pages:
            tab.goto(path.as_uri())
            assert tab.evaluate("document.documentElement.scrollWidth") <= 375, path.name
        tab.goto(f"{(site / 'search.html').as_uri()}?q=sigmoid")
        tab.locator("#search-results a[href*='18_logistic_regression.html#']").first.click()
        expect(tab.locator("article h1")).to_contain_text("18. Logistic regression")
        assert faults == []
