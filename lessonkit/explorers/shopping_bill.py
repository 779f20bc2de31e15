import numpy as np
from matplotlib.figure import Figure

from lessonkit.explorers import Slider, explorer
from lessonkit.figures import BLUE, GREEN, GREY, ORANGE, SKY

GOODS = ["potatoes", "carrots", "milk"]
COLOURS = [GREEN, ORANGE, SKY]


@explorer(
    potatoes=Slider("potatoes, kg (2 euros each)", 0, 6, 0.5, 2.5),
    carrots=Slider("carrots, kg (4 euros each)", 0, 6, 0.5, 1.0),
    milk=Slider("milk, bottles (3 euros each)", 0, 6, 1, 2),
)
def fill_the_basket(figure: Figure, potatoes: float, carrots: float, milk: float) -> str:
    costs = [2 * potatoes, 4 * carrots, 3 * milk]
    bars, pie = figure.subplots(1, 2)
    bars.bar_label(bars.bar(GOODS, costs, color=COLOURS))
    bars.set(xlabel="item", ylabel="cost (euros)", ylim=(0, 26), title="Amount × price")
    pie.set_axis_off()
    if bought := [item for item in zip(costs, GOODS, COLOURS) if item[0]]:
        sizes, names, colours = zip(*bought)
        pie.pie(sizes, labels=names, colors=colours, autopct="%.0f%%", startangle=90)
    pie.set_title(f"Shares of {sum(costs):g} euros")
    return f"The bill is {potatoes:g} × 2 + {carrots:g} × 4 + {milk:g} × 3 = {sum(costs):g} euros."


@explorer(
    potatoes=Slider("price of potatoes", 0, 4, 0.5, 1.0),
    carrots=Slider("price of carrots", 0, 4, 0.5, 1.0),
    milk=Slider("price of milk", 0, 4, 0.5, 1.0),
)
def guess_the_prices(figure: Figure, potatoes: float, carrots: float, milk: float) -> str:
    receipts, paid = np.array([[2, 1, 1], [4, 1, 1], [2, 1, 4]]), np.array([8, 11, 14])
    guessed = receipts @ [potatoes, carrots, milk]
    plot = figure.subplots()
    places = np.arange(3)
    plot.bar_label(plot.bar(places - 0.2, paid, 0.4, color=BLUE, label="what was paid"))
    plot.bar_label(plot.bar(places + 0.2, guessed, 0.4, color=ORANGE, label="at your prices"))
    names = [f"{n}: potatoes {p}, carrots {c}, milk {m}" for n, (p, c, m) in zip("ABC", receipts)]
    plot.set_xticks(places, names, fontsize=9)
    plot.set(xlabel="receipt", ylabel="total (euros)", ylim=(0, 31))
    plot.legend(loc="upper left", frameon=False)
    matched = int((guessed == paid).sum())
    totals = ", ".join(f"{each:g}" for each in guessed)
    verdict = "You have found the prices." if matched == 3 else "Try again."
    return f"Your prices give {totals}, matching {matched} of 3 real totals. {verdict}"


@explorer(buns=Slider("buns on receipt B", 0, 8, 1, 1))
def two_receipts(figure: Figure, buns: int) -> str:
    second_total = 2 * 3 + buns * 2
    plot = figure.subplots()
    bun_price = np.array([0, 4])
    plot.plot(bun_price, 7 - 2 * bun_price, color=BLUE, linewidth=5, label="matches receipt A")
    plot.plot(
        bun_price,
        (second_total - buns * bun_price) / 2,
        "--",
        color=ORANGE,
        label="matches receipt B",
    )
    plot.set(xlabel="price of a bun (euros)", ylabel="price of a coffee (euros)")
    plot.set(xlim=(0, 4), ylim=(0, 8))
    if buns == 4:
        verdict = "B is exactly twice A. The two lines are the same, so you cannot find the prices."
    else:
        plot.scatter(2, 3, s=90, color=GREY, zorder=3, label="matches both")
        verdict = "The lines cross at one point: a bun costs 2 euros, and a coffee costs 3 euros."
    plot.legend(loc="upper right", frameon=False)
    return (
        f"A: coffees 1, buns 2, total 7 euros. B: coffees 2, buns {buns}, "
        f"total {second_total} euros. {verdict}"
    )
