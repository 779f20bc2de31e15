"""Showing a twin, and taking answers to it in code or in boxes."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np

from lessonkit import diagnosis, handout
from lessonkit.display import COLOURS, Bundle, Finding, brief, message, say, show
from lessonkit.personal import Numbers
from lessonkit.probe import Probe
from lessonkit.twins import Deck, Twin

_decks: dict[str, Deck] = {}


class Practice:
    """The twin on the screen. `lessonkit.twin` is the latest of these."""

    def __init__(self, title: str = "", deck: Deck | None = None) -> None:
        self._title, self._deck = title, deck
        self._twin: Twin | None = None

    @property
    def my(self) -> Numbers:
        """The twin's numbers, and the earlier results that it starts from."""
        return Numbers(**self._twin.earlier | vars(self._twin.my)) if self._twin else Numbers()

    def check(self, **answers: Any) -> None:
        """Check answers to the twin, as in `check(slope=1.5, intercept=2)`."""
        show(self.verdict(answers))

    def steps(self) -> None:
        """Show the twin's worked steps."""
        show(self.working())

    def _ipython_display_(self) -> None:
        """It is on the screen already."""

    @property
    def names(self) -> list[str]:
        return list(self._twin.parts) if self._twin else []

    def deal(self, number: int | None = None) -> Bundle:
        """Take the next twin, and give its statement."""
        global latest
        latest = self
        self._twin = twin = self._deck.deal(_namespace(), number) if self._deck else None
        if twin is None:
            return message("This question has no twin whose numbers differ from yours.")
        variable, count = twin.pool["variable"], len(twin.pool["twins"])
        tables = _tables(twin) if twin.has_tables else []
        unshown = twin.pool["unshown"] if tables else twin.pool["needed"]
        my = vars(twin.my)
        listed = [f"- `{variable}.{name} = {diagnosis.as_code(my[name])}`" for name in unshown]
        earlier = [f"- `{name} = {brief(value, 10)}`" for name, value in twin.earlier.items()]
        in_code = ", ".join(f"{name}=..." for name in self.names)
        opening = f"**Twin {twin.index + 1} of {count} · {self._title}**"
        opening += "\n\nThis is practice on other numbers. It changes no answer and no mark."
        rest = [
            "\n".join(listed),
            "Start from these earlier results:\n\n" + "\n".join(earlier) if earlier else "",
            twin.pool["asks"],
            f"To answer in code, run `lessonkit.twin.check({in_code})` in another cell. "
            "These numbers are in `lessonkit.twin.my`, and `lessonkit.twin.steps()` shows the "
            "working. Do not set the names themselves: they hold your graded answers.",
        ]

        def text(kind: str) -> str:
            shown = [each.get(kind, each["text/plain"]) for each in tables]
            return "\n\n".join(filter(None, [opening, *shown, *rest]))

        return {"text/markdown": text("text/html"), "text/plain": text("text/plain")}

    def verdict(self, answers: dict[str, Any], unread: Mapping[str, str] = {}) -> Bundle:
        if self._twin is None:
            return _no_twin()
        if unknown := [name for name in answers if name not in self.names]:
            asked = ", ".join(f"`{name}`" for name in self.names)
            return message(f"This twin does not ask for `{unknown[0]}`. It asks for {asked}.")
        found = self._twin.mark(answers) | {n: Finding("problem", t) for n, t in unread.items()}
        states = {each.state for each in found.values()}
        if states == {"fine"}:
            return message("✓ All right.", map(str, found.values()), COLOURS["fine"])
        if states <= {"fine", "blank"}:
            return message("○ Not finished yet.", map(str, found.values()))
        return message("✗ Not right yet.", map(str, found.values()), COLOURS["problem"])

    def typed_verdict(self, typed: dict[str, str]) -> Bundle:
        """Each text is a value or a calculation, in which `my` means the twin's numbers."""
        tools = {n: v for n, v in _namespace().items() if callable(v) or isinstance(v, ModuleType)}
        scope = {"np": np, "math": math, "sqrt": math.sqrt} | tools
        if self._twin:
            scope |= self._twin.earlier | {self._twin.pool["variable"]: self.my}
        answers: dict[str, Any] = {}
        unread = {}
        for name, text in ((name, text.strip()) for name, text in typed.items() if text.strip()):
            try:
                answers[name] = eval(_as_python(text.removeprefix(f"{name} =")), scope | answers)
            except Exception as error:
                why = error.msg if isinstance(error, SyntaxError) else error
                unread[name] = (
                    f"`{name}` cannot be read ({why}). Type it as in Python: a number, a "
                    'calculation, or a list such as `[1.5, "a"]`.'
                )
        return self.verdict(answers, unread)

    def working(self) -> Bundle:
        if self._twin is None:
            return _no_twin()
        text = "\n\n---\n\n".join(self._twin.steps)
        return dict.fromkeys(["text/markdown", "text/plain"], f"**Worked steps**\n\n{text}")


latest = Practice()


def try_another(question: int | str, twin: int | None = None) -> Practice:
    """Practise a question on fresh numbers. Nothing here changes your answers or your marks.

    Parameters
    ----------
    question : int
        The question's number.
    twin : int, optional
        The number of a twin to see again. Without it, you get one that you have not seen.

    Examples
    --------
    >>> lessonkit.try_another(2)
    >>> lessonkit.twin.check(slope=1.5, intercept=2)
    >>> lessonkit.twin.steps()
    """
    from IPython.core.getipython import get_ipython

    pools, questions = handout.read(handout.TWINS_FILE), handout.questions()
    offered = {str(each["twin"]): key for key, each in questions.items() if "twin" in each}
    key = offered.get(str(question), str(question))
    if key not in pools or key not in questions:
        if pools:
            which = f"The calculations on your own numbers have them: {', '.join(offered)}."
            say(f"Question {question} has no twins.", [which])
        else:
            say(f"There are no twins here: they need `{handout.TWINS_FILE}`. Your marks do not.")
        return Practice()
    if key not in _decks or _decks[key].pool is not pools[key]:
        _decks[key] = Deck(pools[key])
    practice = Practice(re.sub(r" \(.*points?.*\)$", "", questions[key]["title"]), _decks[key])
    statement = show(practice.deal(twin if isinstance(twin, int) else None), display_id=True)
    if hasattr(get_ipython(), "kernel") and find_spec("ipywidgets"):
        from lessonkit.answer_boxes import show_boxes

        show_boxes(practice, statement)
    return practice


def _tables(twin: Twin) -> list[Bundle]:
    """Run the cells that show the student's numbers on the twin's, and keep what they show."""
    from IPython.utils.capture import capture_output

    scope = _namespace() | {twin.pool["variable"]: twin.my}
    # Before the set-up has run, or without a shell, the numbers are listed instead.
    with suppress(Exception):
        with capture_output() as shown:
            for source in twin.pool["cells"]:
                exec(source, scope)
        printed = [{"text/plain": line} for line in shown.stdout.splitlines()]
        return [each.data for each in shown.outputs] + printed if shown.outputs else []
    return []


def _as_python(text: str) -> str:
    """The signs that worked steps are printed with."""
    return text.strip().translate(
        str.maketrans({"−": "-", "×": "*", "÷": "/", "^": "**", "²": "**2"})
    )


def _no_twin() -> Bundle:
    return message("No twin has been dealt yet.", ["Run `lessonkit.try_another` first."])


def _namespace() -> dict[str, Any]:
    return Probe.of_notebook().namespace
