"""The self-checks in a hand-out. A release writes what they know into checks.json."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from lessonkit import diagnosis
from lessonkit.compare import matches
from lessonkit.display import brief, say
from lessonkit.plain import unpack
from lessonkit.probe import Probe

CHECKS_FILE = "checks.json"
CheckState = Literal["blank", "problem", "fine"]
SIGNS = {"blank": "○", "problem": "✗", "fine": "✓"}
COLOURS = {"blank": "#888888", "problem": "#D55E00", "fine": "#009E73"}
HEADINGS = {
    ("blank", True): "not yet attempted",
    ("blank", False): "not yet attempted",
    ("problem", True): "not right yet",
    ("problem", False): "needs another look",
    ("fine", True): "right",
    ("fine", False): "ready to hand in (not marked yet)",
}
# Where the notebook started: a later os.chdir must not lose the checks.
_FOLDER = Path.cwd()


@dataclass(frozen=True)
class Finding:
    state: CheckState
    text: str


def check(question: str) -> None:
    """Say how one question stands. It reports problems and does not raise them."""
    if questions := _questions():
        state, heading, lines = assess(questions[question], Probe.of_notebook())
        say(heading, lines, COLOURS[state])
        # nbgrader's Validate button would otherwise call a blank notebook a success.
        validating = os.environ.get("NBGRADER_EXECUTION") == "validate"
        if validating and state != "fine" and not questions[question]["practice"]:
            raise AssertionError(heading)


def progress() -> None:
    """List every question with how it stands."""
    if questions := _questions():
        found = [
            (each["practice"], *assess(each, Probe.of_notebook())) for each in questions.values()
        ]
        graded = [state for practice, state, _, _ in found if not practice]
        lines = [heading for _, _, heading, _ in found]
        lines.append(
            "Ready means that an answer has the right form. Its value, and any written answer, "
            "is marked after you hand in. Restart the kernel, run all cells and save first."
        )
        say(f"{graded.count('fine')} of {len(graded)} autograded questions are ready.", lines)


def assess(question: dict[str, Any], probe: Probe) -> tuple[CheckState, str, list[str]]:
    findings = [_CHECKERS[part["kind"]](part, probe) for part in question["parts"]]
    states = {finding.state for finding in findings}
    state: CheckState = states.pop() if len(states) == 1 else "problem"
    heading = f"{SIGNS[state]} {question['title']}: {HEADINGS[state, question['practice']]}"
    lines = dict.fromkeys(f"{SIGNS[each.state]} {each.text}" for each in findings)
    return state, heading, list(lines)


def _check_answer(part: dict[str, Any], probe: Probe) -> Finding:
    subject, (reading,) = f"`{part['name']}`", probe.read([part["name"]])
    if problem := diagnosis.form_problem(subject, reading, part["like"], part["any_order"]):
        return Finding("problem" if reading.attempted else "blank", problem)
    if "accepted" not in part:
        return Finding("fine", f"{subject} has the right form. Its value is marked later.")
    if any(_fits(reading.value, right, part) for right in part["accepted"]):
        return Finding("fine", f"{subject} is right.")
    fallback = diagnosis.value_problem(subject, reading.value, part["accepted"][0], part["places"])
    named = _named_mistake(reading.value, part)
    return Finding("problem", f"{subject}: {named}" if named else fallback)


def _check_choice(part: dict[str, Any], probe: Probe) -> Finding:
    subject, (reading,) = f"`{part['name']}`", probe.read([part["name"]])
    if problem := diagnosis.choice_problem(subject, reading, part["options"]):
        return Finding("problem" if reading.attempted else "blank", problem)
    if "right" not in part:
        return Finding("fine", f"{subject} is one of the options. Which is right is marked later.")
    picked = diagnosis.chosen(reading)
    return Finding(
        "fine" if picked == part["right"] else "problem", f"{subject}: {part['why'][picked]}"
    )


def _check_function(part: dict[str, Any], probe: Probe) -> Finding:
    name = part["name"]
    (reading,) = probe.call(name, [part["example"]], watched=1 if part["bars"] else 0)
    if not reading.attempted:
        why = "is not defined" if reading.state == "missing" else "still returns `...`"
        return Finding("blank", f"`{name}` {why}.")
    shown = ", ".join(map(_as_typed, unpack(part["example"])))
    call = f"`{name}({shown})`" if len(shown) < 150 else f"`{name}` on the example"
    problem = diagnosis.shortcut_problem(name, reading.used, part["bars"]) or (
        diagnosis.form_problem(f"The result of {call}", reading, part["like"], part["any_order"])
    )
    if problem:
        return Finding("problem", f"{problem} {_named_mistake(reading.value, part)}".strip())
    if "accepted" not in part:
        return Finding("fine", f"{call} gives the right form. How well it does is marked later.")
    if _fits(reading.value, part["accepted"][0], part):
        return Finding("fine", f"{call} is right. Other inputs are marked later.")
    got, wanted = brief(reading.value, 7)[:300], brief(part["accepted"][0], 7)[:300]
    named = _named_mistake(reading.value, part)
    return Finding("problem", f"{call} gives {got}, but should give {wanted}. {named}".strip())


def _check_figure(part: dict[str, Any], probe: Probe) -> Finding:
    subject, (reading,) = f"`{part['name']}`", probe.read([part["name"]])
    if problem := diagnosis.figure_problem(subject, reading):
        return Finding("problem" if reading.attempted else "blank", problem)
    if part.get("labels") and (problem := diagnosis.label_problem(reading.value)):
        return Finding("problem", problem)
    return Finding("fine", f"{subject} holds a drawing. What it shows is marked later.")


def _as_typed(argument: Any) -> str:
    return f"np.array({brief(argument)})" if hasattr(argument, "shape") else brief(argument)


def _fits(value: Any, expected: Any, part: dict[str, Any]) -> bool:
    return matches(value, expected, part["places"], part["any_order"])


def _named_mistake(value: Any, part: dict[str, Any]) -> str:
    return next((why for wrong, why in part.get("mistakes", ()) if _fits(value, wrong, part)), "")


def _questions() -> dict[str, Any]:
    try:
        return json.loads((_FOLDER / CHECKS_FILE).read_bytes())
    except FileNotFoundError:
        say(f"Self-checks need `{CHECKS_FILE}` beside this notebook. Your marks do not.")
        return {}


_CHECKERS = {
    "answer": _check_answer,
    "choice": _check_choice,
    "function": _check_function,
    "figure": _check_figure,
}
