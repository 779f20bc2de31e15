"""The self-checks in a hand-out. A release writes what they know into checks.json."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from lessonkit import handout, kernel, written
from lessonkit.display import COLOURS, SIGNS, CheckState, Finding, say
from lessonkit.handout import CHECKS_FILE
from lessonkit.journal import MISSING, Entry, Journal
from lessonkit.part_checks import check_part
from lessonkit.personal import ID_NAME
from lessonkit.probe import Probe

HEADINGS = {
    ("blank", True): "not yet attempted",
    ("blank", False): "not yet attempted",
    ("problem", True): "not right yet",
    ("problem", False): "needs another look",
    ("doubt", False): "check the rounding",
    ("fine", True): "right",
    ("fine", False): "ready to hand in (not marked yet)",
}
WRITTEN: dict[bool | None, tuple[CheckState, str]] = {
    True: ("fine", "written"),
    False: ("blank", "its answer cell is empty in the saved notebook"),
    None: ("doubt", "check that you have written it, and save"),
}
CHECKED = "# checked"


def check(question: str) -> None:
    """Say how one question stands. It reports problems and does not raise them."""
    if not (questions := _questions()):
        return
    if question not in questions:
        say(f"`{CHECKS_FILE}` is from another version of this notebook, and lacks this check.")
        return
    state, heading, lines = standing(question, questions[question], in_place=True)
    if number := questions[question].get("twin"):
        offer = f"`lessonkit.try_another({number!r})`"
        lines.append(f"To practise on fresh numbers, with worked steps, run {offer} in a new cell.")
    say(heading, lines, COLOURS[state])
    # nbgrader's Validate button would otherwise call a blank notebook a success.
    validating = os.environ.get("NBGRADER_EXECUTION") == "validate"
    if validating and state in ("blank", "problem") and not questions[question]["practice"]:
        raise AssertionError(heading)


def progress() -> None:
    """List every question with how it stands."""
    if not (questions := _questions()):
        return
    if kernel.journal and not kernel.is_set_up(kernel.journal):
        say("Nothing can be checked yet.", [kernel.NOT_SET_UP], COLOURS["problem"])
        return
    problem = kernel.journal and kernel.id_problem(kernel.journal)
    lines = [f"{SIGNS['problem']} {problem}"] if problem else []
    graded = []
    by_hand = list(_written_answers())
    lines += [line for after, line in by_hand if after not in questions]
    for key, question in questions.items():
        state, heading, _ = standing(key, question, in_place=False)
        graded += [] if question["practice"] else [state]
        lines += [heading, *(line for after, line in by_hand if after == key)]
    lines.append(
        "Ready means that an answer has the right form. Its value, and any written answer, "
        "is marked after you hand in. Restart the kernel, run all cells and save first."
    )
    say(f"{graded.count('fine')} of {len(graded)} autograded questions are ready.", lines)


def standing(
    key: str, question: dict[str, Any], in_place: bool
) -> tuple[CheckState, str, list[str]]:
    """A question in this kernel, as the grader will find it after a fresh run."""
    probe, journal = Probe.of_notebook(), kernel.journal
    if journal is None or key not in journal.names:
        return assess(question, probe)
    if not kernel.is_set_up(journal):
        heading = f"{SIGNS['problem']} {question['title']}: cannot be checked yet"
        return "problem", heading, [kernel.NOT_SET_UP]
    answers = journal.answers(key, in_place)
    values = {name: each.value for name, each in answers.items() if each.value is not MISSING}
    return assess(question, Probe(values), list(_concerns(journal, key, answers)))


def assess(
    question: dict[str, Any], probe: Probe, concerns: Sequence[Finding] = ()
) -> tuple[CheckState, str, list[str]]:
    findings = [*concerns, *(check_part(part, question, probe) for part in question["parts"])]
    states = {finding.state for finding in findings}
    states -= {"fine"} if "doubt" in states else set()
    state: CheckState = states.pop() if len(states) == 1 else "problem"
    heading = f"{SIGNS[state]} {question['title']}: {HEADINGS[state, question['practice']]}"
    # Next to a concern, word that an answer has the right form would only mislead.
    told = [each for each in findings if not (concerns and each.state == "fine")]
    return state, heading, list(dict.fromkeys(map(str, told)))


def _concerns(journal: Journal, key: str, answers: dict[str, Entry]) -> Iterator[Finding]:
    """What is wrong with how the answers came to be, whatever their values."""
    question = journal.questions[key]
    if error := next(filter(None, journal.errors[key].values()), ""):
        yield Finding("problem", f"Your cell stopped with `{error}`. Fix it, and run it again.")
    given = {name: entry for name, entry in answers.items() if not entry.is_blank}
    if question["practice"] or not given:
        return
    for module in sorted({entry.lacks for entry in given.values()} - {""}):
        text = f"This uses `{module}`, which the grader does not have. Do it without `{module}`."
        yield Finding("problem", text)
    if question.get("personal") and (problem := kernel.id_problem(journal)):
        yield Finding("problem", problem)
        return
    parts = [part for part in question["parts"] if part["name"] in given]
    yield from _left_from_another_id(
        journal, [p["name"] for p in parts if p.get("personal")], given
    )
    for part in parts:
        places = given[part["name"]].places
        if places is not None and places < part.get("usual_places", 0):
            yield _too_few_places(part, places, given[part["name"]].value)


def _left_from_another_id(
    journal: Journal, names: list[str], given: dict[str, Entry]
) -> Iterator[Finding]:
    first = {name: journal.first_id(name, given[name]) for name in names}
    old = [name for name in names if first[name] not in (None, journal.student_id)]
    if any(given[name].is_live for name in old):
        yield Finding("problem", f"This was worked out before your id changed. {kernel.RUN_ALL}")
    elif old := [name for name in old if CHECKED not in given[name].source]:
        was = f"`{first[old[0]]}`" if first[old[0]] else "blank"
        yield Finding(
            "problem",
            f"You typed {', '.join(f'`{name}`' for name in old)} when your id was {was}, and your "
            "numbers have changed since. Work from the numbers shown now. If an answer does come "
            f"out the same, add the comment `{CHECKED}` to the cell.",
        )


def _too_few_places(part: dict[str, Any], places: int, value: Any) -> Finding:
    """Whether the digits left out are zeros is part of the answer, so this cannot be sure."""
    has = f"{places} decimal place{'' if places == 1 else 's'}" if places else "no decimal places"
    example = f", as in `{value:.{part['places']}f}`" if isinstance(value, int | float) else ""
    return Finding(
        "doubt",
        f"`{part['name']}` has {has}, and the question asks for {part['places']}. Keep more "
        f"digits. If they really are zeros, type them{example}.",
    )


def _written_answers() -> Iterator[tuple[str, str]]:
    """A line for each, with the question that it comes after."""
    answers = handout.notebook().get("written", ())
    cells = written.saved_cells(Probe.of_notebook().namespace.get(ID_NAME)) if answers else []
    for answer in answers:
        state, words = WRITTEN[written.is_written(answer, cells)]
        yield answer["after"], str(Finding(state, f"{answer['title']}: {words}"))


def _questions() -> dict[str, Any]:
    if not (questions := handout.questions()):
        say(f"Self-checks need `{CHECKS_FILE}` beside this notebook. Your marks do not.")
    return questions
