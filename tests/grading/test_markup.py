"""What markers and students type reaches the page as they meant it."""

import re

import pytest

from grader.markup import as_html


@pytest.mark.parametrize(
    "typed",
    ["x*y*z", "x**2 + y**2", "(a+b)*(c+d)*e", "2*x*-1 or 3*y", "$5 or $6", "from $5 to $6.50"],
)
def test_arithmetic_and_prices_stay_as_typed(typed):
    assert as_html(typed) == f"<p>{typed}</p>\n"


def test_emphasis_and_maths_still_work_beside_them():
    page = as_html("*Well* **done**: $5 buys $2x$, or $ y $.")
    assert "<em>Well</em> <strong>done</strong>: $5 buys " in page
    assert page.count("<math") == 2


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("[the notes](https://example.org/a_b)", "the notes (https://example.org/a_b)"),
        ("[notes][1]\n\n[1]: https://example.org/", "notes (https://example.org/)"),
        ("<https://example.org/a>", "https://example.org/a"),
        ("![a plot](https://example.org/a.png)", "a plot (https://example.org/a.png)"),
    ],
)
def test_a_link_keeps_its_address_as_text(typed, shown):
    assert as_html(typed) == f"<p>{shown}</p>\n"


@pytest.mark.parametrize(
    "typed",
    [
        "So\n\\begin{align}\na &= b \\\\\n&= c\n\\end{align}",
        r"So \begin{align*} a &= b \\ &= c \end{align*} holds.",
        r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$",
        r"\begin{equation}\begin{split} a &= b \\ &= c \end{split}\end{equation}",
    ],
)
def test_aligned_equations_become_rows(typed):
    page = as_html(typed)
    assert page.count("<mtr>") == 2
    assert not re.search(r"&amp;|begin", page)


def test_a_binomial_has_no_bar_and_a_cancelled_term_is_struck_out():
    assert '<mfrac linethickness="0">' in as_html(r"$\binom{n}{2}$")
    assert '<menclose notation="updiagonalstrike">' in as_html(r"$\cancel{x}$")


def test_formulas_on_one_line_can_wrap_but_no_group_is_cut():
    assert as_html(r"$$a = 1, \qquad b = 2$$").count("<math") == 2
    assert as_html(r"$$\left( a \qquad b \right)$$").count("<math") == 1
