import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lessonkit.data.lectures import BOOKS5
from lessonkit.explorers import Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE, RED

# The bookshop's (intercept, slope) in each round, as the lesson works them.
LINES = ((-1.5, 1.6), (-4.0, 2.0), (-0.8, 1.4), (-1.6, 1.6), (-0.8, 52 / 35))


def _draw_round(plot: Axes, x: np.ndarray, y: np.ndarray, row: int) -> tuple[float, float]:
    """Draw a round whose training classes are the bookshop's. Return both lines' predictions."""
    intercept, slope = LINES[row]
    ends, others = np.array([2, max(8, x.max() + 1)]), np.arange(len(x)) != row
    whole = np.poly1d(np.polyfit(x, y, 1))
    predicted = intercept + slope * x[row]
    plot.plot(ends, intercept + slope * ends, color=ORANGE, label="line without it")
    plot.plot(ends, whole(ends), color=GREY, linestyle="dashed", label="line with it")
    plot.vlines(x[row], y[row], predicted, color=RED, linestyle="dotted")
    plot.scatter(x[row], y[row], marker="D", color=RED, zorder=4, label="held-out class")
    plot.scatter(x[others], y[others], color=BLUE, zorder=3)
    plot.set(xlabel="students in the class", ylabel="books sold")
    plot.legend(loc="upper left", frameon=False)
    return predicted, whole(x[row])


def _two_misses(figure: Figure, students: int, books: int, top: int, worst: int) -> str:
    x, y = BOOKS5.students.copy(), BOOKS5.books.copy()
    x[2], y[2] = students, books
    plot, score = figure.subplots(1, 2, width_ratios=[3, 1.4])
    unseen, seen = (abs(each - books) for each in _draw_round(plot, x, y, 2))
    plot.set(ylim=(0, top))
    bars = score.bar(["with it", "without it"], [seen, unseen], color=[GREY, ORANGE])
    score.bar_label(bars, fmt="%.2f")
    score.set(title="Its absolute error", yticks=[], ylim=(0, worst))
    return (
        f"A class of {students} buys {books} books. "
        f"The absolute error is {seen:.2f} for the line fitted with it, "
        f"and {unseen:.2f} for the line fitted without it."
    )


@explorer(number=Slider("round", 1, 5, 1, 1))
def step_through_the_rounds(figure: Figure, number: int) -> str:
    x, y, row = BOOKS5.students, BOOKS5.books, number - 1
    plot, score = figure.subplots(1, 2, width_ratios=[3, 2])
    predicted, _ = _draw_round(plot, x, y, row)
    intercept, slope = LINES[row]
    plot.set(ylim=(0, 13), title=f"Round {number}: {intercept:g} + {slope:.4g}x".replace("-", "−"))
    sizes = [abs(a + b * size - sold) for (a, b), size, sold in zip(LINES[:number], x, y)]
    bars = score.bar(range(1, number + 1), sizes, color=[GREY] * row + [RED])
    score.bar_label(bars, fmt="%.2f")
    score.set(xlabel="round", ylabel="absolute error (books)", title="The errors so far")
    score.set(xticks=range(1, 6), xlim=(0.4, 5.6), ylim=(0, 2.3))
    return (
        f"Without the class of {x[row]}, the line predicts {predicted:.2f} books for it. "
        f"It bought {y[row]}, so the absolute error is {sizes[-1]:.2f}. "
        f"The mean absolute error so far is {np.mean(sizes):.3f}."
    )


@explorer(books=Slider("books the class of 7 bought", 2, 19, 1, 10))
def tempt_the_line(figure: Figure, books: int) -> str:
    return _two_misses(figure, 7, books, top=20, worst=11)


@explorer(students=Slider("students in the unusual class", 5, 30, 1, 7))
def the_lonely_class(figure: Figure, students: int) -> str:
    return _two_misses(figure, students, 12, top=45, worst=32)
