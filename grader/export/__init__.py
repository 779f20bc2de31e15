"""Grades as files. Only a final mark is ever written as one."""
