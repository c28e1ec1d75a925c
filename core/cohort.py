"""New data to check the model on: what the user said about it, beyond the project's own steps."""

from collections.abc import Iterable

from msgspec import Struct

from core.errors import InputError
from core.source import DateOrder, OtherFile, Repeats, Role, Sampling, Source, Untested

MOST_COHORTS = 10
_LONGEST_NAME = 200


class Meaning(Struct, frozen=True):
    """Of a label that the original data lack. Among many classes, `like` names the one that it stands for."""

    column: str
    label: str
    role: Role
    like: str = ""


class Cohort(Struct, frozen=True):
    """Another `file`, or else the rows that the project's own condition on `split_by` holds back."""

    name: str
    file: OtherFile | None = None
    split_by: str | None = None
    linked: OtherFile | None = None
    columns: tuple[tuple[str, str | None], ...] = ()  # Our name and its name. With None, it does without.
    meanings: tuple[Meaning, ...] = ()
    # Answers to questions that only these rows raised.
    repeats: Repeats | None = None
    date_order: DateOrder | None = None
    sampled_by: tuple[Sampling, ...] = ()
    untested: Untested | None = None
    unchecked_at_random: bool = False

    def __post_init__(self) -> None:
        if not 0 < len(self.name.strip()) <= _LONGEST_NAME:
            raise InputError(f"Give the new data a name of at most {_LONGEST_NAME} letters.")
        if (self.file is None) == (self.split_by is None):
            raise InputError("New data come either from a file or from a column that splits this one.")

    def place_in(self, source: Source) -> int | None:
        """Of the condition that holds its rows back, unless that step has been removed."""
        return max((at for at, each in enumerate(source.keep) if each.column == self.split_by), default=None)

    @property
    def files(self) -> list[OtherFile]:
        return list(filter(None, (self.file, self.linked)))

    @property
    def spared(self) -> list[str]:
        """The columns that it does without."""
        return [name for name, its in self.columns if its is None]


def split_place(source: Source, cohorts: Iterable[Cohort]) -> int | None:
    """Of the condition that splits the file, if one of these cohorts comes from a split."""
    return next((place for cohort in cohorts if (place := cohort.place_in(source)) is not None), None)
