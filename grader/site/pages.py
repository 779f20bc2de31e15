"""The pages about the whole course, cut down to the units that it uses."""

import re
from collections.abc import Iterator
from functools import partial

from grader.site.cells import fenced
from grader.site.units import UnitPage

TABLE = re.compile(r"^\|.*\n\|[-:| ]+\n(?:\|.*\n)*", re.M)
SECTION_START = re.compile(r"^(?=#{1,3} )", re.M)
UNIT_HEADING = re.compile(r"### +(\S+) *\n")
WELCOME = """\
You can read each lesson here, with its figures. You do not need Python for that.

To run a lesson and do its assignment, download the unit's hand-out and unzip it. Then open its
notebooks in JupyterLab. Keep them in their folder."""

Rows = list[list[str]]


def home(title: str, units: list[UnitPage], others: list[str]) -> str:
    literal = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(title.split()))
    rows = [["Unit", "Hand-out"], *([unit.link(), unit.download()] for unit in units)]
    menus = [
        fenced("{toctree}", "\n".join([":hidden:", *options, "", *files]))
        for options, files in (([], others), ([":caption: Units"], [u.file for u in units]))
        if files
    ]
    return "\n\n".join([f"# {literal}", WELCOME, _table(rows), *menus])


def syllabus(text: str, units: list[UnitPage], all_units: list[str]) -> str:
    """The units' sections go, in the course's order, where the first of them was."""
    kept: list[str] = []
    own, place = {}, None
    for section in SECTION_START.split(text + "\n"):
        heading = UNIT_HEADING.match(section)
        name = heading[1] if heading else ""
        if heading and (name in all_units or re.fullmatch(r"\d+_\S+", name)):
            own[name] = section[heading.end() :]
            place = len(kept) if place is None else place
        elif all(_plan_holds(_rows(table), units) for table in TABLE.findall(section)):
            kept.append(TABLE.sub(partial(_used_rows, units), section))
    if place is not None:
        kept[place:place] = [
            f"### {unit.title}\n\n{unit.link('Go to this unit')}\n"
            + TABLE.sub(partial(_with_links, unit), own.get(unit.name) or own.get(unit.alias, ""))
            + "\n"
            for unit in units
        ]
    return "".join(kept)


def glossary(text: str, units: list[UnitPage]) -> str:
    """Each term becomes an entry that the search can lead to."""

    def entries(rows: Rows) -> Iterator[str]:
        for term, meaning, name in rows:
            if unit := _called(name, units):
                yield f"{term}\n  {meaning} (Lesson: {unit.link()})"

    def as_list(table: re.Match[str]) -> str:
        rows = _rows(table[0])
        if {len(row) for row in rows} != {3}:
            return table[0]
        return fenced("{glossary}", "\n\n".join(entries(rows[1:]))) + "\n"

    return TABLE.sub(as_list, text + "\n")


def _plan_holds(rows: Rows, units: list[UnitPage]) -> bool:
    """A term plan is wrong if the course leaves out one of its units, or has another order."""
    if rows[0][:2] != ["Week", "Units"]:
        return True
    planned = [_called(n, units) for row in rows[1:] for n in re.findall(r"\d+", "".join(row[1:2]))]
    places = [units.index(unit) for unit in planned if unit]
    return len(places) == len(planned) and places == sorted(places)


def _used_rows(units: list[UnitPage], table: re.Match[str]) -> str:
    header, *rows = _rows(table[0])
    if "Unit" not in header:
        return table[0]
    kept = []
    for row in rows:
        cells = dict(zip(header, row))
        if unit := _called(cells.get("Unit", ""), units):
            kept.append(_linked(header, row, unit))
        elif not cells.get("Unit", "")[:1].isdigit():
            kept.append(row)
    return _table([header, *kept]) if kept else ""


def _with_links(unit: UnitPage, table: re.Match[str]) -> str:
    header, *rows = _rows(table[0])
    return _table([header, *(_linked(header, row, unit) for row in rows)])


def _linked(header: list[str], row: list[str], unit: UnitPage) -> list[str]:
    links = {"Unit": unit.link, "Lesson section": unit.section_link}
    return [links[name](cell) if name in links else cell for name, cell in zip(header, row)]


def _called(name: str, units: list[UnitPage]) -> UnitPage | None:
    return next((unit for unit in units if unit.is_called(name)), None)


def _rows(table: str) -> Rows:
    header, _, *lines = table.splitlines()
    return [
        [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().removesuffix("|"))[1:]]
        for line in (header, *lines)
    ]


def _table(rows: Rows) -> str:
    ruled = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "".join(f"| {' | '.join(row)} |\n" for row in ruled)
