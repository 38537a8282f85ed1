"""Loaded by the cluster tests and every process that they start. It stops, and notes, any socket beyond loopback."""

import os
import sys


def _guard(event, arguments):
    watched = event in ("socket.bind", "socket.connect") and "SOCKET_LOG" in os.environ
    if watched and isinstance(address := arguments[1], tuple):
        allowed = address[0] in ("127.0.0.1", "::1") and address[1] != 8787
        with open(os.environ["SOCKET_LOG"], "a") as log:  # noqa: PTH123
            print("allowed" if allowed else "stopped", event, *address[:2], file=log)
        if not allowed:
            raise PermissionError(f"{event} to {address}")


sys.addaudithook(_guard)
