"""The words that a file's results are first told in. The user can change any of them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from core.dataset import Dataset
from core.design import has_repeats
from core.files.cells import CURRENCIES, label_key, parse_number, polarity
from core.files.cleaning.labels import Label
from core.files.cleaning.typed_table import TRUTH_WORDS
from core.files.steps.values import Values
from core.model import Model
from core.project import Words
from core.source import Source, case_noun

# Names that say what a column of yes and no is about. Most others, such as "expert" or "actual", say who judged.
_TOPIC = (
    r"(?:is|has) (.+)|(?:actual |true )?"
    r"(fraud|churn(?:ed)?|spam|default(?:ed)?|diseased?|cancer|malignant|sepsis|diabetes|stroke|infect(?:ed|ion)"
    r"|pregnant|died|dead|death|survived|readmitted|relapsed?|converted|responded|renewed|clicked|purchased"
    r"|defect(?:ive)?|left|cancell?ed|lapsed|ill|sick)(?: flag)?"
)
_ANY_TRUTH = rf"{TRUTH_WORDS}|outcome|label|target|class|result|diagnos|\by\b"
_LONGEST_LABEL, _LONGEST_TOPIC = 40, 14


def natural_order(text: str) -> tuple[Any, ...]:
    """Numbers by value, and "site 2" before "site 10"."""
    if (number := parse_number(text)) is not None:
        return 0, number
    return 1, [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]+)", text.casefold()))]


def class_name(labels: Sequence[Label]) -> str:
    """Such as "F3 or F4". Of "Yes", "Y" and other ways to say the same, the first is enough."""
    signs = {polarity(label.key) for label in labels}
    if len(signs) == 1 and None not in signs:
        return labels[0].text
    *others, last = sorted((label.text for label in labels), key=natural_order) or [""]
    return f"{', '.join(others)} or {last}" if others else last


def by_meaning(labels: Iterable[Label]) -> list[list[Label]]:
    """With "Yes", "Y" and other ways to say the same together."""
    found: dict[bool | str, list[Label]] = {}
    for label in labels:
        sign = polarity(label.key)
        found.setdefault(label.key if sign is None else sign, []).append(label)
    return list(found.values())


def _topic(column: str) -> str | None:
    name = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", column).rstrip("?")
    match = re.fullmatch(_TOPIC, name, re.IGNORECASE)
    return match[1] or match[2] if match else None


def words_for(dataset: Dataset, actual: str, models: Sequence[Model]) -> Words:
    positive, negative = dataset.classes[:2]
    signs = polarity(label_key(positive)), polarity(label_key(negative))
    if dataset.is_multiclass:
        negative = f"not {positive}"
    elif (topic := _topic(actual)) and set(signs) == {True, False}:
        positive, negative = (topic, f"not {topic}") if signs[0] else (f"not {topic}", topic)
    elif {label_key(positive), label_key(negative)} == {"yes", "no"} and not re.search(
        _ANY_TRUTH, actual, re.IGNORECASE
    ):
        positive, negative = (
            f"{actual}: {label}" if len(actual) <= _LONGEST_TOPIC else label for label in (positive, negative)
        )
    is_test = re.search(r"(?<![^\W_])test|schnelltest|assay|marker", models[0].column, re.IGNORECASE)
    return Words(positive=positive, negative=negative, subject="test" if is_test else "model")


def cases_in(source: Source, dataset: Dataset) -> str:
    """Such as "customers", where an ID named so has a row each."""
    noun = None if source.repeats or source.case_id or has_repeats(dataset) else case_noun(source.id_column or "")
    return noun or Words().cases


def sign_in(texts: Iterable[str]) -> str:
    """That of a currency, if they have just one."""
    written = "".join(texts)
    signs = [sign for sign in CURRENCIES if sign in written]
    return signs[0] if len(signs) == 1 else ""


def currency_of(values: Values, column: str | None) -> str:
    """The one sign in the amounts, or in their heading."""
    return sign_in([column, *values.sample(values.table.find(column))]) if column else ""


def labelled(models: Sequence[Model], variable_labels: Mapping[str, str]) -> tuple[Model, ...]:
    """SPSS and Stata often hold a fuller name for a column. It is used if it is short and tells the models apart."""
    labels = [variable_labels.get(model.column, "") for model in models]
    usable = [label if len(label) <= _LONGEST_LABEL and labels.count(label) == 1 else "" for label in labels]
    return tuple(replace(model, label=model.label or label) for model, label in zip(models, usable, strict=True))
