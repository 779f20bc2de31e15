"""Class labels that are whole numbers."""

import numpy as np

from solutions_lib.maths.inputs import Floats


def majority(labels: Floats) -> int:
    values, counts = np.unique(labels, return_counts=True)
    return int(values[counts.argmax()])
