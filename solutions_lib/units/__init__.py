"""Everything that a unit's hidden tests use, gathered under one name for each unit.

Keep these modules to plain imports. The grader follows them to find what a unit depends on.
"""
