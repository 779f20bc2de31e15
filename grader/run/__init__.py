"""Running a student's cells in a process of their own.

`session`, `launcher` and `process` are the judge's side. A process is forked (`fork_server`,
`forked`) or, where forking is absent or unsafe, started afresh (`portable`). `parent`,
`portable_child` and what they import run beside the student's code, and know no answer.
"""
