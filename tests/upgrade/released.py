"""The first release, taken from the repository's history and run as its users ran it."""

import io
import subprocess
import sys
import tarfile

from tests.support import ROOT

FORMAT_1 = "ee61050"
START = "import sys; sys.path.insert(0, sys.argv.pop(1)); {}"


class Released:
    def __init__(self, folder):
        archive = subprocess.check_output(["git", "archive", FORMAT_1], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        # That release used two libraries that are no longer installed with the workbook.
        libraries = ["--quiet", "--target", folder, "--constraint", folder / "constraints.txt"]
        subprocess.run(
            [sys.executable, "-m", "pip", "install", *libraries, "clevercsv", "dateparser"],
            check=True,
            capture_output=True,
        )
        self.folder = folder

    def python(self, root, code, *arguments):
        command = [sys.executable, "-P", "-c", START.format(code), self.folder, *arguments]
        ran = subprocess.run([*map(str, command)], cwd=root, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    def workbook(self, root, *arguments):
        return self.python(root, "from grader.cli import workbook; workbook()", *arguments)
