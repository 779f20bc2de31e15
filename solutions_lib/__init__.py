"""The reference maths that hidden tests compare with. Never give this package to students."""
