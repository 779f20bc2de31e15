"""Finding what a student typed in a cell that was not theirs to fill."""

import ast
import io
import re
import tokenize
from contextlib import suppress
from functools import cache

from nbformat import from_dict
from nbgrader.utils import compute_checksum

from grader.notebooks.master import Master
from grader.notebooks.outline import Cell
from grader.notebooks.stubs import without_additions
from grader.notebooks.wording import is_released_text
from grader.repair.matching import same_text
from grader.repair.reading import SubmittedCell

MAX_BAD_LINES = 20
MAX_PARSED_LENGTH = 100_000
# A shorter string is more likely a label than an answer.
MIN_SENTENCE_WORDS = 6
COLAB_BADGE = re.compile(r"<a href=[^<>]*>\s*<img [^<>]*>\s*</a>")


def is_as_released(planned: Cell, copy: SubmittedCell) -> bool:
    """Its checksum shows this even if the master has changed since the student fetched it."""
    if same_text(copy.source, planned.stub) or is_given_text(copy):
        return True
    if not copy.checksum or "nbgrader" not in planned.metadata:
        return False
    node = {"cell_type": planned.cell_type, "source": copy.source, "metadata": planned.metadata}
    return compute_checksum(from_dict(node)) == copy.checksum


def is_given_text(cell: SubmittedCell) -> bool:
    return cell.cell_type != "code" and is_released_text(cell.source, cell.stamp)


def added_to(planned: Cell, source: str) -> str:
    """The lines that the hand-out's cell lacks, and what was typed at the end of one it has."""
    given = {line.strip() for line in planned.stub.splitlines()}
    found = []
    for line in without_additions(source).splitlines():
        if line.strip() and line.strip() not in given:
            starts = [each for each in given if len(each) > 20 and line.startswith(f"{each} ")]
            found.append(line.removeprefix(max(starts, key=len)).lstrip() if starts else line)
    return "\n".join(found)


def imports_in(source: str) -> list[str]:
    """Each import as a statement by itself, with any `try` or `if` around it."""
    found = []
    for node in _parse_what_can_be(source):
        if isinstance(node, ast.Import):
            found += [ast.unparse(ast.Import([name])) for name in node.names]
        elif isinstance(node, ast.ImportFrom | ast.Try | ast.If | ast.With) and any(
            isinstance(each, ast.Import | ast.ImportFrom) for each in ast.walk(node)
        ):
            with suppress(RecursionError):
                found.append(ast.unparse(node))
    return found


def own_words(master: Master, cell_type: str, source: str) -> str:
    """A cell's prose, without the master's. In code, that is its comments and sentences."""
    text = _prose_in_code(source) if cell_type == "code" else COLAB_BADGE.sub("", source)
    given = _given_lines(master)
    return "\n".join(line for line in text.splitlines() if line.strip() not in given)


def _prose_in_code(source: str) -> str:
    if len(source) > MAX_PARSED_LENGTH:
        return source
    found = []
    try:
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT:
                found.append(token.string.lstrip("# "))
    except (tokenize.TokenError, SyntaxError):
        return source
    try:
        nodes = list(ast.walk(ast.parse(re.sub(r"^(\s*)[%!].*", r"\1pass", source, flags=re.M))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return source
    strings = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    for node in (node for node in nodes if isinstance(node, ast.JoinedStr)):
        strings.append(ast.get_source_segment(source, node) or "")
    return "\n".join([*found, *(s for s in strings if len(s.split()) >= MIN_SENTENCE_WORDS)])


@cache
def _given_lines(master: Master) -> set[str]:
    texts = [cell.stub for cell in master.cells]
    code = [cell for cell in master.cells if cell.cell_type == "code"]
    texts += [_prose_in_code(cell.stub) for cell in code]
    texts += [_prose_in_code(cell.source) for cell in code if cell.is_answer]
    return {"", *(line.strip() for text in texts for line in text.splitlines())}


def _parse_what_can_be(source: str) -> list[ast.stmt]:
    """A magic, or a line with a mistake, is passed over."""
    lines = source[:MAX_PARSED_LENGTH].split("\n")
    for _ in range(MAX_BAD_LINES):
        try:
            return ast.parse("\n".join(lines)).body
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            indent = lines[index].removesuffix(lines[index].lstrip())
            lines[index] = "" if isinstance(error, IndentationError) else f"{indent}pass"
        except (ValueError, RecursionError, MemoryError):
            break
    return []
