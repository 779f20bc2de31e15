from grader.cli import workbook

workbook(prog_name="workbook")
