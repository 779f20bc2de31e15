"""Invented voice recordings, in which the voice says nothing about the illness."""

import numpy as np

from lessonkit.data import Table
from lessonkit.personal import Dice

PEOPLE, RECORDINGS = 40, 10


def recordings(variation: float = 1) -> Table:
    """`variation` is how much one person's recordings differ from each other."""
    dice = Dice("voices")
    person = np.repeat(np.arange(PEOPLE), RECORDINGS)
    ill = np.array(dice.sample([0, 1] * (PEOPLE // 2), PEOPLE))[person]

    def feature() -> np.ndarray:
        usual = np.array(dice.integers(0, 100, PEOPLE))[person]
        return usual + variation * np.array(dice.integers(-1500, 1500, len(person))) / 1000

    return Table(person=person, pitch=feature(), tremor=feature(), ill=ill)
