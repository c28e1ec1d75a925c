"""Working on several threads."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

_WORKERS = min(os.process_cpu_count() or 1, 8)


def in_parallel[Item, Answer](function: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    """Map over the cores. It pays because numpy and Arrow release the GIL."""
    with ThreadPoolExecutor(_WORKERS) as pool:
        return list(pool.map(function, items))


def ahead[Item, Answer](function: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
    """The same, with only a few items in memory at once."""
    with ThreadPoolExecutor(_WORKERS) as pool:
        yield from pool.map(function, items, buffersize=_WORKERS)


class cached[Answer]:
    """Unlike `functools.cached_property`, two threads get the same answer: findings know their parts by identity."""

    def __init__(self, method: Callable[[Any], Answer]) -> None:
        self.method = method

    def __get__(self, instance: object, _: type) -> Answer:
        if instance is None:
            return self  # type: ignore[return-value]
        answer: Answer = vars(instance).setdefault(self.method.__name__, self.method(instance))
        return answer
