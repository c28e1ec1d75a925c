"""Slow work, off the UI thread. The only file in gui/ that knows about threads."""

import gc
import sys
import threading
from collections.abc import Callable
from copy import copy
from enum import Enum, auto
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.errors import OUT_OF_MEMORY, Cancelled, InputError, Progress, ignore_progress
from core.files.disk import before_replacing, protect_sources
from core.source import Source


class _Fate(Enum):
    CANCELLED = auto()
    COMMITTED = auto()


class Job:
    """Is either cancelled or allowed to replace a file, whichever is asked first, and never both."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._fate: _Fate | None = None

    def _decide(self, fate: _Fate) -> bool:
        with self._lock:
            self._fate = self._fate or fate
            return self._fate is fate

    @property
    def is_cancelled(self) -> bool:
        return self._fate is _Fate.CANCELLED

    def cancel(self) -> bool:
        """Takes effect at once: whatever the job still sends is dropped on arrival. False if it is too late."""
        return self._decide(_Fate.CANCELLED)

    def commit(self) -> None:
        if not self._decide(_Fate.COMMITTED):
            raise Cancelled


class Jobs(QObject):
    _sent = Signal(object, object, object)
    _of_every_window: ClassVar[WeakSet[Jobs]] = WeakSet()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sources: list[Path | Source] = []  # The data behind the open work, which no job may replace.
        self._of_every_window.add(self)
        self._threads: dict[Job, threading.Thread] = {}
        self._sent.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._threads

    def start[Answer](
        self,
        work: Callable[[Progress], Answer],
        done: Callable[[Answer], object],
        failed: Callable[[InputError], object],
        progress: Progress = ignore_progress,
    ) -> Job:
        """`done`, `failed` and `progress` are called on the UI thread."""
        job, sources = Job(), tuple(source for jobs in {self, *self._of_every_window} for source in jobs.sources)

        def may_replace(target: Path) -> None:
            protect_sources(target, sources)
            job.commit()

        def report(share: float | None) -> None:
            if job.is_cancelled:
                raise Cancelled
            self._sent.emit(job, progress, share)

        def crashed(error: Exception) -> None:
            failed(InputError("That did not work, because of a fault in Fourfold."))
            raise error

        def run() -> None:
            try:
                with before_replacing(may_replace):
                    self._sent.emit(job, done, work(report))
            except InputError as error:
                # A copy has no frames, and so does not keep the rows that they hold.
                self._sent.emit(job, failed, copy(error))
            except MemoryError:
                self._sent.emit(job, failed, InputError(OUT_OF_MEMORY))
            except Cancelled:
                pass
            except Exception as error:
                self._sent.emit(job, crashed, error)
            self._sent.emit(job, None, None)

        self._threads[job] = threading.Thread(target=run, name="job")
        self._threads[job].start()
        return job

    def _deliver(self, job: Job, callback: Callable[[Any], object] | None, value: Any) -> None:
        if callback is None:
            self._threads.pop(job).join()
        elif not job.is_cancelled:
            callback(value)

    def stop(self) -> None:
        self._of_every_window.discard(self)
        for job in self._threads:
            job.cancel()
        for thread in self._threads.values():
            thread.join()


def share_interpreter(application: QObject) -> None:
    """Let the UI thread in often, and collect garbage only there: a Qt object must not be freed by a worker."""
    sys.setswitchinterval(0.0005)
    gc.disable()
    timer = QTimer(application, interval=1500)
    timer.timeout.connect(lambda: gc.collect(2 if gc.get_count()[2] > 20 else 1))
    timer.start()
