import numpy as np
from matplotlib.figure import Figure

from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREEN, GREY, ORANGE, RED


@explorer(
    sex=Choice("sex", ["man", "woman"], "man"),
    cigarettes=Slider("cigarettes a day", 0, 40, 1, 8),
    vegetables=Slider("portions of vegetables", 0, 10, 1, 2),
)
def waterfall(figure: Figure, sex: str, cigarettes: int, vegetables: int) -> str:
    steps = [-5 * (sex == "man"), -cigarettes / 2, vegetables]
    levels = np.cumsum([80, *steps])
    plot = figure.subplots()
    colours = [GREEN if step > 0 else RED for step in steps]
    bars = plot.bar([1, 2, 3], steps, 0.6, bottom=levels[:3], color=colours)
    plot.bar_label(bars, [f"{step:+g}" if step else "0" for step in steps], padding=2)
    plot.hlines(levels, np.arange(4), np.arange(1, 5), color=GREY, linewidth=0.8, zorder=0)
    # Dots, because the axis does not start at zero and so a bar's length would mislead.
    plot.scatter([0, 4], levels[[0, -1]], s=900, color=BLUE, zorder=3)
    for place, years in ((0, 80), (4, levels[-1])):
        plot.text(place, years, f"{years:g}", color="white", ha="center", va="center")
    plot.set_xticks(range(5), ["intercept", "male", "cigarettes", "vegetables", "prediction"])
    plot.set(xlabel="term of the model", ylabel="years", xlim=(-0.5, 4.5), ylim=(50, 95))
    return (
        f"Start at 80 years. Add {steps[0]:+g} for sex, {steps[1]:+g} for cigarettes and "
        f"{steps[2]:+g} for vegetables. The prediction is {levels[-1]:g}."
    )


@explorer(smokers=Slider("% with a lighter who smoke", 10, 90, 5, 75))
def lighters(figure: Figure, smokers: int) -> str:
    """A town of 100 people with a lighter and 100 without, half of whom smoke."""
    everyone, split = figure.subplots(1, 2, sharey=True)
    means = []
    for carries, smoking in enumerate([100 - smokers, smokers]):
        groups = [(80, 100 - smoking, BLUE, "o"), (70, smoking, ORANGE, "^")]
        for years, count, colour, marker in groups:
            lives = years + np.linspace(-3, 3, count)
            across = carries + 0.5 * (np.arange(count) * 0.618 % 1 - 0.5)
            for plot in (everyone, split):
                plot.scatter(across, lives, s=12, color=colour, marker=marker, alpha=0.6)
        means.append(80 - smoking / 10)
    everyone.plot([0, 1], means, "s-", color="black")
    for years, name in ((80, "non-smokers"), (70, "smokers")):
        split.plot([0, 1], [years, years], "s-", color="black")
        split.text(0.5, years + 0.4, name, ha="center", fontsize=8)
    gap = means[1] - means[0]
    everyone.set(title=f"Everyone: {gap:+g} years", ylabel="length of life (years)")
    split.set(title="Smoking held fixed: 0 years")
    for plot in (everyone, split):
        plot.set(xticks=[0, 1], xticklabels=["no", "yes"], xlabel="carries a lighter")
    return (
        f"On average, people with a lighter live {means[1]:g} years, and others {means[0]:g}. "
        "Among smokers, a lighter makes no difference. The same is true among non-smokers."
    )


@explorer(
    male=Slider("coefficient of male", -10, 10, 1, -5),
    cigarettes=Slider("coefficient of cigarettes", -1, 0.5, 0.1, -0.5),
)
def two_lines(figure: Figure, male: int, cigarettes: float) -> str:
    plot = figure.subplots()
    ends = np.array([0, 30])
    plot.plot(ends, 80 + cigarettes * ends, color=BLUE, label="women")
    plot.plot(ends, 80 + male + cigarettes * ends, "--", color=ORANGE, label="men")
    plot.set(xlabel="cigarettes a day", ylabel="predicted years", xlim=ends, ylim=(35, 110))
    plot.legend(loc="lower left", frameon=False)
    return (
        f"The intercept is 80 for women and {80 + male} for men. Both lines have slope "
        f"{cigarettes:.1f}, so they are always {abs(male)} years apart."
    )
