"""The command line. This file looks after the process: its signals, streams and exit.

It imports next to nothing, so that Ctrl-C is answered properly from the start.
"""

import gc
import io
import os
import signal
import sys


def main() -> None:
    received: list[int] = []  # An import can turn the exception into another, so the signal is remembered.

    def stop(number: int, _frame: object) -> None:
        """Unwind the run, which saves its progress and stops its workers."""
        received.append(number)
        raise KeyboardInterrupt

    try:
        for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            if signal.getsignal(number) != signal.SIG_IGN:  # `nohup` has one ignored
                signal.signal(number, stop)
        gc.set_threshold(100_000)  # Imports and compiling make many objects that last, and each search visits them.
        sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()  # `>&-` leaves None.
        from unosim.cli.group import run_command

        status = run_command()
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The work is done.
    except BaseException as error:
        if not received:
            raise
        status, word = (130, "Stopped.") if received[0] == signal.SIGINT else (1, "Terminated.")
        try:
            print(word, *getattr(error, "__notes__", []), file=sys.stderr, flush=True)  # The notes say what was saved.
        finally:
            os._exit(status)
    if status:
        os._exit(status)  # This does not wait for a thread that is compiling.
    gc.freeze()  # Nor is there any need to search the objects on the way out.
