"""A methods paragraph ready for a paper, and where the figures came from."""

import math
import re
from collections.abc import Collection, Iterator
from datetime import date

from msgspec import Struct

import resources
from core import __version__
from core.cohort import split_place
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings import models
from core.findings.concordance import concordance
from core.findings.groups import groups
from core.findings.guessing import against_guessing
from core.findings.trend import groups_are_periods
from core.quoting import quoted
from core.sections import checks_in_methods, flow, steps, uses_in_methods
from core.sections.blocks import Block, Cell, Heading, Table, paragraph
from core.sections.metrics import listed
from core.stats.catalogue import METRICS
from core.stats.drawn import DrawnSample
from core.stats.intervals import Estimate
from core.stats.metric import Metric
from core.stats.techniques import Reference, Technique
from core.stats.thresholds import RESAMPLES
from core.wording import decisions, design
from core.wording.numbers import stated_percent
from core.wording.text import joined
from core.wording.vocabulary import Vocabulary

_USUAL = ("auc", "lr_positive", "lr_negative")
_AGAIN = {Technique.UNITS: "the same Bayesian bootstrap", Technique.PAIRED_DRAWS: "paired Bayesian bootstrap draws"}


class Reported(Struct, frozen=True):
    """The keys of the topics and of the metrics that a report has, so that no others are described. None is all."""

    topics: Collection[str] | None = None
    metrics: Collection[str] | None = None
    compared: Collection[str] | None = None  # The metrics on which models are compared.
    every_model: bool = True

    def has(self, topic: str) -> bool:
        return self.topics is None or topic in self.topics

    def has_metric(self, key: str) -> bool:
        return self.metrics is None or key in self.metrics


EVERYTHING = Reported()


class _Writer:
    """Gives the sentences, and notes the works that they cite."""

    def __init__(self, evaluation: Evaluation, reported: Reported) -> None:
        self.evaluation, self.reported, self.words = evaluation, reported, Vocabulary(evaluation.project)
        self.cited: set[Reference] = set()
        self.is_drawn = isinstance(evaluation.sample, DrawnSample)
        self.models: list[Rows] = []
        if isinstance(evaluation, Rows):
            self.models = evaluation.models if reported.every_model or evaluation.model.combines else [evaluation]

    def cite(self, *references: Reference) -> str:
        self.cited |= set(references)
        return f" ({'; '.join(reference.value for reference in references)})" if references else ""

    def using(self, technique: Technique) -> str:
        if technique in _AGAIN and Reference.RUBIN in self.cited:
            return _AGAIN[technique]
        return technique.phrase + self.cite(*technique.references)

    def by_technique(self, figures: list[tuple[str, Estimate]]) -> str:
        users: dict[Technique, dict[str, None]] = {}
        for name, estimate in figures:
            if estimate.technique:
                users.setdefault(estimate.technique, {})[name] = None
        return "; ".join(f"{self.using(technique)} for {joined(list(names))}" for technique, names in users.items())

    def paragraphs(self) -> list[str]:
        return list(filter(None, map(" ".join, (self.data(), self.estimates(), self.conclusions()))))

    def data(self) -> Iterator[str]:
        evaluation, words, has = self.evaluation, self.words, self.reported.has
        is_over_classes = isinstance(evaluation, ManyClasses) and not (has("summary") or has("metrics"))
        yield words.text(
            "The analysis used Fourfold {version}."
            if is_over_classes
            else "The analysis used Fourfold {version}, with {positive} as the positive class.",
            version=__version__,
        )
        if evaluation.project.agreement:
            yield "The comparator was not a reference standard, so agreement is reported in place of accuracy."
        yield from self.rows(evaluation) if isinstance(evaluation, Rows) else ["The counts were entered by hand."]
        yield from self.design()
        if evaluation.set_aside:
            yield (
                "Equivocal results were set aside, and then counted as positive, as negative and as wrong in turn."
                if has("study")
                else "Equivocal results were set aside."
            )

    def estimates(self) -> Iterator[str]:
        yield from self.thresholds([model for model in self.models if isinstance(model, Scored)])
        yield from self.intervals()
        if self.evaluation.sample.is_whole:
            yield from self.other_figures()

    def conclusions(self) -> Iterator[str]:
        evaluation, has = self.evaluation, self.reported.has
        if not evaluation.sample.is_whole:
            return
        if isinstance(evaluation, Rows):
            yield from self.comparisons(evaluation)
            yield from checks_in_methods.sentences(evaluation, self.using, has)
        yield from uses_in_methods.sentences(evaluation, self.using, has)

    def design(self) -> Iterator[str]:
        evaluation = self.evaluation
        source = evaluation.source if isinstance(evaluation, Rows) else None
        if rows := design.rows_of_cases(evaluation):
            yield f"To allow for clustering ({rows}), each ID’s rows were resampled together."
        if source and source.weight:
            yield f"Rows were weighted by {quoted(source.weight)}, taken as sampling weights."
        if by := source.sampling if source else any(evaluation.project.unchecked) and "the result":
            yield (
                f"Verification by the reference standard was partial, and depended on {by}. Within each such stratum, "
                f"the verified {self.words.terms['cases']} were weighted up to all of them{self.cite(Reference.BEGG)}."
            )
        elif source and source.unchecked_at_random:
            yield "The true class was taken to be missing completely at random."

    def rows(self, evaluation: Rows) -> Iterator[str]:
        dataset = evaluation.dataset
        names = joined([quoted(each.model.name) for each in self.models if not each.model.combines])
        truth = "the raters’ majority" if evaluation.source.raters else quoted(evaluation.source.actual)
        yield self.words.text(
            "Results in {names} were evaluated against {truth} as the reference standard.",
            "Results in {names} were set against {truth} as the comparator.",
            names=names,
            truth=truth,
        )
        yield from steps.in_methods(evaluation)
        is_split = split_place(evaluation.source, evaluation.project.cohorts) is not None
        cases = "the {cases} for development" if is_split else "the {cases}"
        if left_out := flow.left_out(evaluation, self.words.text(cases)):
            yield left_out
        elif dataset.strata is None:  # Or else the sentences on the design say what became of those.
            yield "No result was missing in the development data." if is_split else "No result was missing."

    def thresholds(self, scored: list[Scored]) -> Iterator[str]:
        hows = list(map(decisions.how_set, scored))
        are_alike = len(hows) > 1 and len(set(hows)) == 1
        for model, how in zip(scored, hows, strict=True):
            values = {"column": quoted(model.model.name, 40), "cut": decisions.flagged_scores(model)}
            if math.isinf(model.threshold):
                yield self.words.text("No {cases} were predicted {positive} by {column}.", **values)
            elif self.evaluation.project.combination:
                yield self.words.text("Taken alone, {column} was positive at {cut}.", **values)
            else:
                yield self.words.text("The {cases} were predicted {positive} when {column} was {cut}.", **values)
            if not are_alike:
                yield f"That threshold was {how}."
        if are_alike:
            yield f"Each threshold was {hows[0]}."
        if any(model.optimism for model in scored):
            kind = "Bayesian" if self.is_drawn else "stratified"
            yield (
                f"The optimism of that choice was estimated from {RESAMPLES} {kind} bootstrap resamples"
                f"{self.cite(Reference.HARRELL)}, and conclusions were drawn from the corrected rates."
            )

    def comparisons(self, evaluation: Rows) -> Iterator[str]:
        words, pairs = self.words, models.comparisons(evaluation) if self.reported.has("models") else []
        figures = [
            ("total costs" if key == models.COST else words.within_sentence(METRICS[key]), gap.estimate)
            for pair in pairs
            for key, gap in pair.gaps.items()
            if self.reported.compared is None or key in self.reported.compared
        ]
        if len(pairs) == 1 and self.reported.compared is None and (matched := models.like_for_like(pairs[0])):
            figures.append((words.text("{sensitivity} at equal {specificity}"), matched.gap.estimate))
        if techniques := self.by_technique(figures):
            yield words.text("{Models} were compared on the same {cases}, using {techniques}.", techniques=techniques)
        if pairs and concordance(evaluation):
            yield "Agreement between them, and Cohen’s kappa, were on whether a result was positive."
        if len(pairs) > 1:
            yield f"Each figure’s p-values were adjusted over the pairs{self.cite(Reference.HOLM)}."
        if self.reported.has("groups") and not groups_are_periods(evaluation) and (found := groups(evaluation)):
            names = joined([words.within_sentence(metric) for metric in found.main])
            technique, limits = (Technique.UNITS, "its") if self.is_drawn else (Technique.INDEPENDENT, "exact")
            yield (
                f"Each subgroup was compared with all the others together on {names}, by "
                f"{self.using(technique)}. A difference was declared on {limits} limits, with Bonferroni’s "
                "allowance for the number of groups and of those figures."
            )

    def intervals(self) -> Iterator[str]:
        """The figures that few papers give have a sentence of their own, which is easy to delete."""
        evaluation = self.evaluation
        figures: list[tuple[Metric, Estimate]] = [
            (each, evaluation.sample.estimate(each)) for each in listed(evaluation, self.reported.metrics or ())
        ]
        for model in self.models:
            figures += [(metric, model.sample.estimate(metric)) for metric in model.among("auc", "average_precision")]
        if isinstance(evaluation, ManyClasses):
            if not self.reported.has("metrics"):  # These are then given only over all the classes.
                figures = [figure for figure in figures if figure[0].key not in evaluation.class_metrics]
            figures += [(metric, evaluation.classes.estimate(metric)) for metric in evaluation.class_metrics.values()]
        usual, others = list[tuple[str, Estimate]](), list[tuple[str, Estimate]]()
        for metric, estimate in (figure for figure in figures if self.reported.has_metric(figure[0].key)):
            if estimate.technique is Technique.UNITS:
                usual.append(("all figures", estimate))
            elif estimate.technique in (Technique.WILSON, Technique.EXACT):
                usual.append(("proportions", estimate))
            else:
                (usual if metric.key in _USUAL else others).append((self.words.within_sentence(metric), estimate))
        if techniques := self.by_technique(usual):
            yield f"Two-sided {self.words.terms['level']} confidence intervals used {techniques}."
        if techniques := self.by_technique(others):
            yield f"Intervals for other figures used {techniques}."

    def other_figures(self) -> Iterator[str]:
        evaluation, words, reported = self.evaluation, self.words, self.reported
        if isinstance(evaluation, ManyClasses):
            yield "Each class was set against the rest, and averages left out any class whose figure was undefined."
        if reported.has("summary"):
            yield words.text(
                "Performance was set against guessing by the interval of {name}.",
                "Agreement was set against chance by its interval.",
                name=words.the(against_guessing(evaluation).metric),
            )
        if (prevalence := evaluation.setting.prevalence) and reported.has_metric("precision"):
            yield (
                f"Predictive values at a prevalence of {stated_percent(prevalence)} came from Bayes’ rule, applied to "
                f"the likelihood ratios and their limits{self.cite(Reference.MERCALDO)}. Conclusions were drawn at "
                "that prevalence."
            )
        if "brier" in evaluation.metrics and reported.has("calibration"):
            yield (
                "Calibration was assessed in ten equal-width bins and by logistic recalibration, and usefulness by net "
                f"benefit{self.cite(Reference.VICKERS)}."
            )


def full_references() -> dict[str, str]:
    """The help page is the one list of them."""
    return dict(re.findall(r"\*\*(.+)\*\*: (.+)", (resources.FOLDER / "help" / "references.md").read_text("utf-8")))


def methods(evaluation: Evaluation, reported: Reported = EVERYTHING) -> list[Block]:
    writer, known = _Writer(evaluation, reported), full_references()
    texts = writer.paragraphs()
    entries = [known[each.value] for each in Reference if each in writer.cited]
    if not {Reference.NEWCOMBE, Reference.NEWCOMBE_PAIRED} <= writer.cited:  # The letters only tell those two apart.
        letter = re.compile(r"(?<=Newcombe 1998)[ab]|(?<=Med 1998)[ab]")
        texts, entries = ([letter.sub("", each) for each in part] for part in (texts, entries))
    references: list[Block] = [Heading("References"), *(paragraph(each, muted=True) for each in entries)]
    return [*map(paragraph, texts), *(references if entries else [])]


def provenance(evaluation: Evaluation) -> list[Block]:
    source = evaluation.project.source
    facts = {
        "Source": source.name if source else "Typed counts",
        "Sheet": source and source.options.sheet,
        "SHA-256": source and source.sha256,
        **{f"SHA-256 of {file.name}": file.sha256 for file in (source.other_files if source else ())},
        **{f"SHA-256 of {file.name}": file.sha256 for cohort in evaluation.project.cohorts for file in cohort.files},
        "Counts edited by hand": "No" if isinstance(evaluation, Rows) else "Yes" if source else "All were typed",
        "Made with": f"Fourfold {__version__}",
        "Date": date.today().isoformat(),
    }
    return [
        Heading("Provenance"),
        Table(("Item", "Detail"), tuple((Cell(name), Cell(text)) for name, text in facts.items() if text)),
    ]
