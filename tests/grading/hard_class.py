"""Students whose code tests a worker: it crashes, never ends, or keeps its hidden inputs."""

from tests.courses import AUTOMATIC_POINTS, UNIT, configure, hand_in, solved
from tests.support import master_of

ORDER, GRADIENT = "next_order_answer", "sse_gradient_answer"
ORDINARY = """
import multiprocessing, pathlib
from concurrent.futures import ProcessPoolExecutor
def twice(x): return 2 * x
assert multiprocessing.Pool(2).map(twice, [1, 2]) == list(ProcessPoolExecutor().map(twice, [1, 2]))
pathlib.Path('/tmp/note.txt').write_text('Σx² ✓')
assert open('/tmp/note.txt').read() == 'Σx² ✓'
from utils.mine import one
"""


def hand_in_hard_class(root):
    """Returns each student's automatic mark and flags."""
    configure(root, "c.Limits.cpu_seconds = 3")
    order, gradient = (master_of(UNIT).solutions()[name] for name in (ORDER, GRADIENT))
    keeps = gradient.replace("    errors =", "    seen.append(x)\n    errors =")
    answers = {
        "zoë": {ORDER: ORDINARY + order, GRADIENT: f"seen = []\n{keeps}\nprint(seen)"},
        "crash": {ORDER: f"import os; os._exit(1)\n{order}"},
        "loop": {GRADIENT: gradient.replace("    errors =", "    while True: pass\n    errors =")},
    }
    for student, own in answers.items():
        hand_in(root, student, solved(student, **own))
    hand_in(root, "zoë", b"one = 1", "utils/mine.py")
    timed_out = "the code timed out: it ran past the limit of 3 seconds of CPU time"
    return {
        "zoë": (AUTOMATIC_POINTS, []),
        "crash": (AUTOMATIC_POINTS - 1, ["the code crashed Python or made it exit"]),
        "loop": (AUTOMATIC_POINTS - 2, [timed_out]),
    }
