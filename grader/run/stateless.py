"""Showing from a notebook's source that a function cannot store its arguments.

Such a function needs no fork, which would cost a quarter of a notebook's grading time. Whatever is
not listed here counts as able to store them, and costs only that fork.
"""

import ast
import builtins
import dis
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType

MAX_SOURCE_LENGTH = 10_000
# None of these reaches a file, a hook, a frame, another module or uninitialised memory.
ATTRIBUTES = """
    T abs add all any append arange argmax argmin argsort array array_split asarray astype average
    axhline axvline bar barh bincount ceil clip column_stack concatenate copy corrcoef count cov
    cumsum delete diag diff dot exp extend eye figure flatten floor full get grid hstack index inf
    inv isclose isdisjoint isnan items keys legend linalg linspace log log10 log2 lstsq matrix max
    maximum mean median min minimum minorticks_off multiply nan nanmedian nanquantile nansum ndim
    norm ones ones_like pi plot polyfit polyval pop power prod ptp ravel reshape round scatter
    set_title set_xlabel set_ylabel shape show sign size solve sort split sqrt square std subplots
    subtract sum title tolist transpose unique values var vstack where xlabel xlim xscale xticks
    ylabel ylim yscale zeros zeros_like coef_ intercept_ fit fit_transform predict predict_proba
    score transform decision_function tree_ feature threshold close gca gcf tight_layout
"""
BUILTINS = """
    abs all any bool dict divmod enumerate filter float int isinstance len list map max min pow
    next print range reversed round set sorted str sum tuple zip NotImplementedError ValueError
"""
# Their capitalised names are tables and models.
IMPORTABLE = ("lessonkit.data.lectures", "sklearn.linear_model", "sklearn.preprocessing")
MATHS = {("numpy", "np"), ("math", None)}
ALLOWED_ATTRIBUTES, ALLOWED_BUILTINS = set(ATTRIBUTES.split()), set(BUILTINS.split())
# With IPython's own names.
BARRED_NAMES = {*vars(builtins), "get_ipython", "In", "Out", "exit", "quit"} - ALLOWED_BUILTINS
BARRED_NODES = ast.Global | ast.ClassDef | ast.AsyncFunctionDef | ast.Try | ast.Match | ast.Delete


@dataclass
class Facts:
    """About one cell."""

    # How it binds each name: "maths", "function", "data" from the course, or "other".
    bindings: list[tuple[str, str]] = field(default_factory=list)
    # For each function, the global names that it uses.
    uses: list[tuple[str, set[str]]] = field(default_factory=list)
    # Names with an attribute that is not listed, as in `cars.mpg`. They must be the course's data.
    tables: set[str] = field(default_factory=set)


class StatelessCheck:
    """It is shown each cell before that runs."""

    def __init__(self, is_plain: bool = True) -> None:
        # Every cell so far keeps to what is listed.
        self.is_plain = is_plain
        self._kinds: dict[str, set[str]] = {}
        self._uses: dict[str, set[str]] = {}
        self._tables: set[str] = set()

    def add(self, source: str, is_courses: bool) -> None:
        facts = _facts(source, is_courses) if self.is_plain else None
        if facts:
            for name, kind in facts.bindings:
                self._kinds.setdefault(name, set()).add(kind)
            for name, used in facts.uses:
                self._uses.setdefault(name, set()).update(used)
            self._tables |= facts.tables
        self.is_plain = bool(facts) and all(self._kinds.get(n) == {"data"} for n in self._tables)

    def holds_for(self, function: str) -> bool:
        """It uses nothing but its own variables, maths, and functions of which the same is true."""
        if not self.is_plain:
            return False
        waiting, seen = {function}, set()
        while waiting:
            seen.add(name := waiting.pop())
            kinds = self._kinds.get(name, set() if name in ALLOWED_BUILTINS else {"unknown"})
            if name == "_" or kinds - {"function", "maths"}:
                return False
            waiting |= self._uses.get(name, set()) - seen
        return True


@lru_cache(maxsize=256)
def _facts(source: str, is_courses: bool) -> Facts | None:
    """None unless the cell is plain Python that keeps to what is listed."""
    if len(source) > MAX_SOURCE_LENGTH:
        return None
    facts = Facts()
    try:
        statements = ast.parse(source).body
        # IPython may take a lone expression, such as `who`, for a magic.
        is_lone = len(statements) == 1 and isinstance(statements[0], ast.Expr)
        if is_lone and not is_courses and not re.match(r"(print|plt\.\w+)\(", source):
            return None
        for statement in statements:
            nodes = list(ast.walk(statement))
            if not is_courses and not _keeps_to_the_lists(nodes, facts):
                return None
            if isinstance(statement, ast.FunctionDef) and _has_no_state(statement, nodes):
                code = compile(ast.Module([statement], []), "cell", "exec")
                facts.bindings.append((statement.name, "other" if is_courses else "function"))
                facts.uses.append((statement.name, set(_globals_in(code))))
            else:
                facts.bindings += [pair for node in nodes for pair in _bound(node, is_courses)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return facts


def _keeps_to_the_lists(nodes: list[ast.AST], facts: Facts) -> bool:
    tables: set[str] = set()
    if not all(_is_allowed(node, tables) for node in nodes):
        return False
    if not tables:
        return True
    facts.tables |= tables
    # An argument or a local variable with a table's name could hold anything.
    rebound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return tables.isdisjoint(rebound | {name for n in nodes for name, _ in _bound(n, False)})


def _is_allowed(node: ast.AST, tables: set[str]) -> bool:
    match node:
        case ast.Name(id=name):
            return name == "_" or not (name.startswith("_") or name in BARRED_NAMES)
        case ast.Attribute(ctx=ast.Load(), attr=name) if name in ALLOWED_ATTRIBUTES:
            return True
        case ast.Attribute(ctx=ast.Load(), attr=name, value=ast.Name(id=table)):
            tables.add(table)
            return not name.startswith("_")
        case ast.Import(names=names):
            return all((each.name, each.asname) in MATHS for each in names)
        case ast.ImportFrom(module=module, names=names):
            return module in IMPORTABLE and all(each.name[0].isupper() for each in names)
        case ast.keyword(arg=name):
            return name not in (None, "where")  # NumPy leaves the other places uninitialised.
    return not isinstance(node, ast.Attribute | BARRED_NODES)


def _has_no_state(function: ast.FunctionDef, nodes: list[ast.AST]) -> bool:
    if function.decorator_list or any(isinstance(n, ast.ImportFrom | ast.NamedExpr) for n in nodes):
        return False
    defaults = [*function.args.defaults, *filter(None, function.args.kw_defaults)]
    return all(isinstance(each, ast.Constant) for each in defaults)


def _bound(node: ast.AST, is_courses: bool) -> Iterator[tuple[str, str]]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()):
            yield name, "data" if is_courses else "other"
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name, "other"
        case ast.Import(names=names):
            for each in names:
                kind = "maths" if (each.name, each.asname) in MATHS else "other"
                yield each.asname or each.name.partition(".")[0], kind
        case ast.ImportFrom(names=names):
            for each in names:
                if each.name == "*":
                    raise ValueError("it may bind any name")
                yield each.asname or each.name, "data" if each.name.isupper() else "other"


def _globals_in(code: CodeType) -> Iterator[str]:
    yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_in(inner)
