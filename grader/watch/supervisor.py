"""Keeping one worker running on the course as it now is. No course code runs in this process."""

import multiprocessing
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path

from filelock import FileLock, Timeout

from grader.course.course import check_is_course
from grader.course.layout import WATCH_LOCK_FILE
from grader.course.privacy import exposed_answers
from grader.errors import WorkbookError
from grader.start_up import interrupt_on_signals, start_quickly
from grader.watch.edits import edition

CHECK_SECONDS = 1
# How long a worker has to finish its batch, and how long a failed one waits to be tried again.
MAX_STOPPING_SECONDS = 20
RETRY_SECONDS = 15


def supervise(root: Path, say: Callable[[Iterable[str]], None]) -> None:
    """Run until interrupted."""
    check_is_course(root)
    lock = FileLock(root / WATCH_LOCK_FILE)
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise WorkbookError("`workbook watch` is already running on this course.") from error
    say(exposed_answers(root))
    interrupt_on_signals()
    with suppress(KeyboardInterrupt):
        while True:
            with closing(_until_edited(root)) as lines:
                say(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {line}" for line in lines)


def _until_edited(root: Path) -> Generator[str, None, None]:
    """What the workers say on one edition of the course. Each failure is reported once."""
    loaded, failures = edition(root), set()
    next_check = next_start = 0.0
    worker = None
    try:
        while True:
            if not worker and time.monotonic() >= next_start:
                worker = _Worker(root, loaded)
            if not worker:
                time.sleep(CHECK_SECONDS)
            elif isinstance(heard := worker.listen(), str):
                yield heard
            elif heard:
                yield from worker.stop()
                worker, next_start = None, time.monotonic() + RETRY_SECONDS
                if edition(root) != loaded:
                    break
                if str(heard) not in failures:
                    failures.add(str(heard))
                    yield f"{heard} Work waits in the exchange until then."
            if time.monotonic() >= next_check:
                if edition(root) != loaded:
                    break
                next_check = time.monotonic() + CHECK_SECONDS
    finally:
        last_words = worker.stop() if worker else []
    yield from [*last_words, "The course has changed, and is being loaded again."]


class _Worker:
    def __init__(self, root: Path, loaded: str) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(root, loaded, theirs))
        self._process.start()
        theirs.close()

    def listen(self) -> str | WorkbookError | None:
        """A line to print, why it has ended, or nothing yet."""
        try:
            return self._pipe.recv() if self._pipe.poll(CHECK_SECONDS) else None
        except EOFError:
            return WorkbookError("The worker ended, and will be started again.")

    def stop(self) -> list[str]:
        """End it, and return what it still had to say."""
        self._process.terminate()
        self._process.join(MAX_STOPPING_SECONDS)
        self._process.kill()
        self._process.join()
        heard = []
        with self._pipe, suppress(EOFError):
            while self._pipe.poll():
                heard.append(self._pipe.recv())
        return [each for each in heard if isinstance(each, str)]


def _work(root: Path, loaded: str, pipe: Connection) -> None:
    start_quickly()
    from grader.watch.worker import run

    run(root, loaded, pipe.send)
