"""Which options were given, and refusing those that cannot apply."""

import argparse
from collections.abc import Iterable, Sequence
from typing import Any

from core.errors import InputError
from core.files.cells import name_key, parse_number
from core.quoting import listed, quoted
from core.wording.typed import parse_count


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def refuse(arguments: argparse.Namespace, names: Sequence[str], situation: str) -> None:
    """An option that can have no effect is a misunderstanding, and never passes in silence."""
    for name in (name for name, value in given(arguments, *names).items() if value != []):
        option = "--predicted or --score" if name == "models" else f"--{name.replace('_', '-')}"
        raise InputError(f"{option} does not apply to {situation}. Leave it out.")


def names(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def pair(text: str) -> tuple[str, str]:
    first, sign, second = text.partition("=")
    if not (sign and first.strip()):
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not two names with = between them")
    return first.strip(), second.strip()


def matched_columns(
    option: str, pairs: Sequence[tuple[str, str]] | None, wanted: Iterable[str]
) -> tuple[tuple[str, str | None], ...]:
    """Each of the project's columns that `pairs` names, with its name in another file, or None to do without it."""
    ours = {name_key(name): name for name in wanted}
    if unknown := [name for name, _ in pairs or () if name_key(name) not in ours]:
        raise InputError(f"{option} names {listed(unknown)}, but the steps use {listed(list(ours.values()), 20)}.")
    return tuple((ours[name_key(name)], its or None) for name, its in pairs or ())


def number(text: str) -> float:
    if (value := parse_number(text)) is None:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a number")
    return value


def count(text: str) -> int:
    try:
        return parse_count(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
