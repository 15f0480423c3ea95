"""`python -m evoku` is the command line."""

import os
import sys
import threading

from evoku import _native


def run() -> None:
    sys.exit(_native.main(["evoku", *sys.argv[1:]]))


def run_for_parent() -> None:
    """Runs a command until its input is closed, as it is when the parent gives up or dies."""
    threading.Thread(target=stop_at_end_of_input, daemon=True).start()
    run()


def stop_at_end_of_input() -> None:
    # `sys.stdin` has a lock, which a thread that waits here would still hold at exit.
    os.read(0, 1)
    _native.request_stop()


if __name__ == "__main__":
    run()
