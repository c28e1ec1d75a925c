"""Run a native reader in a child process, where it can be cancelled and cannot take the window down."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from typing import Any

from core.errors import InputError, Progress
from core.files.formats.table import DAMAGED

_STOPPED = "Reading stopped suddenly: the file needs more memory than there is, or is faulty. Save the table as CSV."


def _work(sender: Any, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Native libraries print their last words there.
    gc.disable()  # It would walk every row again and again, in a process about to end.
    try:
        sender.send(function(*arguments))
    except (InputError, OSError, MemoryError) as error:
        sender.send(error)
    except BaseException:  # Rust panics are not Exceptions.
        sender.send(InputError(DAMAGED))


def _start(child: BaseProcess) -> None:
    """Deaf to Ctrl-C, which it would answer with a traceback. The parent hears it, and ends the child."""
    if sys.platform == "win32":
        child.start()
    else:
        resource_tracker.ensure_running()  # Starting that later would unblock the signal.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            child.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def isolated[Answer](function: Callable[..., Answer], *arguments: Any, progress: Progress) -> Answer:
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_work, args=(sender, function, arguments), daemon=True)
    _start(child)
    sender.close()
    try:
        while not receiver.poll(0.03):
            progress(None)
        answer: Answer | Exception = receiver.recv()
    except EOFError, BrokenPipeError:
        raise InputError(_STOPPED) from None
    finally:
        child.kill()
        child.join()
        receiver.close()
    if isinstance(answer, Exception):
        raise answer
    return answer
