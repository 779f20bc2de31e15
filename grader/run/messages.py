"""Everything that crosses between the judge and a student's process."""

import struct
from typing import Any

from msgspec import Struct, msgpack

LENGTH = struct.Struct("!I")
# Written to a file before each statement, so that the judge can tell where and why a process died.
PROGRESS = struct.Struct("!i16s")
MAX_REPLY_BYTES = 32 * 2**20


class Warm(Struct, tag=True):
    modules: list[str]


class Fork(Struct, tag=True):
    scratch: str
    memory_mb: int
    files_mb: int
    output_kb: int
    processes: int


class Started(Struct):
    pid: int
    failure: str = ""


class Run(Struct, tag=True):
    """Run a cell, leaving out statement number `skip`, and those from `end` on."""

    source: str
    draw: bool = False
    skip: int = -1
    end: int | None = None


class Read(Struct, tag=True):
    names: list[str]


class Call(Struct, tag=True):
    name: str
    calls: list[Any]
    watched: int


class Output(Struct):
    """`kind` is "stdout", "stderr", "result", "display" or "error"."""

    kind: str
    text: str = ""
    png: bytes = b""


class Ran(Struct):
    outputs: list[Output]
    error: str = ""


def frame(message: Any) -> bytes:
    body = msgpack.encode(message)
    return LENGTH.pack(len(body)) + body
