"""Everything that crosses between the judge and a student's process."""

import struct
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct, msgpack

LENGTH = struct.Struct("!I")
# Written to a file before each statement, so that the judge can tell where and why a process died.
PROGRESS = struct.Struct("!i16s")
# A process and a signal, which the student's process asks the judge to send.
SIGNAL = struct.Struct("!ii")
MAX_REPLY_BYTES = 32 * 2**20
MAX_THREADS = 64
LOOPBACK = "127.0.0.1"

Item = TypeVar("Item")
Cause = Literal[
    "module", "version", "file", "own computer", "network", "input", "command", "sandbox", "disk"
]


class Warm(Struct, tag=True):
    modules: list[str]


class Start(Struct, tag=True):
    progress_file: str
    home: str
    folder: str
    memory_mb: int
    files_mb: int
    # For the whole of `home`, with the files that the student was given.
    max_bytes: int
    max_files: int
    output_kb: int
    processes: int


class Spawn(Struct):
    """For a process that has to find the judge, and show that the judge started it."""

    order: Start
    judge: int
    port: int
    secret: bytes


class Started(Struct):
    pid: int
    failure: str = ""


class Run(Struct, tag=True):
    """Run a cell, leaving out statement number `skip`, and those from `end` on.

    The reply has the values of those `names` that can be read without running the student's code.
    """

    source: str
    draw: bool = False
    skip: int = -1
    end: int | None = None
    names: list[str] = []


class Read(Struct, tag=True):
    names: list[str]


class Call(Struct, tag=True):
    name: str
    calls: list[Any]
    watched: int


class Branch(Struct, tag=True):
    """Fork, and let the copy answer until it is killed."""


class Obstacle(Struct, frozen=True):
    """Something that stopped code here, and might not have on the student's own computer."""

    cause: Cause
    module: str = ""
    # The statement only drew or showed something, so it left no value undefined.
    only_shows: bool = False


class Output(Struct):
    """`kind` is "stdout", "stderr", "result", "display" or "error"."""

    kind: str
    text: str = ""
    png: bytes = b""


class Ran(Struct, Generic[Item]):
    outputs: list[Output]
    error: str = ""
    obstacles: list[Obstacle] = []
    readings: dict[str, Item] = {}


class Probed(Struct, Generic[Item]):
    readings: list[Item]
    obstacles: list[Obstacle] = []


def frame(message: Any) -> bytes:
    body = msgpack.encode(message)
    return LENGTH.pack(len(body)) + body
