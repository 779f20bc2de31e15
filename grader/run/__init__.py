"""Running a student's cells in a process of their own.

`fork_server` and `process` are the judge's side. `parent`, `shell` and `sandbox` run beside the
student's code, and import nothing that knows an answer.
"""
