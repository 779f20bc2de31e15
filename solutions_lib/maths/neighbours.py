"""Nearest-neighbour regression, as a model to validate."""

import numpy as np

from solutions_lib.maths.inputs import Floats
from solutions_lib.maths.validation import Model


def neighbours_model(k: int, power: int = 2) -> Model:
    """The mean target of the k nearest rows. Power 1 is Manhattan distance, and 2 is Euclidean."""

    def predict(train: Floats, y: Floats, test: Floats) -> Floats:
        distances = (np.abs(test[:, None] - train) ** power).sum(axis=2)
        return y[distances.argsort(axis=1, kind="stable")[:, :k]].mean(axis=1)

    return predict
