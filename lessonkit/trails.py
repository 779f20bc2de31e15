"""Pictures of gradient descent on a line's MSE.

The MSE is a quadratic bowl, so the position after any number of steps has a closed form.
That lets a lesson look a hundred million steps ahead without taking them.
"""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lessonkit.figures import ORANGE


class Bowl:
    """The MSE of every line through one table. A line is (intercept, slope)."""

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        design = np.vander(np.asarray(x, dtype=float), 2, increasing=True)
        self.best, (least_sse,), *_ = np.linalg.lstsq(design, np.asarray(y), rcond=None)
        self.least = least_sse / len(design)
        self.steepness, self.directions = np.linalg.eigh(design.T @ design / len(design))

    @property
    def step_limit(self) -> float:
        """Every smaller step size converges."""
        return 1 / self.steepness.max()

    def cost(self, lines: ArrayLike) -> np.ndarray:
        return self.least + self._offsets(lines) ** 2 @ self.steepness

    def after(self, steps: ArrayLike, start: ArrayLike, step_size: float) -> np.ndarray:
        """The line after a number of steps, or a row for each of several numbers."""
        shrink = (1 - 2 * step_size * self.steepness) ** np.asarray(steps)[..., None]
        return self.best + (self._offsets(start) * shrink) @ self.directions.T

    def draw(
        self, axes: Axes, intercepts: tuple[float, float], slopes: tuple[float, float]
    ) -> None:
        """Contours of the MSE over these ranges, with a star at the lowest point."""
        a, b = np.meshgrid(np.linspace(*intercepts, 90), np.linspace(*slopes, 90))
        costs = self.cost(np.dstack([a, b]))
        levels = self.least + (costs.max() - self.least) * np.linspace(0.2, 1, 9) ** 4
        axes.contour(a, b, costs, levels=levels, colors="0.7", linewidths=0.8)
        axes.scatter(self.best[0], self.best[1], marker="*", s=180, color=ORANGE, zorder=4)
        axes.set(xlabel="intercept", ylabel="slope", xlim=intercepts, ylim=slopes)

    def _offsets(self, lines: ArrayLike) -> np.ndarray:
        return (np.asarray(lines) - self.best) @ self.directions
