"""Everything that a link, a menu or a key can ask the window for."""

from enum import StrEnum, auto


class Action(StrEnum):
    NEW = auto()
    OPEN = auto()
    REOPEN = auto()
    EXAMPLE = auto()
    COLUMNS = auto()
    RELOAD = auto()
    GROUP = auto()
    SAVE = auto()
    SAVE_AS = auto()
    REPORT = auto()
    WINDOW = auto()
    OPEN_BESIDE = auto()
    CLOSE = auto()
    QUIT = auto()
    STARTED = auto()

    UNDO = auto()
    REDO = auto()
    PASTE = auto()
    FILL = auto()
    RENAME = auto()
    SWAP = auto()
    TRANSPOSE = auto()
    REVERT = auto()
    ADD_MODEL = auto()
    COMBINE = auto()
    KEEP = auto()
    SHOW_TABLE = auto()
    EQUIVOCAL = auto()

    SHOW = auto()
    CLASS = auto()
    ORDER = auto()
    USE = auto()
    REVERSE = auto()
    CHEAPEST = auto()
    ALL_CHEAPEST = auto()
    SHARE_THRESHOLD = auto()
    ASSURE = auto()
    UNASSURE = auto()
    NOT_PROBABILITY = auto()
    BY_VALUE = auto()
    ZONE = auto()

    COMPARATOR = auto()
    GOALS = auto()
    BANDS = auto()
    PLAN = auto()
    UNCHECKED = auto()
    CHECKS = auto()
    METHODS = auto()
    ADVICE = auto()

    COHORT = auto()
    SPLIT = auto()
    BEFOREHAND = auto()
    DATES = auto()
    RECHOSEN = auto()

    METRIC = auto()
    CASES = auto()
    PREVALENCE = auto()
    COSTS = auto()
    PAGE = auto()
    OUTLOOK = auto()
    STUDY = auto()
    FLOW = auto()
    TAB = auto()
    FIND = auto()
    FOLD = auto()
    PREFER = auto()

    HELP = auto()
    VERIFY = auto()
    ABOUT = auto()

    def of(self, argument: object) -> str:
        """The request with its argument, as a link holds it."""
        return f"{self}:{argument}"

    @classmethod
    def parse(cls, request: str) -> tuple[Action, list[str]]:
        name, *arguments = request.split(":", 1)
        return cls(name), arguments
