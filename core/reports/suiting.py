"""The words and the title that suit a report's reader."""

import re

from msgspec.structs import astuple, replace

from core.evaluation import Evaluation, ManyClasses, Rows
from core.files.cells import label_key, parse_number, polarity
from core.project import Project, Words
from core.quoting import quoted, shortened
from core.report_details import Reader, Wording
from core.sections.brief.title import title
from core.wording.vocabulary import ClinicalWords, Vocabulary

_CLINICAL = re.compile(
    r"patient|specimen|participant|disease|diagnos|assay|marker|biops|histolog|patholog|malignan|cancer|tumou?r|lesion"
    r"|diabet|glucose|hba1c|sepsis|infect|serum|antigen|antibod|culture|pcr|troponin|pregnan|covid"
)
_BUSINESS = re.compile(
    r"customer|client|payment|transaction|fraud|churn|renew|spam|email|ticket|default|loan|credit|click|purchas"
    r"|model|classifier"
)


def guessed_wording(project: Project, reader: Reader) -> Wording:
    """By the project's own words and columns. Without a clue, a paper is taken for one on a diagnostic test."""
    words, source = project.words, project.source
    names = [words.cases, words.positive, words.negative, *(model.name for model in project.models)]
    names += [source.actual, source.case_column or ""] if source else []
    text = " ".join(names).casefold()
    if reader is Reader.LABORATORY or words.subject in ("test", "assay") or _CLINICAL.search(text):
        return Wording.CLINICAL
    is_business = _BUSINESS.search(text) or words.subject != Words().subject
    return Wording.CLINICAL if reader is Reader.PAPER and not is_business else Wording.GENERAL


def _says_nothing(label: str) -> bool:
    """Such as 1 or yes, which need their column's name."""
    return parse_number(label) is not None or label_key(label) in ("yes", "no", "y", "n", "true", "false", "t", "f")


def suited(evaluation: Evaluation, reader: Reader) -> Evaluation:
    """The same evidence, in other words."""
    evaluation = evaluation.as_used() if reader is Reader.DECISION else evaluation
    project, words = evaluation.project, evaluation.project.words
    if reader is Reader.DECISION and isinstance(evaluation, Rows) and not isinstance(evaluation, ManyClasses):
        column = shortened(evaluation.source.actual, 24)
        if _says_nothing(words.positive) and _says_nothing(words.negative):
            words = replace(words, positive=f"{column}: {words.positive}", negative=f"{column}: {words.negative}")
    if (project.report.wording or guessed_wording(project, reader)) is Wording.CLINICAL:
        words = ClinicalWords(*astuple(words))
        words = replace(words, subject="test") if words.subject == Words().subject else words
    return evaluation if words == project.words else evaluation.of(replace(project, words=words))


def default_title(evaluation: Evaluation, reader: Reader) -> str:
    words, positive = Vocabulary(evaluation.project), evaluation.project.words.positive
    name = quoted(evaluation.model.name, 40) if isinstance(evaluation, Rows) else words.text("the {subject}")
    reference = quoted(evaluation.source.actual, 40) if isinstance(evaluation, Rows) else ""
    if reader is Reader.LABORATORY:
        return f"Validation of {name} against {reference}" if reference else f"Validation of {name}"
    if reader is Reader.AUDIT:
        return f"How {name} treats each group"
    is_named = not (_says_nothing(positive.rpartition(": ")[2]) or polarity(label_key(positive)) is not None)
    if reader is Reader.DECISION and (advice := title(evaluation)):
        return advice
    if reader is Reader.DECISION and len(evaluation.project.models) > 1:
        is_for_class = is_named and not isinstance(evaluation, ManyClasses)
        return words.text("Which {model} to use to find {positive}" if is_for_class else "Which {model} to use")
    if isinstance(evaluation, ManyClasses):
        template = "How well the {subject} tells the classes apart"
    elif is_named:
        template = "How well the {subject} finds {positive}"
    else:
        template = "How well {name} predicts {reference}" if reference else "How well the {subject} does"
    return words.text(template, "How well the {subject} agrees with the comparator", name=name, reference=reference)
