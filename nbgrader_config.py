from grader.wiring import plug_in

c = get_config()

c.CourseDirectory.course_id = "supervised-learning"
c.Syllabus.title = "Supervised learning"
# The units to use, in order, such as ["01", "02", "03", "08"]. Empty means all that are in source/.
c.Syllabus.units = []

# Due dates, and the times in an LMS's files, are read in this zone, such as "America/Chicago".
c.Deadlines.time_zone = "UTC"
# Each day begun after the grace period costs this percentage of a unit's full marks.
c.Deadlines.grace_minutes = 15
c.Deadlines.percent_per_day = 10
# Late days that each student may use for free in the term.
c.Deadlines.slip_days = 0

# Attempts that get early feedback, before the deadline.
c.Feedback.tries = 3

# What a student's code may use; docs/limits.md explains each.
c.Limits.cpu_seconds = 10
c.Limits.wall_seconds = 60
c.Limits.notebook_seconds = 300
c.Limits.memory_mb = 1024
c.Limits.output_kb = 100
c.Limits.files_mb = 50
c.Limits.processes = 32

# True runs students' code with no sandbox, able to do whatever you can.
c.Limits.trust_submissions = False

plug_in(c, __file__)
