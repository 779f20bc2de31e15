"""What each statement of a cell reads, sets and imports, found without running it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

LITERAL = (ast.Constant, ast.List, ast.Tuple, ast.UnaryOp, ast.unaryop, ast.expr_context)
DEFINITION = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
SCOPE = (*DEFINITION, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Statement:
    reads: frozenset[str]
    sets: frozenset[str]
    # The module behind each imported name. An import that is tried and caught is left out.
    imports: dict[str, str]
    is_definition: bool = False
    # The decimal places that it types or rounds to, if it does either.
    places: int | None = None


def statements(source: str) -> list[Statement]:
    """A cell that is not valid Python still shows which names it was meant to set."""
    try:
        return [_statement(node, source) for node in ast.parse(source).body]
    except (SyntaxError, ValueError, RecursionError):
        names = re.findall(r"^(?:def +(\w+)|(\w+) *=)", source, re.M)
        return [Statement(frozenset(), frozenset(map("".join, names)), {})]


def _statement(node: ast.stmt, source: str) -> Statement:
    inside = list(ast.walk(node))
    reads = {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    is_guarded = any(isinstance(each, ast.Try) for each in inside)
    imports = {} if is_guarded else dict(pair for each in inside for pair in _imports(each))
    sets = frozenset(_names_set(node))
    places = _places(node, inside, source)
    return Statement(frozenset(reads), sets, imports, isinstance(node, DEFINITION), places)


def _imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        for each in node.names:
            module = getattr(node, "module", None) or each.name
            yield each.asname or each.name.partition(".")[0], module.partition(".")[0]


def _names_set(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()):
            yield name
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            yield name
        case ast.Attribute(ast.Name(name), "append" | "extend"):
            yield name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name
    yield from (name for name, _ in _imports(node))
    if not isinstance(node, SCOPE):
        for child in ast.iter_child_nodes(node):
            yield from _names_set(child)


def _places(node: ast.stmt, inside: list[ast.AST], source: str) -> int | None:
    if not isinstance(node, ast.Assign):
        return None
    value = node.value
    if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("array") and value.args:
        value = value.args[0]
    if all(isinstance(each, LITERAL) for each in ast.walk(value)):
        typed = ast.get_source_segment(source, value) or ""
        # An empty list holds no typed number, and is filled in later.
        return max(map(len, re.findall(r"(?=\.?\d)\d*\.?(\d*)", typed)), default=None)
    # Rounding to make a decision or an index takes no digits from the result.
    deciding = [each for each in inside if isinstance(each, ast.Compare)]
    indexing = [each.slice for each in inside if isinstance(each, ast.Subscript)]
    harmless = {each for outer in (*deciding, *indexing) for each in ast.walk(outer)}
    rounded_to = [
        getattr([None, *call.args, *(each.value for each in call.keywords)][-1], "value", 0)
        for call in inside
        if isinstance(call, ast.Call)
        and ast.unparse(call.func).endswith("round")
        and call not in harmless
    ]
    return max((each if isinstance(each, int) else 0 for each in rounded_to), default=None)
