"""Whether the marks of a class show that one part of a question is faulty.

A part that is only hard, or that tempts many into a mistake that its author listed, is sound. So
the class is halved by its marks on the other questions, and the halves are compared.
"""

from scipy.stats import binom, hypergeom

from grader.report.parts import RIGHT, PartReport

# The most that each kind of evidence may owe to chance. A term has some 400 parts.
MAX_CHANCE_OF_MAJORITY = 1e-3
MAX_CHANCE_OF_REVERSAL = 1e-5
# Below this, the weaker half is taken to slip more often, as it does on a hard part.
MIN_CHANCE_OF_NO_GAP = 0.01
# Without other marks, nothing tells the halves apart.
MIN_DIFFERENT_MARKS = 2


def fault_in(part: PartReport, strength: dict[str, float]) -> str:
    """The evidence in words, or nothing. `strength` has the students whose answers count."""
    tried = [s for s, v in part.verdicts.items() if s in strength and v.outcome != "blank"]
    tried.sort(key=lambda student: (strength[student], student))
    if len({strength[student] for student in tried}) < MIN_DIFFERENT_MARKS:
        weaker, stronger = [], tried
    else:
        weaker, stronger = tried[: len(tried) // 2], tried[len(tried) // 2 :]
    right = {student for student in tried if part.verdicts[student].outcome in RIGHT}
    unexplained = {s for s in set(tried) - right if part.verdicts[s].mistake not in part.listed}
    failing, passing = (len(group.intersection(stronger)) for group in (unexplained, right))
    if (
        binom.sf(failing - 1, failing + passing, 0.5) < MAX_CHANCE_OF_MAJORITY
        and _chance_of_more(unexplained, weaker, stronger) > MIN_CHANCE_OF_NO_GAP
    ):
        return (
            f"Of the {len(stronger)} students who did best on the other questions, {failing} are "
            "marked wrong here, and no listed mistake explains it. Check its key."
        )
    if _chance_of_more(right, weaker, stronger) < MAX_CHANCE_OF_REVERSAL:
        return (
            f"It is marked right for {len(right) - passing} of the {len(weaker)} weaker students, "
            f"but for only {passing} of the {len(stronger)} stronger. Check its wording and key."
        )
    return ""


def _chance_of_more(found: set[str], half: list[str], other: list[str]) -> float:
    """Fisher's exact test: the chance of so many of `found` in `half`, were the halves alike."""
    if not half:
        return 1
    return hypergeom.sf(len(found.intersection(half)) - 1, len(half + other), len(found), len(half))
