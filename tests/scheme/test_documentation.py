"""Every word that an author types is documented, with an example that works."""

import doctest
import inspect
import re

import pytest

from grader import scheme
from grader.scheme.part import Part
from grader.scheme.question import question_in

WORDS = [getattr(scheme, name) for name in scheme.__all__]
CALLED = [*(word for word in WORDS if word is not scheme.Work), scheme.Work.read, scheme.Work.call]


@pytest.mark.parametrize("word", CALLED)
def test_every_argument_is_described(word):
    section = inspect.getdoc(word).partition("Parameters\n----------\n")[2].partition("\n\n")[0]
    entries = re.findall(r"^\*?(\w[\w, ]*?)(?: : .*)?\n    \S", section, re.M)
    described = {name for entry in entries for name in entry.split(", ")}
    assert described == inspect.signature(word).parameters.keys() - {"self"}


@pytest.mark.parametrize("word", WORDS)
def test_every_example_runs(word):
    *before, last = (
        each.source for each in doctest.DocTestParser().get_examples(inspect.getdoc(word))
    )
    if word is scheme.Work:
        last += "scheme.mark(scheme.custom('size', rule, like=0))"
    elif inspect.isclass(word):
        last = f"scheme.mark({last})"
    imports = "from grader import scheme\nfrom solutions_lib.cases import Case\n"
    (part,) = question_in("".join([imports, *before, last]), "example").parts
    assert isinstance(part, word if inspect.isclass(word) and word is not scheme.Work else Part)
