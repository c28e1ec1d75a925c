"""Each step as a sentence."""

from collections.abc import Sequence

from core.dataset import Dataset
from core.files.cells import is_missing, label_key, parse_number, polarity
from core.files.cleaning.dates import is_date
from core.model import Combination, Model
from core.project import Project
from core.quoting import listed, quoted, shortened
from core.source import PHRASES, Condition, Repeats, Source, Split, Test
from core.wording.numbers import MARKS, count, exact
from core.wording.text import Text, bold, joined, say

_DATE_PHRASES = PHRASES | {
    Test.UNDER: "before {}",
    Test.AT_LEAST: "{} or later",
    Test.OVER: "after {}",
    Test.AT_MOST: "{} or earlier",
}
_REPEATS = {
    Repeats.FIRST: "the first row in the file",
    Repeats.FIRST_CLEAR: "the first clear result in the file",
    Repeats.LAST: "the last row in the file",
    Repeats.HIGHEST: "the row with the most positive result",
    Repeats.TOGETHER: "every row, as belonging together",
    Repeats.INDEPENDENT: "every row, as unrelated",
}
_COMBINATIONS = {
    Combination.ANY: "A case is flagged when {how} of {tests} flags it, and ruled out only if {every} are negative.",
    Combination.ALL: "A case is flagged only when {how} of {tests} flag it.",
    Combination.IN_TURN: "A case is flagged only when {how} of {tests} flag it, each done only after a positive one.",
    Combination.UNTIL_POSITIVE: "A case is flagged when {how} of {tests} flags it, each done only after a negative.",
}


def value_text(value: str) -> str:
    """A number is stored with a decimal point."""
    return value.replace(".", MARKS.decimal) if parse_number(value) is not None else value


def phrase(condition: Condition) -> str:
    """Such as "18 or more"."""
    are_dates = all(parse_number(value) is None and is_date(value) for value in condition.values)
    values = [shortened(value_text(value), 30) or "empty" for value in condition.values]
    return (_DATE_PHRASES if are_dates else PHRASES)[condition.test].format(joined(values, "or", most=6))


def condition(kept: Condition) -> Text:
    return say("{column} is {phrase}", column=quoted(kept.column, 40), phrase=bold(phrase(kept)))


def reason(kept: Condition) -> str:
    return shortened(kept.reason, 60) or f"{shortened(kept.column, 30)} is {phrase(kept.opposite)}"


def no_value(kept: Condition) -> str:
    return f"no value for {shortened(kept.column, 30)}"


def rows_used(source: Source) -> str:
    """Of each ID."""
    assert source.repeats
    if source.ordered_by:
        which = "first clear result" if source.repeats is Repeats.FIRST_CLEAR else f"{source.repeats} row"
        return f"the {which} by {quoted(source.ordered_by, 30)}"
    return _REPEATS[source.repeats]


def other_rows(source: Source) -> str:
    """Why the rest were excluded."""
    row, case = (shortened(name, 30) for name in (source.ordered_by or "row", source.case_column or "ID"))
    names: dict[Repeats | None, str] = {
        Repeats.HIGHEST: f"most positive {row}",
        Repeats.FIRST_CLEAR: "first clear result",
    }
    which = names.get(source.repeats, f"{source.repeats} {row}")
    return shortened(source.repeats_reason, 60) or f"not the {which} for that {case}"


def combination(project: Project) -> Text:
    way, are_two = project.combination, len(project.tests) == 2
    assert way
    every, one = ("both", "either") if are_two else ("all", "any")
    tests = joined([quoted(test.name, 30) for test in project.tests])
    return say(_COMBINATIONS[way], how=bold(every if way.needs_all else one), every=every, tests=tests)


def scale(model: Model) -> Text:
    order = bold(" < ".join(shortened(word, 20) for word in model.order))
    return say("{column} ranks {order}.", column=quoted(model.column, 40), order=order)


def opened(source: Source) -> Text:
    name, sheet = bold(shortened(source.name, 60)), source.options.sheet
    return (
        say("{name}, sheet {sheet}", name=name, sheet=quoted(sheet, 30))
        if sheet and sheet not in ("Sheet", "Sheet1")
        else (name,)
    )


def result(model: Model, positive: str) -> Text:
    column = quoted(model.column, 40)
    if model.certainty:
        return say(
            "the labels in {column}, with their confidence in {sure}.", column=column, sure=quoted(model.certainty, 40)
        )
    if model.order or not model.scored:
        return scale(model) if model.order else say("the labels in {column}.", column=column)
    way = bold("low" if model.lower_is_positive else "high")
    return say("{way} values of {column} point to {name}.", way=way, column=column, name=quoted(positive, 30))


def meanings(dataset: Dataset, source: Source, models: Sequence[Model]) -> Text:
    """Only those that cannot be taken for granted. The truth's classes have their own sentence."""
    scores = {model.column for model in models if model.scored}
    classes = {(label_key(use.spellings[0]), use.role) for use in dataset.account.labels if use.column == source.actual}
    names = dict(zip(("positive", "negative"), (quoted(name, 30) for name in dataset.classes), strict=False))
    names |= {"indeterminate": "equivocal", "missing": "missing", "measured": "measured"}
    found: dict[tuple[str, str], list[str]] = {}
    for use in dataset.account.labels:
        key = label_key(use.spellings[0])
        if use.role in ("positive", "negative"):
            is_plain = (key, use.role) in classes or polarity(key) is (use.role == "positive")
            is_plain = is_plain and use.column not in scores
        else:
            is_plain = use.role == "class" or (use.role == "missing" and is_missing(key))
        if not is_plain:
            found.setdefault((use.column, use.role), []).append(use.spellings[0] or "(empty)")
    text = say("")
    for (column, role), labels in found.items():
        sentence = (
            "{labels} in {column} counts as {role}. " if len(labels) == 1 else "{labels} in {column} count as {role}. "
        )
        text += say(sentence, labels=listed(labels, 4), column=quoted(column, 30), role=bold(names[role]))
    return text


def split_phrase(column: str, split: Split | None) -> str:
    if split is None:
        return quoted(column, 40)
    if split.period:
        return f"the {split.period} of {quoted(column, 40)}"
    return f"{quoted(column, 40)} divided at {joined(list(map(exact, split.bands)), most=8)}"


def grouping(source: Source) -> str:
    """Such as "“sex” and the month of “seen”"."""
    return joined([split_phrase(column, source.split_of(column)) for column in source.group_columns])


def merged(dataset: Dataset) -> list[str]:
    """A sentence for each group column in which some labels count as another."""
    found: dict[str, dict[str, list[str]]] = {}
    for each in dataset.account.merged:
        found.setdefault(each.column, {}).setdefault(each.group, []).append(each.label)
    sentences = []
    for column, groups in found.items():
        parts = [f"{quoted(group, 30)} includes {listed(labels, 6)}" for group, labels in groups.items()]
        sentences.append(f"In {quoted(column, 30)}, {joined(parts)}.")
    return sentences


def truth(source: Source) -> str:
    columns = joined([quoted(name) for name in (source.actual, *source.raters)])
    return f"the majority of {columns}" if source.raters else columns


def _in_short(kept: Condition) -> str:
    sign = {Test.IS: "", Test.IS_NOT: "not ", Test.AT_LEAST: "≥ ", Test.AT_MOST: "≤ "}.get(kept.test, f"{kept.test} ")
    return sign + shortened(", ".join(map(value_text, kept.values)), 16)


def roles_of(column: str, project: Project) -> str:
    """For a column's heading."""
    source, roles = project.source, []
    assert source
    if column in (source.actual, *source.raters):
        role = "Rater" if source.raters else "Truth"
        roles.append(f"{role}: {_in_short(source.positive_when)}" if source.positive_when else role)
    roles += ["Score" if model.scored else "Result" for model in project.tests if model.column == column]
    others: dict[str, Sequence[str | None]] = {
        "ID": [source.id_column, source.case_id],
        "Link": [source.link.key, source.link.its_key] if source.link and column != source.id_column else [],
        "Confidence": [model.certainty for model in project.tests],
        "Amount": [source.amount],
        "Order": [source.ordered_by],
        "Cases": [source.count],
        "Weight": [source.weight],
        "Who was checked": source.sampling_columns,
        "Group": source.group_columns,
        "Time": source.time_columns,
    }
    roles += [role for role, columns in others.items() if column in columns]
    roles += [f"Keep: {_in_short(kept)}" for kept in source.keep if kept.column == column]
    return " · ".join(roles)


def files(source: Source) -> str:
    others = source.other_files
    more = [f"{count(len(others))} more files"] if len(others) > 1 else [file.name for file in others]
    return " + ".join([source.name, *more])
