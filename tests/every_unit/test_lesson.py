"""What every lesson has, and that its prose agrees with its numbers."""

import re
from importlib import import_module
from itertools import pairwise

import pytest

from grader.run.session import Session
from lessonkit.compare import leaves
from lessonkit.explorers import Explorer
from lessonkit.plain import plain
from tests.support import COURSE, every_unit, lesson_of, master_of, own_tests, topic

NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]?\d+)?")
DECIMAL = re.compile(r"(?<![\d.])\d+\.(\d+)(?!\.?\d)")


def sources(unit, cell_type):
    return [cell.source for cell in lesson_of(unit).cells if cell.cell_type == cell_type]


def explorers_of(unit):
    module = import_module(f"lessonkit.explorers.{topic(unit)}")
    return {name: each for name, each in vars(module).items() if isinstance(each, Explorer)}


@every_unit
def test_it_has_the_standard_parts(unit):
    prose, code = sources(unit, "markdown"), "\n".join(sources(unit, "code"))
    assert "cannot find `lessonkit`" in prose[0]
    assert {"## Common mistakes", "## Recap"} <= set("\n".join(prose).splitlines())
    assert "sklearn" in code
    assert "plt.show(" not in code, "lessonkit.figures.show gives a figure its alt text"
    assert not any(cell.get("outputs") for cell in lesson_of(unit).cells)


@every_unit
def test_each_explorer_asks_for_a_prediction_first(unit):
    notebooks = [
        [c.source for c in lesson_of(unit).cells],
        [c.source for c in master_of(unit).cells],
    ]
    for before, cell in (pair for cells in notebooks for pair in pairwise(cells)):
        if "lessonkit.explorers" in cell:
            assert "Predict first" in before, cell
    shown = "\n".join(cell for cells in notebooks for cell in cells)
    assert all(f"{name}(" in shown for name in explorers_of(unit))


@every_unit
def test_each_control_changes_the_picture_at_its_extremes(unit):
    for name, explorer in explorers_of(unit).items():
        *inputs, picture = explorer.widget().children
        for control, widget in zip(explorer.controls.values(), inputs, strict=True):
            pictures = set()
            for value in control.extremes:
                widget.value = value
                pictures.add(picture.value.partition('" alt=')[0])
                assert not re.search(r"\b(nan|inf)\b", picture.value.partition('" alt=')[2])
            assert len(pictures) == len(control.extremes), (name, control.label)
            widget.value = control.start


@every_unit
@pytest.mark.filterwarnings("ignore")
def test_each_decimal_in_the_prose_is_computed(unit, fork_server):
    """It must be printed by the lesson's code, or listed in QUOTED by the unit's own tests."""
    known = [abs(value) for value in leaves(plain(own_tests(unit).QUOTED))]
    with Session(fork_server, COURSE.limits, {}) as session:
        for source in sources(unit, "code"):
            run = session.run("" if "lessonkit.explorers" in source else source)
            assert not run.error and not run.stopped, (source, run.error, run.stopped)
            printed = " ".join(o.text for o in run.outputs if not o.text.startswith("[Figure"))
            known += map(float, NUMBER.findall(printed))
    unchecked = {
        quote[0]
        for quote in DECIMAL.finditer("\n".join(sources(unit, "markdown")))
        if not any(abs(value - float(quote[0])) <= 0.5001 * 10 ** -len(quote[1]) for value in known)
    }
    assert not unchecked
