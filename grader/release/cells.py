"""Saving a notebook's cells in the gradebook, also after students have been graded on it."""

from nbformat import NotebookNode
from nbgrader.api import Comment, Grade, GradeCell, MissingEntry, SolutionCell, SourceCell, TaskCell
from nbgrader.preprocessors import SaveCells

from grader.errors import WorkbookError


class UpdateCells(SaveCells):
    """nbgrader refuses to add or remove a question once there are submissions. This allows it."""

    def _create_notebook(self, nb: NotebookNode) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            notebook = None
        if notebook and notebook.submissions:
            self.gradebook.db.autoflush = False
            for kind, stored, wanted, rows in (
                (GradeCell, notebook.grade_cells, self.new_grade_cells, [Grade]),
                (SolutionCell, notebook.solution_cells, self.new_solution_cells, [Comment]),
                (TaskCell, notebook.task_cells, self.new_task_cells, [Grade, Comment]),
                (SourceCell, list(notebook.source_cells), self.new_source_cells, []),
            ):
                for cell in stored:
                    if cell.name not in wanted:
                        self._remove(cell)
                for name in wanted.keys() - {cell.name for cell in stored}:
                    cell = kind(name=name, notebook=notebook, **wanted[name])
                    added = [
                        row(cell=cell, notebook=s) for row in rows for s in notebook.submissions
                    ]
                    self.gradebook.db.add_all([cell, *added])
            self.gradebook.db.commit()
            self.gradebook.db.autoflush = True
        super()._create_notebook(nb)

    def _remove(self, cell: GradeCell | SolutionCell | TaskCell | SourceCell) -> None:
        grades, comments = getattr(cell, "grades", []), getattr(cell, "comments", [])
        marked = any(grade.manual_score is not None for grade in grades)
        if marked or any(comment.manual_comment for comment in comments):
            raise WorkbookError(
                f"Cell {cell.name} has hand marks or comments, which would be lost with it. "
                "Put it back, or clear them in Formgrader first."
            )
        for row in (*grades, *comments, cell):
            self.gradebook.db.delete(row)
