"""The pictures of students' plots, against those of Matplotlib with none of our shortcuts."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from PIL import Image

import lessonkit.figures  # noqa: F401
from grader.course.limits import Limits
from grader.run import lettering
from grader.run.session import Session

IMPORTS = "import io, hashlib, matplotlib.pyplot as plt"
DIGEST = """
plt.gcf().savefig(pixels := io.BytesIO(), format="rgba", dpi=72)
digest = hashlib.sha256(pixels.getvalue()).hexdigest()
plt.close("all")
"""
LABELS = "plt.xlabel('size'); plt.ylabel('price')"
PLOTS = [
    "plt.scatter([1, 2, 3], [-300, 40, 9000], label='a'); plt.legend(); plt.grid()",
    "plt.figure(figsize=(8, 3.5)); plt.bar(['milk', 'bread'], [1e7, 3e7])",
    "_, axes = plt.subplots(); axes.plot([0, 1]); axes.invert_yaxis(); axes.minorticks_on()",
    "_, (a, b) = plt.subplots(1, 2, sharey=True); a.plot([1, 50]); b.plot([3, 4])",
    "plt.figure(); plt.subplots_adjust(left=0.4); plt.plot([1, 2])",
    "plt.subplot(2, 1, 2); plt.plot([1, 2]); plt.twinx().plot([70, 5])",
    "plt.semilogx([1, 10, 1000], [1, 2, 3])",
    "plt.plot([1, 2]); plt.tick_params(colors='red', direction='in', top=True, labelsize=7)",
    "plt.plot([1, 2]); plt.gca().get_xticklabels()[2].set_color('red'); plt.yticks([])",
    "plt.plot([1, 2]); plt.axis('off')",
    "plt.rc('axes', facecolor='grey'); plt.plot([1, 2])",
    "plt.figure(); plt.rc('axes', linewidth=4); plt.plot([1, 2])",
    "plt.figure(facecolor='yellow', layout='constrained'); plt.plot([1, 2])",
    "plt.polar([0, 1, 2], [1, 2, 3])",
    "for n in range(7): plt.close(); plt.plot([0, n])",
]


@pytest.fixture
def session(fork_server):
    with Session(fork_server, Limits(), {}) as started:
        started.run(IMPORTS)
        yield started


def picture(session, source):
    run = session.run(source, draw=True)
    assert not run.error
    return np.asarray(Image.open(io.BytesIO(run.outputs[-1].png)).convert("RGB"))


@pytest.mark.parametrize("plot", PLOTS)
def test_spare_figures_and_moving_ticks_change_no_pixel(plot, session):
    source = "\n".join([IMPORTS, plot, LABELS, DIGEST])
    with plt.rc_context():
        exec(source, plain := {})
    assert not session.run(source).error
    assert session.read(["digest"])[0].value == plain["digest"]


def ink(renderer, text, angle, size):
    gc = renderer.new_gc()
    gc.set_foreground((0, 0, 1, 0.5))
    renderer.draw_text(gc, 30, 170, text, FontProperties(size=size), angle)
    pixels = np.asarray(renderer.buffer_rgba()).astype(float)
    rows, columns = np.nonzero(opacity := pixels[..., 3])
    assert (pixels[opacity > 50, :3] == (0, 0, 255)).all()
    centre = [np.average(each, weights=opacity[rows, columns]) for each in (rows, columns)]
    return [rows.min(), rows.max(), columns.min(), columns.max(), *centre], opacity.sum()


@pytest.mark.parametrize("size", [10, 12, 15])
@pytest.mark.parametrize("angle", [0, 90, 45])
@pytest.mark.parametrize("text", ["−12.50", "Books sold (kg)", "MMM ..._", "Größe"])
def test_prepared_letters_land_where_matplotlib_puts_them(text, angle, size):
    lettering.prepare()
    ours, theirs = (
        ink(kind(200, 200, 72), text, angle, size) for kind in (lettering.Renderer, RendererAgg)
    )
    # Each letter is a whole number of pixels wide, so a line may drift a little.
    assert ours[0] == pytest.approx(theirs[0], abs=5)
    assert ours[1] == pytest.approx(theirs[1], rel=0.2)


def test_the_picture_has_what_was_drawn(session):
    pixels = picture(session, "plt.bar([0], [1], color='#ff0000'); plt.axis([-0.4, 1.2, 0, 2])")
    rows, columns = np.nonzero((pixels == (255, 0, 0)).all(axis=2))
    height, width, _ = pixels.shape
    # The lower left quarter of axes that span 0.125 to 0.9 across, and 0.11 to 0.88 upwards.
    assert (columns.max() / width, 1 - rows.min() / height) == pytest.approx(
        (0.5125, 0.495), abs=0.01
    )


@pytest.mark.parametrize(
    "cut",
    [
        "plt.gcf().set_size_inches(6.4, 2); plt.xlabel('size')",
        "plt.xticks([0], ['a very long name'], rotation=90)",
        "plt.yticks([1], ['a very, very long name'])",
        "plt.title('one\\ntwo\\nthree\\nfour')",
        "plt.legend(loc='upper left', bbox_to_anchor=(1.2, 1))",
    ],
)
def test_text_beyond_the_edge_is_shown_as_jupyter_shows_it(cut, session):
    source = f"plt.plot([1, 2], label='a name'); {cut}"
    with plt.rc_context():
        exec(f"{IMPORTS}\n{source}", {})
        plt.savefig(fitted := io.BytesIO(), dpi=72, bbox_inches="tight")
        plt.close()
    assert picture(session, source).shape[1::-1] == pytest.approx(Image.open(fitted).size, abs=15)


def test_text_that_is_far_away_does_not_shrink_the_plot(session):
    alone = picture(session, "plt.plot([1, 2])")
    assert np.array_equal(picture(session, "plt.plot([1, 2]); plt.text(500, 1, 'lost')"), alone)
