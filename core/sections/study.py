"""For validation studies: goals, equivocal results and the sign-off."""

from collections.abc import Iterator

from core.evaluation import Evaluation, ManyClasses
from core.findings import goals as findings
from core.findings.goals import JudgedGoal, Verdict
from core.sections import overview
from core.sections.blocks import Block, Cell, Heading, Paragraph, Table, estimated, paragraph
from core.stats.catalogue import METRICS
from core.stats.counts import Counts, Treatment
from core.wording import verdicts
from core.wording.actions import Action
from core.wording.numbers import count, stated, stated_percent, with_interval
from core.wording.text import bold, capitalised, link
from core.wording.vocabulary import Vocabulary

_TREATMENTS = {
    Treatment.AS_POSITIVE: "Counted positive",
    Treatment.AS_NEGATIVE: "Counted negative",
    Treatment.AS_WRONG: "Counted wrong",
}


def _notes(evaluation: Evaluation, found: JudgedGoal, words: Vocabulary) -> Iterator[str]:
    name, target = words.name(found.metric), stated(found.goal.target, found.metric.unit)
    if isinstance(evaluation, ManyClasses):
        is_overall = findings.is_over_all_classes(evaluation, found.goal)
        yield words.text(
            "{name} is over all the classes." if is_overall else "{name} is for {positive} against the rest.", name=name
        )
    if found.prevalence:
        yield f"{name} is judged at the prevalence of {stated_percent(found.prevalence)} that you gave."
    if found.is_assured:
        yield f"{name} is met because the threshold was set to assure it."
    elif found.is_corrected:
        yield words.text(
            "The threshold was chosen from the data, so the figures judged are those to expect on new {cases}."
        )
    if found.verdict is not Verdict.UNDECIDED or found.estimate.span is None:
        return
    if found.is_perfection:
        yield words.text(
            "No number of {cases} can prove {target}. Set the goal a little short of that, or judge it on the "
            "estimate.",
            target=target,
        )
        return
    yield words.text(
        "{name} is not clearly on either side of {target}. More {cases} could settle that.",
        name=name,
        target=target,
    )
    if found.flawless_cases:
        yield (
            f"Even with no mistakes, passing takes at least {count(found.flawless_cases)} of "
            f"{count(found.flawless_cases)}."
        )


def _row(found: JudgedGoal, words: Vocabulary) -> tuple[Cell, ...]:
    limit = "Upper limit" if found.is_ceiling else "Lower limit"
    return (
        Cell(verdicts.aim(found, words)),
        Cell("Assurance" if found.is_assured else limit if found.goal.on_interval else "Estimate"),
        Cell(" / ".join(map(count, found.fraction or ()))),
        estimated(found.estimate, found.metric.unit),
        Cell(capitalised(verdicts.goal_verdict(found)), bold=True),
    )


def title(evaluation: Evaluation) -> str:
    if not evaluation.project.goals:
        return "Equivocal results"
    return "Goals and equivocal results" if evaluation.set_aside else "Goals"


def goals(evaluation: Evaluation) -> list[Block]:
    words, judged = Vocabulary(evaluation.project), findings.goals(evaluation)
    notes = [note for found in judged for note in _notes(evaluation, found, words)]
    if len(judged) < len(evaluation.project.goals):
        notes.append("A goal for a figure that cannot be measured here is not judged.")
    edit = link("Change the goals" if evaluation.project.goals else "Set goals for this study…", Action.GOALS)
    note = Paragraph(words.say("{notes} {edit}", notes=" ".join(dict.fromkeys(notes)), edit=edit), muted=True)
    headers = ("Goal", "Judged on", "Fraction", words.text("Estimate ({level} interval)"), "Verdict")
    return [Heading("Goals"), Table(headers, tuple(_row(found, words) for found in judged)), note] if judged else [note]


def equivocal(evaluation: Evaluation) -> list[Block]:
    words, unclear, sample = Vocabulary(evaluation.project), evaluation.equivocal, evaluation.sample
    if not unclear or not unclear.total:
        return []
    everyone, aside = evaluation.observed.total + unclear.total, evaluation.unclear
    assert aside is not None
    rate = sample.mapped(
        lambda used, others: Counts(others.total, 0 * used.fp, used.total, 0 * used.tn), aside
    ).estimate(METRICS["sensitivity"])
    metrics = evaluation.among("sensitivity", "specificity", "accuracy")
    ways = {"Set aside": sample} | {
        _TREATMENTS[way]: each for way, each in evaluation.counting_equivocal(sample).items()
    }
    rows = tuple(
        (Cell(name), *(estimated(way.estimate(metric), metric.unit) for metric in metrics))
        for name, way in ways.items()
    )
    summary = words.say(
        "The result was equivocal for {n} of {all}: {rate}. The headline figures set those aside. Here are the "
        "observed figures each way.",
        n=count(unclear.total),
        all=count(everyone),
        rate=bold(with_interval(rate, "percent")),
    )
    table = Table(("Equivocal results", *map(words.name, metrics)), rows)
    return [*overview.one_class(evaluation), Heading("Equivocal results"), Paragraph(summary), table]


def sign_off(is_scope_said: bool = False) -> list[Block]:
    rows = tuple((Cell(role), Cell(), Cell(), Cell()) for role in ("Performed by", "Reviewed by", "Approved by"))
    table = Table(("Role", "Name", "Signature", "Date"), rows, blanks=3)
    note = (
        "Signing records a review of these figures. It does not by itself show compliance with any regulation "
        "or standard."
    )
    return [table] if is_scope_said else [table, paragraph(note, muted=True)]
