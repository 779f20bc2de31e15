"""What has run in this kernel, so that a self-check sees what the grader will.

The grader runs the notebook from the top and marks each question in its place. A kernel holds only
the latest value of each name, whichever cell set it, under whichever id, and even after a crash.
"""

import hashlib
import json
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lessonkit import handout
from lessonkit.personal import ID_NAME, normal_id
from lessonkit.probe import Probe
from lessonkit.statements import Statement, statements

# Which id each typed answer was first given under. It has to outlast a restart.
HISTORY_FILE = ".lessonkit-history"
MISSING = object()


@dataclass(frozen=True)
class Entry:
    """A value, and how it came to be."""

    value: Any
    # The cell, if one of its statements plainly sets the name.
    cell_id: str | None = None
    source: str = ""
    # The id that the personal numbers were drawn for.
    student_id: str | None = None
    # Whether it is worked from the personal numbers by code, and so changes with them.
    is_live: bool = False
    # A module that it needs and the grader lacks.
    lacks: str = ""
    places: int | None = None

    @property
    def is_blank(self) -> bool:
        return self.value is MISSING or self.value is ...


class Journal:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.questions, self.notebook = handout.questions(), handout.notebook()
        self.names = {key: {p["name"] for p in q["parts"]} for key, q in self.questions.items()}
        # The id that the personal numbers were last drawn for.
        self.student_id: str | None = None
        # By question: its errors by cell, its own cells' answers, and those set in other cells.
        self.errors: dict[str, dict[str | None, str]] = {key: {} for key in self.names}
        self._own: dict[str, dict[str, Entry]] = {key: {} for key in self.names}
        self._added: dict[str, dict[str, Entry]] = {key: {} for key in self.names}
        self._latest: dict[str, Any] = {}
        self._live: set[str] = set()
        self._lacking: dict[str, str] = {}
        self._modules = set(handout.read(handout.RELEASE_FILE).get("modules", ()))
        self._has_cell_ids = False
        self._history: dict[str, str] = dict(handout.read(HISTORY_FILE))

    def record(self, source: str, cell_id: str | None, error: BaseException | None) -> None:
        """Note a cell that has run. `source` is Python, with any magics translated."""
        self._has_cell_ids |= cell_id in self.notebook.get("cells", ())
        written: dict[str, Entry] = {}
        failure = ""
        for each in statements(source):
            lacks = self._follow(each, error) or failure
            failure = failure if each.is_definition else lacks
            for name in each.sets:
                value, is_live = self.namespace.get(name, MISSING), name in self._live
                written[name] = Entry(
                    value, cell_id, source, self.student_id, is_live, lacks, each.places
                )
        owner = self._owner(cell_id, written)
        for key, names in self.names.items():
            changed = {}
            for name in names:
                value = self.namespace.get(name, MISSING)
                if value is not self._latest.get(name, MISSING) or (name in written and not error):
                    changed[name] = written.get(name) or Entry(value)
            if key == owner:
                self._forget(key, cell_id, source)
                self._record_own(key, changed, cell_id, error)
            elif not owner or list(self.names).index(owner) < list(self.names).index(key):
                self._added[key] |= changed
                if not owner and names & written.keys():
                    self.errors[key][None] = _described(error)
        self._latest = {n: self.namespace.get(n, MISSING) for ns in self.names.values() for n in ns}

    def answers(self, key: str, in_place: bool) -> dict[str, Entry]:
        """A question's answers. A check that is `in_place` comes after every cell that counts."""
        own, added = self._own[key], self._added[key]
        if in_place:
            own |= {name: entry for name, entry in added.items() if not entry.is_blank}
        found = {}
        for name in self.names[key]:
            found[name] = own.get(name, Entry(MISSING))
            if found[name].is_blank and name in added:
                found[name] = added[name]
            # The check may be in the very cell that sets the answer.
            if (value := self.namespace.get(name, MISSING)) is not self._latest.get(name, MISSING):
                found[name] = Entry(value)
        return found

    def first_id(self, name: str, entry: Entry) -> str | None:
        """The id that this answer was first given under."""
        if entry.student_id is None or entry.is_live or entry.is_blank:
            return entry.student_id
        (reading,) = Probe({name: entry.value}).read([name])
        key = hashlib.sha256(repr((name, reading.value)).encode()).hexdigest()[:16]
        if key not in self._history:
            self._history[key] = entry.student_id
            with suppress(OSError):  # In a read-only folder, it lasts until the next restart.
                (handout.folder() / HISTORY_FILE).write_text(json.dumps(self._history))
        return self._history[key]

    def _forget(self, key: str, cell_id: str | None, source: str) -> None:
        """A line that was deleted leaves its value in the kernel, but not in a fresh run."""
        # There is no telling what a magic such as %%time sets.
        if cell_id and "get_ipython()" not in source:
            self._own[key] = {n: e for n, e in self._own[key].items() if e.cell_id != cell_id}

    def _record_own(
        self, key: str, changed: dict[str, Entry], cell_id: str | None, error: BaseException | None
    ) -> None:
        own, added = self._own[key], self._added[key]
        self.errors[key] |= {None: "", cell_id: _described(error)}
        own |= changed
        for name in (name for name, entry in changed.items() if not entry.is_blank):
            added.pop(name, None)
        for part in self.questions[key]["parts"]:
            if part.get("personal") and part["name"] in changed:
                self.first_id(part["name"], changed[part["name"]])

    def _owner(self, cell_id: str | None, written: dict[str, Entry]) -> str | None:
        """The question whose answer cell this is. Without cell ids, the last that it answers."""
        if self._has_cell_ids:
            keys = [key for key, q in self.questions.items() if cell_id in q.get("cells", ())]
        else:
            keys = [key for key, names in self.names.items() if names & written.keys()]
        return keys[-1] if keys else None

    def _follow(self, statement: Statement, error: BaseException | None) -> str:
        """Pass on what its names rest on. Returns a module that it uses and the grader lacks."""
        if self.notebook.get("numbers") in statement.sets and ID_NAME in statement.reads:
            self.student_id = self.student_id if error else normal_id(self.namespace.get(ID_NAME))
            self._live |= statement.sets
        elif statement.reads & self._live:
            self._live |= statement.sets
        else:
            self._live -= statement.sets
        absent = {name: module for name, module in statement.imports.items() if self._lacks(module)}
        known = self._lacking | absent
        used = next((known[name] for name in sorted(statement.reads) if name in known), "")
        for name in statement.sets:
            self._lacking.pop(name, None)
            if module := absent.get(name, used):
                self._lacking[name] = module
        return used

    def _lacks(self, module: str) -> bool:
        if not self._modules or module in self._modules or module in sys.stdlib_module_names:
            return False
        return not any((handout.folder() / name).exists() for name in (module, f"{module}.py"))


def _described(error: BaseException | None) -> str:
    return type(error).__name__.lstrip("_") if error else ""
