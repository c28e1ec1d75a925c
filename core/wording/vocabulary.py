"""The user's own words, and whether the comparator is the truth. Every sentence goes through here."""

from functools import lru_cache

from msgspec import Struct

from core.project import Project, Words
from core.quoting import quoted, shortened
from core.stats.counts import Outcome
from core.stats.metric import Metric
from core.stats.threads import cached
from core.wording import numbers
from core.wording.text import Span, Text, capitalised, plain, say

# Each term against the truth, and against another test.
_TERMS = {
    "actual_axis": ("Actually", "Comparator"),
    "predicted_axis": ("Predicted", "New test"),
    "tp_name": ("True positives", "Agree"),
    "fp_name": ("False positives", "Disagree"),
    "fn_name": ("False negatives", "Disagree"),
    "tn_name": ("True negatives", "Agree"),
    "tp_word": ("found", "both positive"),
    "fp_word": ("false alarms", "new test positive only"),
    "fn_word": ("missed", "comparator positive only"),
    "tn_word": ("cleared", "both negative"),
    "tp_one": ("True positive", "Both positive"),
    "fp_one": ("False positive", "New test positive only"),
    "fn_one": ("False negative", "Comparator positive only"),
    "tn_one": ("True negative", "Both negative"),
    "miss": ("miss", "comparator-only positive"),
    "misses": ("misses", "comparator-only positives"),
    "alarm": ("false alarm", "test-only positive"),
    "alarms": ("false alarms", "test-only positives"),
    "one_fp_word": ("false alarm", "new test positive only"),
    "accuracy": ("accuracy", "overall agreement"),
    "mistakes": ("mistakes", "disagreements"),
    "sensitivity": ("sensitivity", "positive agreement"),
    "specificity": ("specificity", "negative agreement"),
    "false_positive_rate": ("false positive rate (1 − specificity)", "disagreement on negatives"),
    "actual": ("actual class", "comparator result"),
}
# Each term in general, and in a clinic or a laboratory, where "precision" means repeatability.
_BY_FIELD = {
    "model": ("model", "test"),
    "Models": ("Models", "Tests"),
    "ppv": ("precision", "positive predictive value"),
    "Ppv": ("Precision", "Positive predictive value"),
    "recall": ("recall", "sensitivity"),
}
_CLINICAL_TERMS = {"actual_axis": "Reference", "predicted_axis": "Result", "actual": "reference result"}
_CLINICAL_NAMES = {
    "precision": "Positive predictive value",
    "average_precision": "Average positive predictive value",
    "macro_precision": "Macro positive predictive value",
    "micro_precision": "Micro positive predictive value",
    "weighted_precision": "Weighted positive predictive value",
}


class ClinicalWords(Words, frozen=True):
    """The same words, in a report for a clinic or a laboratory. They are never saved."""


def _labels(words: Words) -> tuple[str, str]:
    return words.positive.strip() or "positive", words.negative.strip() or "negative"


@lru_cache(8)  # Every sentence of every frame asks.
def _terms(words: Words, is_agreement: bool, acts_on_negative: bool, level: str) -> dict[str, str]:
    positive, negative = (quoted(label) for label in _labels(words))
    is_clinical = isinstance(words, ClinicalWords)
    terms = {name: pair[is_agreement] for name, pair in _TERMS.items()}
    terms |= {name: pair[is_clinical] for name, pair in _BY_FIELD.items()}
    if is_clinical and not is_agreement:
        terms |= _CLINICAL_TERMS
    return terms | {
        "cases": shortened(words.cases, 40) or "cases",
        "subject": "new test" if is_agreement else shortened(words.subject, 40) or "model",
        "positive": positive,
        "negative": negative,
        "acted_on": negative if acts_on_negative else positive,
        "level": level,
    }


class Vocabulary(Struct, frozen=True, dict=True):
    project: Project

    @property
    def is_clinical(self) -> bool:
        return isinstance(self.project.words, ClinicalWords)

    @cached
    def terms(self) -> dict[str, str]:
        project, level = self.project, numbers.stated_percent(self.project.method.confidence)
        return _terms(project.words, project.agreement, project.setting.acts_on_negative, level)

    def say(self, template: str, agreement: str | None = None, /, **values: str | Span) -> Text:
        """`agreement` is the sentence to use when the comparator is only another test, where it differs."""
        return say(agreement if self.project.agreement and agreement is not None else template, **(self.terms | values))

    def text(self, template: str, agreement: str | None = None, /, **values: str | Span) -> str:
        return plain(self.say(template, agreement, **values))

    def title(self, term: str) -> str:
        return capitalised(self.terms[term])

    def label(self, positive: bool) -> str:
        """A class's bare name, for headings."""
        return shortened(_labels(self.project.words)[not positive], 60)

    def outcome(self, outcome: Outcome, cases: float | None = None) -> str:
        """Such as "15 false alarms"."""
        word = self.outcome_word(outcome, cases)
        return word if cases is None else f"{numbers.count(cases)} {word}"

    def outcome_word(self, outcome: Outcome, cases: float | None) -> str:
        return self.terms["one_fp_word" if (outcome, cases) == ("fp", 1) else f"{outcome}_word"]

    def name(self, metric: Metric) -> str:
        if self.project.agreement and metric.agreement:
            return metric.agreement[0]
        return _CLINICAL_NAMES.get(metric.key, metric.name) if self.is_clinical else metric.name

    def within_sentence(self, metric: Metric) -> str:
        name = self.name(metric)
        return name if metric.keeps_capital else name[0].lower() + name[1:]

    def the(self, metric: Metric) -> str:
        """Such as "the sensitivity", but "Cohen’s kappa"."""
        name = self.within_sentence(metric)
        return name if name.split()[0].endswith("’s") else f"the {name}"

    def question(self, metric: Metric) -> str:
        return self.text(metric.question, metric.agreement and metric.agreement[1])
