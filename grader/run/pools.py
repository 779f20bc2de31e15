"""Making `multiprocessing` work in the sandbox or with no fork, alike on every machine."""

import _multiprocessing
import concurrent.futures
import ctypes
import mmap
import multiprocessing
import multiprocessing.heap
import multiprocessing.pool
import multiprocessing.process
import os
import threading
from typing import Any

from grader.run.messages import SIGNAL

CORES = 2
THREAD_STACK_BYTES = 2 * 2**20
SEMAPHORE_BYTES = 64


class UnnamedSemLock(_multiprocessing.SemLock):
    """Python's own semaphores are files in /dev/shm, which every student would share."""

    def __new__(cls, kind: int, value: int, maxvalue: int, *_: Any) -> Any:
        memory = mmap.mmap(-1, SEMAPHORE_BYTES)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        lock: Any = cls._rebuild(address, kind, maxvalue, None)
        lock.memory = memory
        return lock


def prepare() -> None:
    os.cpu_count = os.process_cpu_count = lambda: CORES  # type: ignore[attr-defined]
    # Stacks count towards the memory limit, and the usual 8 MB each would use half of it.
    threading.stack_size(THREAD_STACK_BYTES)


def use_threads() -> None:
    """A process that is not a fork cannot find a function that a notebook defines."""

    def thread_pool(_context: Any, *args: Any, **kwargs: Any) -> Any:
        return multiprocessing.pool.ThreadPool(*args, **kwargs)

    def refuse(_process: Any) -> None:
        raise OSError("multiprocessing.Process cannot be used when grading on this system")

    multiprocessing.context.BaseContext.Pool = thread_pool  # type: ignore[assignment]
    multiprocessing.Pool = multiprocessing.pool.ThreadPool  # type: ignore[assignment]
    concurrent.futures.ProcessPoolExecutor = concurrent.futures.ThreadPoolExecutor  # type: ignore[misc, assignment]
    multiprocessing.process.BaseProcess.start = refuse  # type: ignore[assignment]


def adapt_to_sandbox(signals: int) -> None:
    """Seccomp cannot tell a pool's worker from another process, so the judge sends the signal."""
    kill = os.kill

    def kill_through_judge(pid: int, signal: int, /) -> None:
        if os.getpgid(pid) == os.getpgrp():
            os.write(signals, SIGNAL.pack(pid, signal))
        else:
            kill(pid, signal)

    os.kill = kill_through_judge
    _multiprocessing.SemLock = UnnamedSemLock
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
