"""fourfold-cli: the same analysis with no window."""

import atexit
import gc
import os
import signal
import sys

_INTERRUPTED = 130  # What a shell reports for Ctrl-C.


def _interrupt(*_: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl-C ends the program outright.
    raise KeyboardInterrupt


def console() -> int:
    """The command's entry point. One short run gains nothing from collecting garbage, or from unloading modules."""
    gc.disable()
    status: int | None = None
    atexit.register(lambda: status is None or os._exit(status))  # First, so that it runs after every other.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A job in the background ignores Ctrl-C.
        signal.signal(signal.SIGINT, _interrupt)
    try:
        from core.cli.run import main

        status = main()
    except BaseException:
        # Asked of the handler, since a library that is loading turns KeyboardInterrupt into an error of its own.
        if signal.getsignal(signal.SIGINT) is not signal.SIG_DFL:
            raise
        print("Fourfold was stopped before it had finished.", file=sys.stderr)
        status = _INTERRUPTED
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return status
