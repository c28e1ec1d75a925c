"""One model: its column, its thresholds, and any way in which it combines the others."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import asdict, replace

from core.source import Untested
from core.stats.thresholds import Rule
from core.uses import Cut, require


class Combination(StrEnum):
    ANY = "any"
    ALL = "all"
    IN_TURN = "in-turn"  # As ALL, but each test is done only after a positive one.
    UNTIL_POSITIVE = "until-positive"  # As ANY, but each is done only after a negative one.
    GREY_ZONE = "grey-zone"  # Of two tests, one decides outside its grey zone, and the other inside it.

    @property
    def needs_all(self) -> bool:
        return self in (Combination.ALL, Combination.IN_TURN)

    def of(self, tests: int) -> Model:
        return Model(_NAMES[self][tests > 2], combines=self)

    @property
    def mirror(self) -> Combination:
        """The same rule, told of the other class."""
        pairs = ((Combination.ANY, Combination.ALL), (Combination.IN_TURN, Combination.UNTIL_POSITIVE))
        return next((pair[1 - pair.index(self)] for pair in pairs if self in pair), self)


def untested_for(way: Combination) -> Untested | None:
    """The first result that settles such a combination, whatever a second would have been, if just one does."""
    if way is Combination.GREY_ZONE:
        return None
    return Untested.NEGATIVE if way.needs_all else Untested.POSITIVE


# Of two tests, and of more.
_NAMES = {
    Combination.ANY: ("Either test", "Any test"),
    Combination.ALL: ("Both tests", "All tests"),
    Combination.IN_TURN: ("Both tests in turn", "All tests in turn"),
    Combination.UNTIL_POSITIVE: ("Either test in turn", "Any test in turn"),
    Combination.GREY_ZONE: ("Two-step rule",) * 2,
}


class Model(Struct, frozen=True):
    """A column of predicted labels or of scores. With neither threshold nor rule, the default threshold applies."""

    column: str
    scored: bool = False
    lower_is_positive: bool = False
    may_be_probability: bool = True
    threshold: float | None = None
    rule: Rule | None = None
    # Which class was positive when the threshold or rule was set, so that swapping twice changes nothing.
    set_while_swapped: bool = False
    label: str = ""  # A better name than the column's, for sentences and charts.
    order: tuple[str, ...] = ()  # A score's words, lowest first. They stand for 1, 2, 3 and so on.
    is_titre: bool = False
    combines: Combination | None = None  # Only the last model can, and it has no column in the file.
    set_beforehand: bool = False  # The user's word that the threshold was fixed before these cases were seen.
    second: Cut | None = None  # The grey zone lies between this and the threshold.
    by_value: str = ""  # The column of amounts, when the cases are ranked by probability times amount.
    certainty: str | None = None  # The column of its confidence in each label.
    unreviewed: Cut = Cut(rule=Rule("precision", 0.95))  # On that confidence.

    def __post_init__(self) -> None:
        Cut(self.threshold, self.rule)  # Refuses a faulty one.
        require(self.scored or not (self.second or self.by_value), "That needs a score for each case.")
        require(not (self.certainty and self.scored), "A confidence goes with predicted labels, not with a score.")

    @property
    def cut(self) -> Cut:
        return Cut(self.threshold, self.rule, self.set_while_swapped)

    @property
    def name(self) -> str:
        name = self.label.strip() or self.column
        return f"{name} × {self.by_value}" if self.by_value else name

    def exchanged(self) -> Model:
        """With its two thresholds in each other's places."""
        return replace(self, **asdict(self.second), second=self.cut) if self.second else self

    def ranked_by(self, amount: str, of_second_class: bool = False) -> Model:
        """By probability times `amount`, or with none by probability alone. The old thresholds are on another scale."""
        if amount == self.by_value:
            return self
        return replace(self, by_value=amount, lower_is_positive=of_second_class, threshold=None, second=None)

    @property
    def has_notation(self) -> bool:
        """Whether its scores are written as something other than plain numbers."""
        return bool(self.order) or self.is_titre
