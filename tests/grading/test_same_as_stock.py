"""Stock nbgrader runs our hidden tests in the student's kernel, and gives honest work our marks."""

from benchmarks.stock import copy_for_stock, marks_in
from benchmarks.timing import seconds
from tests.courses import UNIT, hand_in, solved, workbook
from tests.support import master_of


def test_simulated_work_and_a_function_that_warns_earn_the_same(course, tmp_path):
    workbook(course, "simulate", UNIT, "--students", 2)
    source = master_of(UNIT).solutions()["sse_gradient_answer"]
    warns = source.replace("    return", "    np.log(0)\n    return")
    hand_in(course, "simulated-002", solved("simulated-002", sse_gradient_answer=warns))
    stock = copy_for_stock(course, tmp_path / "stock", ["simulated-001", "simulated-002"])
    seconds(stock, "nbgrader", "autograde", UNIT)
    workbook(course, "grade")
    assert marks_in(stock, UNIT) == marks_in(course, UNIT)
    assert marks_in(stock, UNIT)["simulated-002", "sse_gradient"] > 0
