"""Markdown with maths, as HTML that runs nothing and fetches nothing."""

import html
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_FORMULA_LENGTH = 2_000
MATHML = (
    "math mi mn mo mrow mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover "
    "mtable mtr mtd mstyle mpadded mphantom menclose"
)
MATHML_ATTRIBUTES = (
    "display displaystyle mathvariant stretchy fence accent columnalign width linethickness "
    "minsize maxsize notation form movablelimits scriptlevel"
)
CLEANER = nh3.Cleaner(
    tags=(nh3.ALLOWED_TAGS - {"a", "img", "area", "map"}) | set(MATHML.split()),
    attributes={tag: set(MATHML_ATTRIBUTES.split()) for tag in MATHML.split()} | {"ol": {"start"}},
)
# For the style sheet of any page that shows this HTML. Chromium knows neither attribute.
MATH_STYLE = Markup("""
/* Tall brackets need a font made for formulas. A browser does not look for these by itself. */
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", "Noto Sans Math",
  "DejaVu Math TeX Gyre", "DejaVu Serif", math; }
mtd[columnalign=right] { text-align: -webkit-right; padding-right: 0; }
mtd[columnalign=left] { text-align: -webkit-left; }
mtd[columnalign=right] + mtd[columnalign=left] { padding-left: 0; }
menclose { print-color-adjust: exact; --strike: transparent calc(50% - 1px), currentColor 50%,
  transparent calc(50% + 1px); }
menclose[notation=box] { border: 1px solid; padding: .2em; }
menclose[notation~=updiagonalstrike] { background: linear-gradient(to top left, var(--strike)); }
menclose[notation=downdiagonalstrike] { background: linear-gradient(to top right, var(--strike)); }
figure:has(> math) { display: flex; flex-wrap: wrap; justify-content: center; align-items: center;
  gap: 0 2em; margin: 0; }
math[display=block] { overflow: auto hidden; padding: .3em 0; }
""")

# The converter lays out only `align`. The others are written the same way.
LIKE_ALIGN = re.compile(r"\\(begin|end)\{(?:aligned|split|gather(?:ed|\*)?|eqnarray\*?)\}")
EQUATION = re.compile(r"\\(?:begin|end)\{equation\*?\}")
# Stars between two operands multiply or raise to a power, and a dollar may start a price.
LITERAL = re.compile(r"(?<=[\w)\]])\*+(?=-?[\w(\[])|\$(?=\d[^$]{0,500}[\s(]\$)")
ENVIRONMENT = re.compile(r"\\begin\{(\w+\*?)\}.{0,2000}?\\end\{\1\}", re.S)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        if len(latex) <= MAX_FORMULA_LENGTH:
            known = LIKE_ALIGN.sub(r"\\\1{align*}", EQUATION.sub("", latex))
            if not options["display_mode"]:
                return convert(known, display="inline")
            pieces = (convert(piece, display="block") for piece in _side_by_side(known))
            return f"<figure>{''.join(pieces)}</figure>"
    except Exception:
        pass  # A formula with a slip in it is shown as it was typed.
    return f"<code>{html.escape(latex)}</code>"


def _side_by_side(latex: str) -> list[str]:
    """Formulas that share a line, apart, so that a narrow screen can put one under another."""
    pieces = latex.split(r"\qquad")
    pairs = (("{", "}"), (r"\left", r"\right"), (r"\begin", r"\end"))
    is_whole = all(
        each.strip() and each.count(a) == each.count(b) for each in pieces for a, b in pairs
    )
    return pieces if is_whole else [latex]


def _tex(latex: str, options: dict[str, Any]) -> str:
    tag = "samp" if options["display_mode"] else "var"
    return f"<{tag}>{html.escape(latex)}</{tag}>"


def _environment(state: StateInline, silent: bool) -> bool:
    """Jupyter needs no dollars round `\\begin{align}` and its like."""
    found = ENVIRONMENT.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("math_inline_double", "math", 0).content = found[0]
        state.pos = found.end()
    return bool(found)


def _literal(state: StateInline, silent: bool) -> bool:
    found = LITERAL.match(state.src, state.pos, state.posMax)
    if found:
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


def _link_end(self: RendererHTML, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """A link is shown as its words and its address, which also serves on paper."""
    start = next(tokens[i] for i in range(index, -1, -1) if tokens[i].type == "link_open")
    return "" if start.markup == "autolink" else _address(str(start.attrs["href"]))


def _image(self: RendererHTML, tokens: Sequence[Token], index: int, *_: Any) -> str:
    address = str(tokens[index].attrs["src"])
    is_attached = address.startswith(("attachment:", "data:"))
    return "" if is_attached else html.escape(tokens[index].content) + _address(address)


def _address(address: str) -> str:
    return f" ({html.escape(address)})"


def _parser(formula: Callable[[str, dict[str, Any]], str]) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    dollarmath_plugin(
        parser, renderer=formula, double_inline=True, allow_labels=False, allow_digits=False
    )
    amsmath_plugin(parser, renderer=lambda latex: formula(latex, {"display_mode": True}))
    parser.inline.ruler.before("math_inline", "literal", _literal)
    parser.inline.ruler.before("math_inline", "environment", _environment)
    parser.add_render_rule("link_close", _link_end)
    parser.add_render_rule("image", _image)
    return parser


_WITH_MATHML, _WITH_TEX = _parser(_mathml), _parser(_tex)


@lru_cache(maxsize=1024)
def as_html(markdown: str, keep_tex: bool = False) -> Markup:
    """Any HTML in the text is shown as text.

    `keep_tex` leaves each formula as it was typed, in a <var>, or a <samp> if it is displayed.
    """
    return Markup(CLEANER.clean((_WITH_TEX if keep_tex else _WITH_MATHML).render(markdown)))
