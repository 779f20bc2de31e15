class WorkbookError(Exception):
    """Something that the user can put right. Its text says what to do."""


class CourseFault(WorkbookError):
    """A fault in a master or in solutions_lib. No student is given a mark for it."""

    def __init__(self, where: str, cause: object) -> None:
        super().__init__(where, str(cause))

    def __str__(self) -> str:
        where, cause = self.args
        return f"The course is at fault, not a student: {where}: {cause.rstrip('.')}."
