"""Bringing a course to the installed version, and taking new content for its units."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from grader.course import layout
from grader.course.course import Course
from grader.course.privacy import close_to_others
from grader.course.stamp import FORMAT, read_stamp
from grader.course.versions import Version
from grader.errors import WorkbookError
from grader.gradebook.database import connect
from grader.gradebook.pending import StoredResults
from grader.notebooks.numbers import changed_numbers
from grader.upgrade.plan import Plan, engine_plan, has_new_content, supplied, take_units
from grader.upgrade.records import back_up, carry_over
from grader.upgrade.trial import examine, trial_copy
from grader.wording import some_of


def upgrade(root: Path, wanted: Sequence[str] = ()) -> Iterator[str]:
    course = Course.open(root, any_format=True)
    if (course.root / "grader" / "wiring.py").exists():
        raise WorkbookError("This is a checkout of the workbook. Update it with git.")
    units = supplied().units(wanted) if wanted else []
    with course.locked():
        is_old = read_stamp(course.root).format < FORMAT
        plan = engine_plan(course.root)
        if units:
            take_units(plan, course, units)
        if plan.changes or is_old:
            yield from _carry_out(course, plan, units, is_old)
        else:
            yield "Nothing needs to change."
    on_offer = [unit for unit in supplied().units() if has_new_content(course, unit, plan.origin)]
    if on_offer:
        yield f"`workbook upgrade UNIT` takes new or missing content for: {some_of(on_offer, 30)}."


def _carry_out(course: Course, plan: Plan, taken: list[str], is_old: bool) -> Iterator[str]:
    stored = {unit: StoredResults(course, unit) for unit in course.all_units()}
    ids = {
        unit: sorted({*course.submitters(unit), *(r.typed_id for r in each.by_student.values())})
        for unit, each in stored.items()
    }
    with ExitStack() as stack:
        trial = stack.enter_context(trial_copy(course.root, plan))
        versions = {unit: Version.of(trial, unit).content for unit in trial.all_units()}
        moved = [u for u in versions if u not in stored or versions[u] != stored[u].version.content]
        # A unit that the instructor has not finished is theirs to fix, and blocks nothing.
        released = [u for u in stored if (course.root / layout.HANDOUTS / f"{u}.zip").exists()]
        checked = sorted({*taken, *(released if is_old else set(released).intersection(moved))})
        after = examine(trial, {unit: ids.get(unit, []) for unit in checked}, checked)
        if compared := {unit: ids[unit] for unit in checked if unit in moved and unit in stored}:
            unchanged = stack.enter_context(trial_copy(course.root, engine_plan(course.root)))
            for unit, numbers in examine(unchanged, compared, []).items():
                if changed_numbers(numbers, after[unit]):
                    raise WorkbookError(
                        f"Nothing was changed: the new {unit} would give students other numbers."
                    )
    backup = back_up(course.root)
    if course.gradebook_file.exists():
        with connect(course) as database:
            for unit in stored if is_old else stored.keys() & moved:
                old = None if is_old else stored[unit].version.content
                carry_over(database, stored[unit], old, versions[unit])
            database.commit()
    plan.apply(course.root)
    if is_old:
        close_to_others(course.root)
    what = some_of(taken, 30) if taken else "the course"
    yield f"Upgraded {what}. What it replaced is in {backup.relative_to(course.root)}."
    yield from (f"  {note}" for note in plan.notes)
    yield (
        "Run `workbook release` for new hand-outs, and `workbook grade` to check the marks. "
        "No returned mark changes until you have seen how."
    )
