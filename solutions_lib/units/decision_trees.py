from lessonkit.data import lectures
from lessonkit.personal.decision_trees import my_numbers
from solutions_lib import decision_trees as ref
from solutions_lib.cases import decision_trees as cases
from solutions_lib.decision_trees import by_hand, studies
from solutions_lib.mistakes import decision_trees as mistakes

__all__ = ["by_hand", "cases", "lectures", "mistakes", "my_numbers", "ref", "studies"]
