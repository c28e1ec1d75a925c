"""Working things out once, and not on the UI thread when that takes long."""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from functools import wraps
from typing import Any, Concatenate, Protocol

from msgspec import Struct

from core.stats.threads import cached

QUICK_ROWS = 20_000
_hurried = ContextVar("hurried", default=False)


class Memory(Protocol):
    @property
    def results(self) -> dict[Hashable, Any]: ...


class RowMemory(Memory, Protocol):
    @property
    def size(self) -> int: ...


class Remembering(Struct, frozen=True, dict=True):
    """A record that keeps answers. A changed copy starts with none."""

    @cached
    def results(self) -> dict[Hashable, Any]:
        return {}


class _Pending(Exception):
    """Raised only inside `attempt`, which catches it. Everywhere else, callers simply wait."""


def attempt[Answer](work: Callable[[], Answer]) -> Answer | None:
    """The answer, or None if it would take long."""
    token = _hurried.set(True)
    try:
        return work()
    except _Pending:
        return None
    finally:
        _hurried.reset(token)


def once[Owner: Memory, **Arguments, Answer](
    function: Callable[Concatenate[Owner, Arguments], Answer],
) -> Callable[Concatenate[Owner, Arguments], Answer]:
    """Keep the answer with the first argument, for as long as that lives."""

    @wraps(function)
    def remembered(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        key = (function, *args, *kwargs.items())
        if key not in owner.results:
            owner.results.setdefault(key, function(owner, *args, **kwargs))  # The first thread's answer stands.
        answer: Answer = owner.results[key]
        return answer

    return remembered


def _not_in_a_hurry[Owner: Memory, **Arguments, Answer](
    function: Callable[Concatenate[Owner, Arguments], Answer], is_slow: Callable[[Owner], bool]
) -> Callable[Concatenate[Owner, Arguments], Answer]:
    @wraps(function)
    def unless_hurried(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        if _hurried.get() and is_slow(owner):
            raise _Pending
        return function(owner, *args, **kwargs)

    return once(unless_hurried)


def row_pass[Owner: RowMemory, **Arguments, Answer](
    function: Callable[Concatenate[Owner, Arguments], Answer],
) -> Callable[Concatenate[Owner, Arguments], Answer]:
    """`once`, for work that grows with the rows."""
    return _not_in_a_hurry(function, lambda owner: owner.size > QUICK_ROWS)


def slow[Owner: Memory, **Arguments, Answer](
    function: Callable[Concatenate[Owner, Arguments], Answer],
) -> Callable[Concatenate[Owner, Arguments], Answer]:
    """`once`, for work that takes long however few the rows are, such as a figure of every drawn curve."""
    return _not_in_a_hurry(function, lambda _: True)
