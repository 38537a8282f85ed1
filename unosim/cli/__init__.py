"""The command line: a thin file a command. This one looks after the process: its signals, streams and exit.

It imports next to nothing, so that Ctrl-C is answered properly from the start.
"""

from __future__ import annotations

import gc
import io
import os
import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn, TextIO


class _Terminated(BaseException):
    """Like Ctrl-C, it unwinds the run, which saves its progress and stops its workers."""


class _Signals:
    """Turns signals into exceptions, and remembers them, because an import or a finaliser can disguise or drop one."""

    def __init__(self) -> None:
        self.raised: BaseException | None = None
        for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):  # `nohup` has one ignored
                signal.signal(number, self._raise)
        sys.unraisablehook = self._send_again

    def _raise(self, number: int, _: object) -> NoReturn:
        self.number, self.raised = number, KeyboardInterrupt() if number == signal.SIGINT else _Terminated()
        raise self.raised

    def _send_again(self, dropped: Any) -> None:
        if dropped.exc_value is self.raised:
            import threading

            threading.Timer(0.02, signal.raise_signal, [self.number]).start()
        else:
            sys.__unraisablehook__(dropped)


class _LossyStream:
    """Drops what cannot be written, so that a log on a full disk does not cost the results."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Any, *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            if isinstance(error, BrokenPipeError) and os.path.sameopenfile(1, 2):
                raise  # as after `2>&1 | head`: nobody is left to read the results either


def main() -> NoReturn:
    signals = _Signals()
    try:
        gc.set_threshold(100_000)  # imports and compiling make many objects that last, and each search visits them
        sys.stdout = sys.stdout or io.StringIO()  # it is None if it was closed, as by `>&-`
        sys.stderr = _LossyStream(sys.stderr or io.StringIO())
        from unosim.cli.group import run_command

        if status := run_command():
            _exit_now(status, "")
        gc.freeze()  # nor is there any need to search them on the way out
    except BaseException as error:
        stop = signals.raised or error
        notes = getattr(error, "__notes__", [])  # what was saved
        if isinstance(stop, KeyboardInterrupt):
            _exit_now(130, " ".join(["Stopped.", *notes]))
        if isinstance(stop, _Terminated):
            _exit_now(1, " ".join(["Terminated.", *notes]))
        raise
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the work is done
    sys.exit(0)


def _exit_now(status: int, message: str) -> NoReturn:
    """Without waiting for a thread that is compiling."""
    try:
        if message:
            print(message, file=sys.stderr, flush=True)
    finally:
        os._exit(status)
