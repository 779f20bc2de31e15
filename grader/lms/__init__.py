"""The files that learning management systems give out and take back."""

LMS_NAMES = ("canvas", "moodle", "blackboard", "brightspace")
