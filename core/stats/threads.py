"""Working on several threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def in_parallel(function: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    """Map over the cores. It pays because numpy and Arrow release the GIL."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(function, items))


class cached(Generic[Answer]):
    """`functools.cached_property` without its lock, which in Python 3.11 makes the UI thread wait for a worker."""

    def __init__(self, method: Callable[[Any], Answer]) -> None:
        self.method = method

    def __get__(self, instance: object, _: type) -> Answer:
        if instance is None:
            return self  # type: ignore[return-value]
        answer = vars(instance)[self.method.__name__] = self.method(instance)
        return answer
