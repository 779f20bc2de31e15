"""What a self-check can say about one part of a question, from its value alone."""

from typing import Any

from lessonkit import diagnosis
from lessonkit.compare import leaves, matches
from lessonkit.display import Finding, see
from lessonkit.examples import examples_problem
from lessonkit.plain import unpack
from lessonkit.probe import Probe, Reading

Json = dict[str, Any]


def check_part(part: Json, question: Json, probe: Probe) -> Finding:
    if part["kind"] == "function":
        return _check_function(part, question, probe)
    subject, (reading,) = f"`{part['name']}`", probe.read([part["name"]])
    if part["kind"] == "answer":
        return _check_answer(subject, reading, part, question, probe)
    return (_check_choice if part["kind"] == "choice" else _check_figure)(subject, reading, part)


def _malformed(reading: Reading, problem: str) -> Finding:
    return Finding("problem" if reading.attempted else "blank", problem)


def _check_answer(
    subject: str, reading: Reading, part: Json, question: Json, probe: Probe
) -> Finding:
    value, places, any_order = reading.value, part.get("places"), part["any_order"]
    if problem := diagnosis.form_problem(subject, reading, part["like"], any_order):
        return _malformed(reading, problem)
    if "accepted" not in part:
        words = [item for item in leaves(value) if isinstance(item, str)]
        problem = diagnosis.range_problem(subject, value, part.get("between"), part.get("one_of"))
        if problem := problem or diagnosis.range_problem(subject, words, None, part.get("labels")):
            return Finding("problem", problem)
        return Finding("fine", f"{subject} has the right form. Its value is marked later.")
    if any(matches(value, right, places, any_order) for right in part["accepted"]):
        return Finding("fine", f"{subject} is right.")
    for wrong, why in part["mistakes"]:
        if matches(value, wrong, places, any_order):
            return Finding("problem", f"{subject}: {why}")
    beside = [p for p in question["parts"] if p is not part and p["kind"] == "answer"]
    others = {each["name"]: each["accepted"][0] for each in beside if "accepted" in each}
    entered = {name: each.value for name, each in zip(others, probe.read(list(others)))}
    context = {"inputs": part.get("inputs", {}), "others": others, "entered": entered}
    right = part["accepted"][0]
    problem = diagnosis.value_problem(subject, value, right, places, any_order, **context)
    return Finding("problem", f"{problem} {see(part.get('see', ''))}".strip())


def _check_choice(subject: str, reading: Reading, part: Json) -> Finding:
    if problem := diagnosis.choice_problem(subject, reading, part["options"]):
        return _malformed(reading, problem)
    if "right" not in part:
        return Finding("fine", f"{subject} is one of the options. Which is right is marked later.")
    picked = diagnosis.chosen(reading)
    return Finding(
        "fine" if picked == part["right"] else "problem", f"{subject}: {part['why'][picked]}"
    )


def _check_function(part: Json, question: Json, probe: Probe) -> Finding:
    name, examples = part["name"], part.get("examples", [])
    calls = [each["arguments"] for each in examples] or [part["example"]]
    readings = probe.call(name, calls, watched=1 if part["bars"] else 0)
    if not any(reading.attempted for reading in readings):
        why = "is not defined" if readings[0].state == "missing" else "still returns `...`"
        return Finding("blank", f"`{name}` {why}.")
    if problem := diagnosis.shortcut_problem(name, readings[0].used, part["bars"]):
        return Finding("problem", problem)
    if examples:
        if problem := examples_problem(name, examples, readings, part["places"], part["any_order"]):
            return Finding("problem", problem)
        tried = "its example" if len(examples) == 1 else f"all {len(examples)} examples"
        later = "" if question["practice"] else " Other inputs are marked later."
        return Finding("fine", f"`{name}` is right on {tried}.{later}")
    shown = ", ".join(map(diagnosis.as_code, unpack(part["example"])))
    call = f"`{name}({shown})`" if len(shown) < 150 else f"`{name}` on the example"
    subject = f"The result of {call}"
    if problem := diagnosis.form_problem(subject, readings[0], part["like"], part["any_order"]):
        return Finding("problem", problem)
    return Finding("fine", f"{call} gives the right form. How well it does is marked later.")


def _check_figure(subject: str, reading: Reading, part: Json) -> Finding:
    if problem := diagnosis.figure_problem(subject, reading):
        return _malformed(reading, problem)
    needs_labels = part.get("labels")
    if needs_labels and (
        problem := diagnosis.label_problem(reading.value, part.get("legend", False))
    ):
        return Finding("problem", problem)
    return Finding("fine", f"{subject} holds a drawing. What it shows is marked later.")
