"""The IPython shell that a student's cells run in."""

import ast
import errno
import io
import re
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any

from IPython.core.display import HTML, TextDisplayObject
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from matplotlib.figure import Figure
from msgspec.structs import replace
from traitlets.config import Config

from grader.run import imports, inline, obstacles, pictures
from grader.run.messages import Obstacle, Output, Ran, Run
from lessonkit.plain import clean_text

MAX_FIGURES = 30
MAX_OUTPUTS = 200
NOT_RUN = "This command is not run during grading.\n"
INSTALLER = re.compile(r"\b(?:pip3?|conda|(?:micro)?mamba|uv|apt|apt-get)\b.* (?:un)?install\b")
COULD_NOT_RUN = re.compile(r"Permission denied|not (permitted|found|run|recognize)|No such file")
REPEATS = re.compile(r"^(?:\s*-[nr]\s*\d+)+|(?<=-[oq])(?:\s+-[nr]\s*\d+)+")
# Packages for drawing, and Colab's. A call to one by itself computes nothing for a later cell.
FOR_SHOW = ("seaborn", "plotly", "altair", "bokeh", "google")


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "StudentShell", kind: str) -> None:
        self._shell, self._kind = shell, kind

    def write(self, text: str) -> int:
        self._shell.emit(self._kind, text)
        return len(text)

    def close(self) -> None:
        """Later cells still print."""


class Results(DisplayHook):
    exec_result: Any = None

    def write_output_prompt(self) -> None: ...

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        StudentShell.instance().emit_bundle("result", format_dict)


class Displays(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        StudentShell.instance().emit_bundle("display", data)

    def clear_output(self, wait: bool = False) -> None: ...


class StudentShell(InteractiveShell):
    output_limit = 0
    runs_commands = False
    figures_left = MAX_FIGURES
    # Each cell sets these and `exec_result`. As traits, they would check and announce each value.
    last_execution_result: Any = None
    last_execution_succeeded: Any = True
    # Told of each statement before it starts, and of a limit that the process cannot go on from.
    on_statement: Callable[[int], None] = staticmethod(lambda _index: None)
    on_limit: Callable[[str], None] = staticmethod(lambda _limit: None)

    @classmethod
    def create(cls) -> "StudentShell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, displayhook_class=Results, display_pub_class=Displays)
        formats: Any = shell.display_formatter
        formats.active_types = ["text/plain", "image/png"]
        formats.formatters["image/png"].for_type(Figure, shell.draw)
        formats.formatters["text/plain"].for_type(TextDisplayObject, _as_text)
        for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
            shell.register_magic_function(shell.decline, "line", installer)
        timeit = shell.find_line_magic("timeit")

        def time_once(line: str, cell: str | None = None) -> Any:
            """Left alone, it repeats the code for some seconds of the clock."""
            return timeit(f"-n1 -r1 {REPEATS.sub('', line)}", cell, local_ns=shell.user_ns)

        shell.register_magic_function(time_once, "line_cell", "timeit")
        shell.db = {}  # `%cd` writes to it, and IPython's own is a folder outside the sandbox.
        shell.begin(Run(""))
        return shell

    def begin(self, request: Run) -> None:
        self._request, self._statement, self._room = request, 0, self.output_limit
        self._outputs: list[Output] = []
        self._error = ""
        self._outermost = True
        obstacles.met.clear()
        sys.stdin = io.StringIO()
        sys.stdout, sys.stderr = Stream(self, "stdout"), Stream(self, "stderr")

    def run(self, request: Run) -> Ran:
        self.begin(request)
        result = self.run_cell(request.source)
        if not result.success and not self._error:
            self._error = "The cell did not finish"
        inline.FigureManager.pyplot_show()
        return Ran(self._outputs, self._error, obstacles.met)

    def explain(self, error: BaseException) -> None:
        """Note the limit or the obstacle behind an error, unless it is the student's own."""
        if isinstance(error, MemoryError):
            self.on_limit("memory")
        if isinstance(error, OSError) and error.errno in (errno.EFBIG, errno.EMFILE):
            self.on_limit("files")
        if obstacle := obstacles.obstacle_behind(error):
            obstacles.note(obstacle)
        elif isinstance(error, NameError) and imports.starred:
            obstacles.note(imports.starred[-1])

    def transform_cell(self, raw_cell: str) -> str:
        python = self._as_python(raw_cell)
        # A kernel keeps its cells in `In`, and the probe reads them there.
        if self._outermost and isinstance(cells := self.user_ns.get("In"), list):
            cells.append(python)
        return python

    def _as_python(self, raw_cell: str) -> str:
        """Plain Python needs no search for magics, which takes longer than running most cells."""
        with suppress(SyntaxError, ValueError):
            match ast.parse(raw_cell).body:
                case [ast.Expr(ast.Call(ast.Attribute(ast.Name()) | ast.Name(id="print")))]:
                    return raw_cell
                case [ast.Expr()]:
                    pass  # One such as `ls` may be a magic without its percent sign.
                case _:
                    return raw_cell
        return super().transform_cell(raw_cell)

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython compiles each cell once more to find out."""
        may_wait = "await" in raw_cell or "async" in raw_cell
        return may_wait and super().should_run_async(raw_cell, **options)

    def _tee(self, channel: str) -> Any:
        return nullcontext()  # IPython would keep all that is printed, past any limit.

    async def run_ast_nodes(self, nodelist: list[ast.stmt], *args: Any, **kwargs: Any) -> Any:
        if not self._outermost:  # A cell magic such as %%capture comes through here again.
            return await super().run_ast_nodes(nodelist, *args, **kwargs)
        self._outermost = False
        wanted = kwargs.pop("interactivity", "last_expr")
        has_failed = False
        for index, node in enumerate(nodelist[: self._request.end]):
            if index == self._request.skip:
                continue
            self.on_statement(index)
            kwargs["interactivity"] = wanted if node is nodelist[-1] else "none"
            known = len(obstacles.met)
            fails = await super().run_ast_nodes([node], *args, **kwargs)
            new = obstacles.met[known:]
            if new and all(each.module in FOR_SHOW for each in new) and self._only_shows(node):
                obstacles.met[known:] = [replace(each, only_shows=True) for each in new]
            # At home the cell went on past an obstacle, so it does here.
            if fails and not new and not (has_failed and obstacles.met):
                return True
            has_failed |= fails
        self.on_statement(len(nodelist))
        return has_failed

    def _only_shows(self, node: ast.AST) -> bool:
        match node:
            case ast.Try(body=body):
                return all(map(self._only_shows, body))
            case ast.Expr(value=inner) | ast.Attribute(value=inner) | ast.Call(func=inner):
                return self._only_shows(inner)
            case ast.Name(id=name):
                return name == "get_ipython" or type(self.user_ns.get(name)) is imports.Missing
            case ast.Assign(value=ast.Constant(value=bool())) | ast.Import() | ast.ImportFrom():
                return True
        return False

    def emit(self, kind: str, text: str, png: bytes = b"") -> None:
        if (self._room <= 0 and kind in ("stdout", "stderr", "display")) or not (text or png):
            return
        kept = clean_text(text, max(self._room, 2_000))
        self._room -= len(kept)
        if kind.startswith("std") and self._outputs and self._outputs[-1].kind == kind:
            self._outputs[-1].text += kept
        else:
            self._outputs.append(Output(kind, kept, png))
        if self._room <= 0 or len(self._outputs) == MAX_OUTPUTS:
            self._room = 0
            limit = f"{self.output_limit // 1000} KB or {MAX_OUTPUTS} pieces"
            self._outputs.append(Output("stdout", f"\n[Output cut at the limit of {limit}.]\n"))

    def emit_bundle(self, kind: str, bundle: dict[str, Any]) -> None:
        png = bundle.get("image/png")
        self.emit(kind, str(bundle.get("text/plain", "")), png if isinstance(png, bytes) else b"")

    def draw(self, figure: Figure) -> bytes | None:
        if not self._request.draw or not self.figures_left or not figure.axes:
            return None
        self.figures_left -= 1
        return pictures.as_png(figure)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        # IPython's own tracebacks take longer to format than a whole notebook takes to run.
        error = exc_tuple[1] if exc_tuple else sys.exc_info()[1]
        if error:
            self.explain(error)
        frames = traceback.extract_tb(error.__traceback__ if error else None, limit=-20)
        own = [frame for frame in frames if frame.filename.startswith("<ipython-input")][-3:]
        lines = [f"Line {frame.lineno}: {frame.line}\n" for frame in own]
        # Python has private kinds of SyntaxError, whose names would mean nothing to a student.
        kind = next(each for each in type(error).__mro__ if not each.__name__.startswith("_"))
        self._error = self._error or clean_text(f"{kind.__name__}: {error}", 300)
        self.emit("error", "".join(lines + traceback.format_exception_only(error)))

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def decline(self, *args: Any, **kwargs: Any) -> None:
        self.emit("stdout", NOT_RUN)

    def system(self, cmd: str) -> None:
        self.emit("stdout", self._command(self.var_expand(cmd, depth=1)))

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        printed = self._command(self.var_expand(cmd, depth=depth + 1))
        if COULD_NOT_RUN.search(printed):
            obstacles.note(Obstacle("command"))
        return SList(printed.splitlines()) if split else printed

    def _command(self, command: str) -> str:
        if INSTALLER.search(command) or not self.runs_commands:
            return NOT_RUN
        ran = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return ran.stdout.decode(errors="replace")

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "inline"

    def enable_gui(self, gui: str | None = None) -> None: ...

    def ask_exit(self) -> None:
        raise SystemExit


def _as_text(shown: TextDisplayObject, printer: Any, _cycle: bool) -> None:
    """Markdown, LaTeX and HTML reach the marker and the feedback page as plain text."""
    text = str(shown.data)
    printer.text(re.sub(r"<[^<>]*>", " ", text).strip() if isinstance(shown, HTML) else text)
