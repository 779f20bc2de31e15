"""What an id gives in a released unit never changes: students' work in progress rests on it."""

import hashlib
import json
from importlib import import_module

import pytest

from lessonkit.plain import plain
from tests.support import topic

RELEASED = {
    "01_shopping_bill": "9a1328951d9c341a",
    "02_life_expectancy": "52a9f67eb5440f6c",
    "03_measuring_error": "92e55d25c049d6be",
    "04_least_squares_by_hand": "9bf7c1950486c13b",
    "05_loocv_bookstore": "21b9588a275ccb09",
    "06_holdout_and_kfold": "d7bf8626f0394b3a",
    "07_overfitting": "c73d4a5f76666ba2",
    "08_gradient_descent": "936b3d43e7229b9b",
    "09_variation_and_inference": "d2c391a8907c2138",
    "10_multiple_regression": "2fa3880f5ea5080c",
    "11_nonlinear_models": "d98fc31e7731ba28",
    "12_ridge_and_lasso": "6d7051db00be7604",
    "13_nearest_neighbours": "a7a79c5eb334791f",
    "14_judging_classifiers": "0eab7ddd7d6e5b97",
    "15_decision_trees": "835fae247e38d762",
    "16_capstone": "18e0d3ea6381f098",
    "17_messy_data": "655691426ec37dca",
    "18_logistic_regression": "b24c4e1b7454eaf6",
    "19_forests_and_boosting": "598a5d6e46aeb198",
    "20_trusting_an_estimate": "4546829caf35828f",
    "21_final_project": "98cec99fa4c19a07",
}


@pytest.mark.parametrize("unit", RELEASED)
def test_each_id_gives_the_numbers_that_it_was_released_with(unit):
    draw = import_module(f"lessonkit.personal.{topic(unit)}").my_numbers
    numbers = [plain(vars(draw(each))) for each in ("", "Zoë", *range(50))]
    digest = hashlib.sha256(json.dumps(numbers, sort_keys=True).encode()).hexdigest()
    assert digest[:16] == RELEASED[unit]
