"""The library calls that the classifiers' prompts rule out are refused, wherever they live."""

import pytest

from tests.support import verdict_on

SHORTCUTS = {
    "13_nearest_neighbours": [
        ("three_distances", "euclidean", "numpy", "numpy.linalg.norm(a[0] - a[1], axis=1)"),
        ("three_distances", "euclidean", "math", "[math.dist(row, a[1]) for row in a[0]]"),
        ("three_distances", "manhattan", "scipy.spatial.distance as d", "d.cdist(a[0], [a[1]])"),
        ("three_distances", "mahalanobis", "scipy.linalg", "scipy.linalg.inv(a[2])"),
        ("knn_predict", "knn_predict", "sklearn.neighbors as n", "n.KNeighborsClassifier().n_jobs"),
        ("knn_leave_one_out", "loo_accuracy", "sklearn.metrics as m", "m.f1_score(a[1], a[1])"),
    ],
    "14_judging_classifiers": [
        ("confusion_tools", "confusion", "sklearn.metrics as m", "m.confusion_matrix(*a)"),
        ("confusion_tools", "confusion", "scipy.stats.contingency as c", "c.crosstab(*a).count"),
        ("roc_tools", "roc_points", "sklearn.metrics as m", "m.roc_curve(*a)[:2]"),
        ("roc_tools", "area_under", "sklearn.metrics as m", "m.auc(*a)"),
        ("roc_tools", "area_under", "numpy", "numpy.trapezoid(a[1], a[0])"),
    ],
}


@pytest.mark.parametrize(
    ("unit", "cell", "name", "module", "call"),
    [(unit, *shortcut) for unit in SHORTCUTS for shortcut in SHORTCUTS[unit]],
)
def test_it_is_barred(unit, cell, name, module, call, grader_for):
    sources = {f"{cell}_answer": f"import {module}\ndef {name}(*a): return {call}"}
    assert verdict_on(unit, name, sources, grader_for).mistake == "a barred shortcut"
