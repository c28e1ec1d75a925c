"""What a paper needs: two paragraphs, numbered tables and figures, and the STARD list."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from msgspec.structs import replace

from core.charts.dots import dot_plot
from core.charts.heat_map import heat_map
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings.models import comparisons
from core.findings.validation import Validation, validations
from core.quoting import quoted
from core.reports.readers.part import Contents, Part, offered
from core.sections import (
    accuracy_tables,
    automation,
    calibration,
    flow,
    methods,
    model_tables,
    new_data,
    over_time,
    paper_results,
    participants,
    stard,
    study,
    threshold,
    typed_tables,
    zones,
)
from core.sections.blocks import Block, Cell, Figure, Heading, Paragraph, Table, difference, paragraph
from core.sections.topics import (
    AUTOMATION,
    BANDS,
    CALIBRATION,
    GROUPS,
    KEPT,
    MODELS,
    NEW_DATA,
    OVER_TIME,
    STUDY,
    ZONES,
    Topic,
)
from core.stats.catalogue import METRICS
from core.wording import decisions, numbers
from core.wording.validation import original_word
from core.wording.vocabulary import Vocabulary

_OF_EVERY_MODEL = ("flow", "participants", "medians", "accuracy", "roc", "threshold", "models", "kept")
_OF_EVERY_SET = ("flow", "participants", "kept", "new_data")
_OF_PROBABILITIES = ("brier", "log_loss", "calibration_slope", "calibration_intercept")


def _scores(evaluation: Rows) -> list[Scored]:
    return [model for model in evaluation.models if isinstance(model, Scored) and model.has_both_classes]


def _dot_plots(evaluation: Rows) -> list[Block]:
    return [Figure(dot_plot(model)) for model in _scores(evaluation)]


def _by_threshold(evaluation: Scored) -> list[Block]:
    scored = (model for model in accuracy_tables.in_full(evaluation) if isinstance(model, Scored))
    return [block for model in scored for block in accuracy_tables.by_threshold(model)]


def _validations(evaluation: Evaluation) -> list[Validation]:
    return validations(evaluation) if isinstance(evaluation, Rows) and evaluation.sample.is_whole else []


def _of_set(evaluation: Evaluation, title: str) -> str:
    """Where there are new data, a caption says that it is not about those."""
    return f"{title}, in the {original_word(evaluation.project)} data" if _validations(evaluation) else title


def _of_model(evaluation: Evaluation, title: str) -> str:
    """Where there are several models, a caption says which it is about."""
    if not isinstance(evaluation, Rows) or len(evaluation.models) == 1:
        return title
    name = quoted(evaluation.model.name, 40)
    return title if name in title else f"{title}, for {name}"


def _captioned(blocks: list[Block], caption: Callable[[str], str]) -> list[Block]:
    def captioned(block: Block) -> Block:
        if isinstance(block, Figure):
            return replace(block, caption=caption(block.caption or block.chart.title))
        return Heading(caption(block.text)) if isinstance(block, Heading) else block

    return list(map(captioned, blocks))


def _flows(evaluation: Evaluation) -> list[Block]:
    """One for each test, and for each set of new data. Whoever was screened out belongs to the first set."""
    blocks = list[Block]()
    for model in accuracy_tables.in_full(evaluation):
        blocks += _captioned(flow.flow(model, all_classes=True), partial(_of_model, model))
    blocks = _captioned(blocks, partial(_of_set, evaluation))
    for found in _validations(evaluation):
        blocks += _captioned(flow.flow(found.new, all_classes=True, cohort=found.cohort), partial(_of_model, found.new))
    return blocks


def _titled(blocks: list[Block], title: str) -> list[Block]:
    """A caption must make sense without the page around it."""
    return [replace(block, caption=title) if isinstance(block, Figure) else block for block in blocks]


def _heat_map(evaluation: ManyClasses) -> list[Block]:
    title = Vocabulary(evaluation.project).text("The number of {cases} with each result and each {actual}")
    return [Figure(heat_map(evaluation, "counts", is_outlined=False), title)]


def _unreviewed(evaluation: Rows) -> list[Block]:
    return _titled(automation.curve(evaluation), "Accuracy of the answers left unreviewed, against their share")


def _validation_roc(evaluation: Rows) -> list[Block]:
    return _titled(new_data.roc(evaluation), "ROC curves in development and in validation")


def _roc(evaluation: Rows) -> list[Block]:
    return model_tables.roc(evaluation) if len(evaluation.models) > 1 else threshold.roc(_scores(evaluation)[0])


def _differences(evaluation: Rows) -> list[Block]:
    words, pairs, rows = Vocabulary(evaluation.project), comparisons(evaluation), list[tuple[Cell, ...]]()
    for pair in (pair for pair in pairs if evaluation in (pair.a, pair.b)):
        rows.append((model_tables.minus(pair.a.model.name, pair.b.model.name),))
        for metric in (METRICS[key] for key in paper_results.COMPARED if key in pair.gaps):
            gap = pair.gaps[metric.key]
            p = Cell() if gap.adjusted_p is None else Cell(numbers.p_value(gap.adjusted_p), (gap.adjusted_p,), "number")
            rows.append((Cell(words.name(metric)), difference(gap.estimate, metric.unit, ""), p))
    notes = [accuracy_tables.IN_POINTS]
    if len(pairs) > 1:
        notes.append(f"The p-values are adjusted over all {len(pairs)} pairs.")
    if any(model.optimism for model in evaluation.models):
        notes.append("Differences at a threshold chosen from the data are corrected for optimism.")
    table = Table(("Figure", words.text("Difference ({level} CI)"), "p"), tuple(rows))
    return [Heading(words.text("Differences on the same {cases}")), table, paragraph(" ".join(notes), muted=True)]


def _calibration(evaluation: Scored) -> list[Block]:
    title = f"Calibration plot{decisions.projection(evaluation.setting.prevalence)}"
    pictures = (*_titled(calibration.reliability(evaluation), title), *calibration.decision_curve(evaluation))
    return [Heading("Calibration"), *calibration.reading(evaluation), *pictures]


def _who(evaluation: Evaluation) -> list[Part]:
    """No topic, since it needs the files as well as the evaluation."""
    if not (isinstance(evaluation, Rows) and evaluation.sample.is_whole and participants.has_news(evaluation)):
        return []
    return [
        Part("participants", "Who was studied", lambda its: participants.table(evaluation, its.sheet, its.new_sheets))
    ]


_FLOW = Topic("flow", "Flow diagram", Evaluation, (_flows,), needs_all=False)
_TOPICS = (
    Topic("medians", "Medians and dot plot", Rows, (accuracy_tables.medians, _dot_plots), _scores),
    Topic(
        "accuracy", "Accuracy", Evaluation, (accuracy_tables.cross_tables, accuracy_tables.accuracy), needs_all=False
    ),
    Topic("classes", "Each class", ManyClasses, (accuracy_tables.each_class, _heat_map)),
    Topic("roc", "ROC curve", Rows, (_roc,), _scores),
    Topic("threshold", "By threshold", Scored, (_by_threshold,)),
    BANDS,
    replace(ZONES, parts=(lambda _: [Heading("Results in three zones")], zones.table)),
    replace(AUTOMATION, parts=(_unreviewed,)),
    replace(STUDY, parts=(lambda e: study.goals(e) if e.project.goals else [], study.equivocal)),
    replace(CALIBRATION, parts=(_calibration,)),
    replace(MODELS, title="{Models} compared", parts=(_differences,)),
    replace(KEPT, parts=(typed_tables.figures, typed_tables.differences)),
    replace(GROUPS, parts=(accuracy_tables.by_group,)),
    replace(OVER_TIME, parts=(over_time.table, over_time.picture)),
    replace(NEW_DATA, title="Validation", parts=(accuracy_tables.validation, _validation_roc)),
)


def _metrics(evaluation: Evaluation, keys: frozenset[str]) -> Iterator[str]:
    """Every figure that these sections give."""
    rates, usual = accuracy_tables.RATES, accuracy_tables.usual(evaluation)
    by_section = {
        "results": [key for key in usual if not key.startswith("lr_")],
        "accuracy": usual,
        "classes": rates,
        "roc": ["auc"],
        "threshold": rates,
        "bands": ["lr_positive"],
        "study": [*rates, *(goal.metric for goal in evaluation.project.goals)],
        "calibration": _OF_PROBABILITIES,
        "models": paper_results.COMPARED,
        "kept": model_tables.COMPARED,
        "groups": [*rates, "auc"],
        "zones": rates,
        "over_time": [*rates, "auc"],
        "new_data": usual,
    }
    return (metric for key in keys for metric in by_section.get(key, ()))


def methods_paragraph(evaluation: Evaluation, contents: Contents) -> list[Block]:
    reported = methods.Reported(contents.keys, set(_metrics(evaluation, contents.keys)), paper_results.COMPARED)
    return methods.methods(evaluation, reported)


def _named(evaluation: Evaluation, part: Part) -> Part:
    def caption(title: str) -> str:
        title = title if part.key in _OF_EVERY_MODEL else _of_model(evaluation, title)
        return title if part.key in _OF_EVERY_SET else _of_set(evaluation, title)

    return replace(part, blocks=lambda contents: _captioned(part.blocks(contents), caption))


def parts(evaluation: Evaluation) -> list[Part]:
    exhibits = (*offered(evaluation, _FLOW), *_who(evaluation), *offered(evaluation, *_TOPICS))
    return [
        Part("results", "Results", lambda its: paper_results.results(evaluation, its.keys)),
        Part("methods", "Methods", partial(methods_paragraph, evaluation)),
        *(_named(evaluation, part) for part in exhibits),
        Part("stard", "STARD 2015 items", lambda its: stard.checklist(evaluation, its.keys)),
    ]


def numbered(sections: list[list[Block]]) -> list[list[Block]]:
    """A heading over a table, or over its introduction, becomes its caption. Each figure gets one too."""
    tables, figures = count(1), count(1)

    def captioned(block: Block, following: list[Block]) -> Block:
        subject = next((each for each in following if not isinstance(each, Paragraph)), None)
        if isinstance(block, Heading) and isinstance(subject, Table):
            return Heading(f"Table {next(tables)}. {block.text}")
        if isinstance(block, Figure):
            return replace(block, caption=f"Figure {next(figures)}. {block.caption or block.chart.title}.")
        return block

    return [[captioned(block, blocks[at + 1 :]) for at, block in enumerate(blocks)] for blocks in sections]
