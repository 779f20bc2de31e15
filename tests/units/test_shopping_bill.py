import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from lessonkit.data import load
from lessonkit.data.lectures import SHOPPING
from lessonkit.drawing import describe
from lessonkit.explorers.shopping_bill import fill_the_basket, guess_the_prices, two_receipts
from lessonkit.personal.shopping_bill import my_numbers
from solutions_lib import shopping_bill as ref
from solutions_lib.maths import weighted_sums

STALL = [[2, 1, 1], [4, 1, 1], [2, 1, 4]], [8, 11, 14]
QUOTED = [weighted_sums.bills([[1, 1, 0]], ref.recover_prices(*STALL)), 5 / 1000]


def shares_from_a_loop(amounts, prices):
    bill = 0
    for amount, price in zip(amounts, prices):
        bill += amount * price
    return [amount * price / bill for amount, price in zip(amounts, prices)]


def shares_from_a_dot_product(amounts, prices):
    return prices / np.dot(amounts, prices) * amounts


def overcharges_from_a_loop(baskets, prices, charged):
    return [charged[i] - sum(baskets[i] * prices) for i in range(len(baskets))]


def overcharges_from_row_sums(baskets, prices, charged):
    return charged - (baskets * prices).sum(axis=1)


ALTERNATIVES = {
    "item_shares": [shares_from_a_loop, shares_from_a_dot_product],
    "overcharges": [overcharges_from_a_loop, overcharges_from_row_sums],
}


def test_the_lectures_bill_is_15_euros():
    assert weighted_sums.item_costs(SHOPPING.amounts, SHOPPING.prices) == [5, 4, 6]
    assert weighted_sums.bills([SHOPPING.amounts], SHOPPING.prices) == [15]
    assert ref.changed_bill(15, SHOPPING.prices, 2) == 16


def test_the_practice_sale_gives_the_costs_in_its_prompt():
    assert ref.sale_costs([2, 1, 4], [4, 6, 3], 25) == [6, 4.5, 9]


def test_the_lessons_stall_and_tablet():
    assert ref.recover_prices(*STALL) == [1.5, 3, 2]
    assert ref.blood_pressure(120, 1000, 5) == 125


@pytest.mark.parametrize("seed", range(5))
def test_prices_and_bills_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    receipts, totals, new = rng.normal(size=(4, 4)), rng.normal(size=4), rng.normal(size=(6, 4))
    model = LinearRegression(fit_intercept=False).fit(receipts, totals)
    prices = ref.recover_prices(receipts, totals)
    assert np.array(prices, float) == pytest.approx(model.coef_)
    assert np.array(weighted_sums.bills(new, prices), float) == pytest.approx(model.predict(new))


def test_any_of_a_students_receipts_gives_the_price_of_carrots():
    my = my_numbers("ada")
    potatoes, carrots, milk = ref.recover_prices(my.receipts, my.totals)
    found = {ref.carrots_from(row)(my.receipts, my.totals, potatoes, milk) for row in range(3)}
    assert found == {carrots}


def test_the_house_price_list_is_close_to_the_fitted_one():
    houses = load("houses")
    rows = houses.matrix("sqft", "bedrooms", "lot_sqft")
    fitted = LinearRegression(fit_intercept=False).fit(rows, houses.price).coef_
    assert fitted == pytest.approx([0.12, 9, 0.002], rel=0.1)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (weighted_sums.item_costs, ([1, 2], [3]), "as many prices"),
        (ref.item_shares, ([0, 0], [3, 4]), "zero"),
        (ref.recover_prices, ([[1, 2]], [7]), "one receipt"),
        (ref.recover_prices, ([[1, 2], [2, 4]], [7, 14]), "no single solution"),
    ],
)
def test_degenerate_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


@pytest.mark.parametrize("basket", [(0, 0, 0), (6, 0, 0), (0, 6, 0), (0, 0, 6), (6, 6, 6)])
def test_the_basket_draws_each_cost(basket):
    figure, caption = fill_the_basket.draw(**dict(zip(fill_the_basket.controls, basket)))
    assert describe(figure)[0]["bars"] == weighted_sums.item_costs(basket, SHOPPING.prices)
    assert len(figure.axes[1].patches) == np.count_nonzero(basket)
    assert f"= {np.dot(basket, SHOPPING.prices)} euros" in caption


@pytest.mark.parametrize(
    ("prices", "matched"), [((0, 0, 0), 0), ((4, 4, 4), 0), ((2, 2, 2), 2), ((1.5, 3, 2), 3)]
)
def test_guessed_totals_are_drawn_beside_the_real_ones(prices, matched):
    figure, caption = guess_the_prices.draw(**dict(zip(guess_the_prices.controls, prices)))
    assert describe(figure)[0]["bars"] == STALL[1] + weighted_sums.bills(STALL[0], prices)
    assert f"matching {matched} of 3" in caption


@pytest.mark.parametrize("buns", [0, 4, 8])
def test_the_cafes_lines_cross_unless_one_receipt_is_a_multiple(buns):
    (plot,) = describe(two_receipts.draw(buns=buns)[0])
    assert [np.interp(2, *zip(*line)) for line in plot["lines"]] == [3, 3]
    assert (plot["lines"][0] == plot["lines"][1]) == (buns == 4) == (not plot["dots"])
