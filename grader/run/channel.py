"""The judge's end of the line to a student's process. Nothing that comes down it is trusted."""

import socket
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec

from grader.run.messages import LENGTH, MAX_REPLY_BYTES, frame

TICK_SECONDS = 0.05


class Stopped(Exception):
    """The student's process cannot go on. Its text completes "Your code …"."""


class Closed(Stopped):
    def __init__(self) -> None:
        super().__init__("crashed Python or made it exit")


class Garbled(Stopped):
    def __init__(self) -> None:
        super().__init__("sent the grader something that it could not read")


class Channel:
    """`watch` is called at least once a tick while waiting, and raises Stopped to end the wait."""

    def __init__(self, line: socket.socket, watch: Callable[[], None]) -> None:
        self._line, self._watch = line, watch
        self._serial = 0
        self._received = bytearray()
        line.settimeout(TICK_SECONDS)

    def send(self, request: Any) -> None:
        self._serial += 1
        unsent = memoryview(frame((self._serial, request)))
        while unsent:
            unsent = unsent[self._patiently(self._line.send, unsent) :]

    def receive(self, kind: Any, unasked: bool = False) -> Any:
        """The reply to the last request or, if `unasked`, a message that answers none."""
        (size,) = LENGTH.unpack(self._take(LENGTH.size))
        if size > MAX_REPLY_BYTES:
            raise Stopped(f"gave a result larger than the limit of {MAX_REPLY_BYTES // 2**20} MB")
        try:
            serial, reply = _decoder(kind).decode(self._take(size))
        except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError) as error:
            raise Garbled from error
        if serial != (0 if unasked else self._serial):
            raise Garbled
        return reply

    def _take(self, count: int) -> bytes:
        while len(self._received) < count:
            self._received += self._patiently(self._line.recv, 2**16)
        taken = bytes(self._received[:count])
        del self._received[:count]
        return taken

    def _patiently(self, operation: Callable[[Any], Any], argument: Any) -> Any:
        while True:
            self._watch()
            with suppress(TimeoutError):
                try:
                    result = operation(argument)
                except ConnectionError as error:
                    raise Closed from error
                if not result:
                    raise Closed
                return result


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder:
    return msgspec.msgpack.Decoder(tuple[int, kind])
