"""Simulated hand marks, entered where Formgrader would enter a person's."""

import random

from nbgrader import api
from sqlalchemy import Connection, bindparam, select

from grader.demo.cohort import Simulated
from grader.gradebook.tables import (
    CELLS,
    COMMENTS,
    GRADES,
    SUBMISSIONS,
    SUBMITTED,
)

COMMENT = "This is a simulated hand mark: nobody read this answer."


def mark_by_simulation(database: Connection, students: list[Simulated]) -> int:
    """Mark every answer that waits for a person, and return how many did."""
    ability = {student.id: student.ability for student in students}
    points = {
        row.id: row.max_score
        for model in (api.GradeCell, api.TaskCell)
        for row in database.execute(model.__table__.select())
    }
    waiting = database.execute(
        select(GRADES, CELLS.c.name, SUBMISSIONS.c.student_id)
        .select_from(GRADES.join(CELLS).join(SUBMITTED).join(SUBMISSIONS))
        .where(GRADES.c.needs_manual_grade)
    ).all()
    marks = []
    for row in waiting:
        chance = random.Random(f"{row.student_id}/{row.name}")
        halves = sum(chance.random() < ability[row.student_id] for _ in range(2))
        marks.append({"row": row.id, "manual_score": points[row.cell_id] * halves / 2})
    if waiting:
        mark = GRADES.update().where(GRADES.c.id == bindparam("row"))
        database.execute(mark.values(needs_manual_grade=False), marks)
        # A written answer has two rows among the cells: one for its mark and one for its comment.
        cells = select(CELLS.c.id).where(CELLS.c.name == bindparam("cell"))
        comment = COMMENTS.update().where(
            COMMENTS.c.notebook_id == bindparam("notebook"), COMMENTS.c.cell_id.in_(cells)
        )
        places = [{"notebook": row.notebook_id, "cell": row.name} for row in waiting]
        database.execute(comment.values(manual_comment=COMMENT), places)
    database.commit()
    return len(waiting)
