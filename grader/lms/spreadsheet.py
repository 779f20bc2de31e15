"""Reading and writing the text files that spreadsheets open."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import chardet

from grader.course.files import atomic_write
from grader.errors import WorkbookError
from grader.wording import squashed

MAX_ROSTER_BYTES = 20 * 2**20
MAX_TITLE_ROWS = 30
DELIMITERS = ",;\t|"
NO_VALUE = {"", "-", "n/a", "#n/a", "null"}
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠].", re.S)
CellValue = str | float | None
# Words that say where a row is, and its cells.
Line = tuple[str, list[str]]


@dataclass
class Row:
    where: str
    # By header, in its squashed form.
    cells: dict[str, str]

    def __getitem__(self, header: str) -> str:
        return self.cells.get(squashed(header), "")

    def values(self, *headers: str) -> list[str]:
        return [self[each] for each in headers if self[each].casefold() not in NO_VALUE]

    def first(self, *headers: str) -> str:
        return next(iter(self.values(*headers)), "")


@dataclass
class Spreadsheet:
    path: Path
    headers: list[str]
    rows: list[Row]

    def among(self, *headers: str) -> list[str]:
        """Those of these headers that the table has, as it spells them."""
        spelt = {squashed(header): header for header in self.headers}
        return [spelt[key] for key in map(squashed, headers) if key in spelt]


def read_lines(path: Path, is_header: Callable[[list[str]], bool] = any) -> Iterator[Line]:
    """The header and each later row that is not empty; nothing if there is no header."""
    text, found = _read_text(path), []
    for delimiter in DELIMITERS:
        lines = _lines(path, text, delimiter)
        # A title may come before the header.
        if header := next((e for e in islice(lines, MAX_TITLE_ROWS) if is_header(e[1])), None):
            found.append((len(header[1]), chain([header], lines)))
    # The file's delimiter is the one that divides its header most.
    return max(found, key=lambda each: each[0])[1] if found else iter(())


def _read_text(path: Path) -> str:
    if path.stat().st_size > MAX_ROSTER_BYTES:
        raise WorkbookError(
            f"{path.name} is larger than the limit of {MAX_ROSTER_BYTES // 2**20} MB for a roster; "
            "remove the columns that do not identify students."
        )
    content = path.read_bytes()
    encoding = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=MAX_ROSTER_BYTES,
        prefer_superset=True,
    )["encoding"]
    if not encoding:
        raise WorkbookError(f"{path.name} is not a text file. Save it as CSV and try again.")
    try:
        return content.decode(encoding)
    except UnicodeError as error:
        raise _damaged(path, error) from error


def _lines(path: Path, text: str, delimiter: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield f"{path.name}, line {reader.line_num}", cells
    except csv.Error as error:
        raise _damaged(path, error) from error


def _damaged(path: Path, error: Exception) -> WorkbookError:
    return WorkbookError(f"{path.name} is damaged ({error}). Save it again as CSV.")


def table_of(path: Path, headers: list[str], lines: Iterable[Line]) -> Spreadsheet:
    keys = [squashed(header) for header in headers]
    rows = []
    for where, cells in lines:
        if any(cells[len(keys) :]):
            raise WorkbookError(
                f"{where} has more cells than the header. Put a name with a comma in quotes."
            )
        if cells != headers:
            # Of two columns with one header, the first counts.
            rows.append(Row(where, dict(reversed(list(zip(keys, cells))))))
    return Spreadsheet(path, headers, rows)


def table_bytes(rows: Iterable[Sequence[CellValue]], encoding: str = "utf-8") -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode(encoding)


def write_table(path: Path, rows: Iterable[Sequence[CellValue]], encoding: str = "utf-8") -> None:
    atomic_write(path, table_bytes(rows, encoding))


def _inert(cell: CellValue) -> CellValue:
    """A spreadsheet shows a cell that starts with an apostrophe, and never runs it."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def figure(number: float | None) -> str:
    return "" if number is None else f"{round(number, 4):.10g}"
