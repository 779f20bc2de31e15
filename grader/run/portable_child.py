"""A student's process that starts as a new Python, where forking is absent or unsafe."""

import _thread
import os
import socket
import sys
from contextlib import suppress

import psutil
from msgspec import msgpack

from grader.run import child, pools, warming
from grader.run.messages import LOOPBACK, Spawn


def main(*modules: str) -> None:
    spawn = msgpack.decode(sys.stdin.buffer.read(), type=Spawn)
    # Not through `threading`, where it would count as the student's.
    _thread.start_new_thread(_end_with, (psutil.Process(spawn.judge),))
    warming.prepare_shell()
    pools.use_threads()
    warming.finish(kept=("PATH", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT"))
    warming.preload(modules)
    judge = socket.create_connection((LOOPBACK, spawn.port))
    judge.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    judge.sendall(spawn.secret)
    try:
        child.serve(spawn.order, judge)
    finally:
        os._exit(0)


def _end_with(judge: psutil.Process) -> None:
    """An endless loop must not outlive a grader that was killed."""
    judge.wait()
    for each in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            each.kill()
    os._exit(1)
