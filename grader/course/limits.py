from typing import Any

from traitlets import Bool, Float, Int
from traitlets.config import Configurable

CPU_SECONDS = 10


class Limits(Configurable):
    """What a student's code may use. Set them in nbgrader_config.py, as `c.Limits.<name>`."""

    cpu_seconds = Float(CPU_SECONDS, min=0.1, help="CPU time for a cell or test.").tag(config=True)
    wall_seconds = Float(60, min=0.1, help="Clock time for one cell or test.").tag(config=True)
    notebook_seconds = Float(300, min=1, help="CPU time for one notebook.").tag(config=True)
    memory_mb = Int(1024, min=64, help="Memory, on top of the libraries.").tag(config=True)
    output_kb = Int(100, min=1, help="Text kept from one cell.").tag(config=True)
    files_mb = Int(50, min=1, help="Files written to the scratch folder.").tag(config=True)
    processes = Int(32, min=0, help="Child processes at one time.").tag(config=True)
    trust_submissions = Bool(False, help="Run students' code with no sandbox.").tag(config=True)

    def __init__(self, **settings: Any) -> None:
        """nbgrader's own timeout applies unless `cpu_seconds` has been changed."""
        super().__init__(**settings)
        stock = {**self.config.get("ExecutePreprocessor", {}), **self.config.get("Execute", {})}
        if "timeout" in stock and self.cpu_seconds == CPU_SECONDS:
            is_unlimited = stock["timeout"] in (None, 0, -1)
            self.cpu_seconds = self.notebook_seconds if is_unlimited else stock["timeout"]
            self.wall_seconds = max(self.wall_seconds, 2 * self.cpu_seconds)
            self.notebook_seconds = max(self.notebook_seconds, 3 * self.cpu_seconds)
