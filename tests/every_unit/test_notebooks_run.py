"""nbval runs every lesson, master and hand-out in a real kernel."""

import os
import subprocess
import sys

from tests.support import COURSE, ROOT, every_unit


@every_unit
def test_nbval_passes(unit):
    notebooks = [
        COURSE.lesson(unit),
        *COURSE.master_files(unit),
        ROOT / "release" / unit / f"{unit}.ipynb",
    ]
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--nbval-lax",
        "--nbval-current-env",
        "-q",
        "-p",
        "no:cacheprovider",
    ]
    ran = subprocess.run(
        [*command, *notebooks],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )
    assert ran.returncode == 0, ran.stdout[-3000:]
