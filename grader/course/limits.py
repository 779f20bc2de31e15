from traitlets import Bool, Float, Int
from traitlets.config import Configurable


class Limits(Configurable):
    """What a student's code may use. Set them in nbgrader_config.py, as `c.Limits.<name>`."""

    cpu_seconds = Float(10, min=0.1, help="CPU time for one cell or one test.").tag(config=True)
    wall_seconds = Float(60, min=0.1, help="Clock time for one cell or test.").tag(config=True)
    notebook_seconds = Float(300, min=1, help="CPU time for one notebook.").tag(config=True)
    memory_mb = Int(1024, min=64, help="Memory, on top of the libraries.").tag(config=True)
    output_kb = Int(100, min=1, help="Text kept from one cell.").tag(config=True)
    files_mb = Int(50, min=1, help="Files written to the scratch folder.").tag(config=True)
    processes = Int(0, min=0, help="Child processes at one time.").tag(config=True)
    trust_submissions = Bool(False, help="Run students' code with no sandbox.").tag(config=True)
