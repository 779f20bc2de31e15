"""A unit has one name in every folder, and imports no other unit's files."""

import ast
import re
from importlib import import_module

import grimp
import pytest

from tests.support import ROOT, UNITS, every_unit, lesson_of, master_of, topic

PACKAGES = (
    "lessonkit.explorers",
    "lessonkit.personal",
    "solutions_lib",
    "solutions_lib.cases",
    "solutions_lib.mistakes",
    "solutions_lib.units",
)
OWNERS = {f"{package}.{topic(unit)}": unit for package in PACKAGES for unit in UNITS}


def owner(module):
    """The unit that a module belongs to, or None if it is shared."""
    return OWNERS.get(module) or OWNERS.get(module.rpartition(".")[0])


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("lessonkit", "solutions_lib", cache_dir=None)


@every_unit
def test_it_has_a_module_named_for_its_topic_in_each_package(unit, graph):
    assert {module for module in OWNERS if OWNERS[module] == unit} <= graph.modules


def test_the_top_of_solutions_lib_holds_only_the_units_references(graph):
    names = {module.rpartition(".")[2] for module in graph.find_children("solutions_lib")}
    assert names == {"cases", "maths", "mistakes", "units", *map(topic, UNITS)}


@every_unit
def test_nothing_outside_a_unit_imports_its_modules(unit, graph):
    for module in (each for each in graph.modules if owner(each) == unit):
        importers = graph.find_modules_that_directly_import(module)
        assert [each for each in importers if owner(each) != unit] == [], module


@every_unit
def test_its_notebooks_import_no_other_units_modules(unit):
    cells = [*lesson_of(unit).cells, *master_of(unit).cells]
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    assert {owner(module) for module in re.findall(r"\blessonkit\.\w+\.\w+", code)} <= {unit, None}


@every_unit
def test_its_module_in_units_only_imports_the_standard_names(unit):
    name = topic(unit)
    gathered = import_module(f"solutions_lib.units.{name}")
    assert gathered.ref is import_module(f"solutions_lib.{name}")
    assert gathered.mistakes is import_module(f"solutions_lib.mistakes.{name}")
    assert gathered.cases is import_module(f"solutions_lib.cases.{name}")
    assert gathered.my_numbers is import_module(f"lessonkit.personal.{name}").my_numbers
    *imports, last = ast.parse((ROOT / "solutions_lib" / "units" / f"{name}.py").read_text()).body
    assert all(isinstance(node, ast.Import | ast.ImportFrom) for node in imports)
    assert ast.unparse(last).startswith("__all__ = ")
