"""Telling which of the master's cells each submitted cell is."""

import re
from collections import Counter
from functools import cache

from grader.notebooks.master import Master
from grader.notebooks.outline import Cell, Role
from grader.notebooks.stubs import without_additions
from grader.repair.reading import SubmittedCell

DEFINITION = re.compile(r"^(?:def +(\w+)|([\w, ]+?) *=(?!=))", re.M)
Places = dict[SubmittedCell, int]


def same_text(a: str, b: str) -> bool:
    return a == b or _words(a) == _words(b)


def _words(source: str) -> str:
    return " ".join(without_additions(source).split())


def defined_names(source: str) -> set[str]:
    found = DEFINITION.findall("\n".join(line[:200] for line in source.splitlines()))
    return {name for pair in found for name in re.findall(r"\w+", " ".join(pair))}


def match(master: Master, cells: list[SubmittedCell]) -> Places:
    """The master's index for each cell that has one, by nbgrader id, cell id or text."""
    by_grade_id, by_id, by_text = _lookups(master)
    places = {}
    for cell in cells:
        place = by_grade_id.get(cell.grade_id, by_id.get(cell.id))
        if place is None:
            place = by_text.get((cell.cell_type, _words(cell.source)))
        if place is not None:
            places[cell] = place
    _drop_foreign_copies(master, places)
    return places


def match_the_rest(master: Master, cells: list[SubmittedCell], places: Places) -> None:
    """Find the answers that are still missing by their position and the names they define."""
    for index in sorted(set(range(len(master.cells))) - set(places.values())):
        if found := _find_by_content(master.cells[index], index, cells, places):
            places[found] = index


def gap_at(index: int, cells: list[SubmittedCell], places: Places) -> list[SubmittedCell]:
    """The unmatched cells that lie where the master's cell `index` belongs."""
    before = max((place for place in places.values() if place < index), default=-1)
    gap: list[SubmittedCell] = []
    inside = before < 0
    for cell in cells:
        if cell not in places:
            gap += [cell] if inside else []
        elif places[cell] != index:
            inside = places[cell] == before
    return gap


def resemblance(master: Master, places: Places) -> float:
    """The share of the master's cells, or of its answers, that the notebook has."""
    present = set(places.values())
    answers = {i for i, cell in enumerate(master.cells) if cell.is_answer}
    return max(len(present) / len(master.cells), len(present & answers) / max(1, len(answers)))


@cache
def _lookups(master: Master) -> tuple[dict[str, int], dict[str, int], dict[tuple[str, str], int]]:
    texts = [(cell.cell_type, _words(cell.stub)) for cell in master.cells]
    counts = Counter(texts)
    return (
        {cell.grade_id: i for i, cell in enumerate(master.cells) if cell.grade_id},
        {cell.id: i for i, cell in enumerate(master.cells)},
        {text: i for i, text in enumerate(texts) if counts[text] == 1 and text[1]},
    )


def _drop_foreign_copies(master: Master, places: Places) -> None:
    """Another assignment may use the same nbgrader id, but its checksum gives it away."""

    def expected(place: int) -> str:
        return master.cells[place].metadata.get("nbgrader", {}).get("checksum", "")

    genuine = {place for cell, place in places.items() if cell.checksum == expected(place)}
    for cell, place in list(places.items()):
        if place in genuine and cell.checksum not in ("", expected(place)):
            del places[cell]


def _find_by_content(
    wanted: Cell, index: int, cells: list[SubmittedCell], places: Places
) -> SubmittedCell | None:
    if wanted.role not in (Role.ANSWER, Role.OPEN):
        return None
    nearby = [cell for cell in gap_at(index, cells, places) if cell.cell_type == "code"]
    names = set(wanted.names) or defined_names(wanted.stub)
    anywhere = [c for c in cells if c.cell_type == "code" and c not in places and wanted.names]
    for candidates in (nearby, anywhere):
        if defining := [cell for cell in candidates if names & defined_names(cell.source)]:
            return defining[-1]
    return nearby[0] if nearby and not wanted.names else None
