"""What was done about repeated rows, weights and unchecked cases."""

from collections.abc import Iterator

from core.dataset import Fate, cases_entered
from core.evaluation import Evaluation, ManyClasses, Rows
from core.quoting import quoted
from core.source import case_noun
from core.stats.counts import Outcome
from core.wording.actions import Action
from core.wording.numbers import count, rough_percent
from core.wording.text import Text, bold, link
from core.wording.vocabulary import Vocabulary


def whose(column: str) -> str:
    """What an ID column identifies, in the plural."""
    return case_noun(column) or f"IDs in {quoted(column)}"


def rows_noun(evaluation: Evaluation, otherwise: str) -> str:
    """The user's own word, if it tells the rows from those whom they belong to."""
    source, word = evaluation.project.source, Vocabulary(evaluation.project).terms["cases"]
    return otherwise if word in ("cases", whose((source and source.case_column) or "")) else word


def rows_of_cases(evaluation: Evaluation) -> str | None:
    """Such as "1,872 visits of 312 patients"."""
    if not isinstance(evaluation, Rows) or (design := evaluation.analysis.design()) is None or design.cases is None:
        return None
    size, cases = count(evaluation.observed.total), whose(evaluation.source.case_column or "")
    return f"{size} {rows_noun(evaluation, 'rows')} of {count(design.number_of_cases)} {cases}"


def people_entered(evaluation: Evaluation) -> str | None:
    """Such as "320 patients", where the files have several rows for some of them."""
    if not isinstance(evaluation, Rows):
        return None
    dataset = evaluation.dataset
    people = dataset.account.different_ids if dataset.tally[Fate.REPEAT] else 0
    if dataset.case_codes is not None:
        people = cases_entered(dataset.case_codes, dataset.fates)
    return f"{count(people)} {whose(evaluation.source.case_column or '')}" if people else None


def _stand_ins(evaluation: Evaluation, words: Vocabulary) -> Iterator[Text]:
    seen, counts = evaluation.observed, evaluation.counts
    sides: tuple[tuple[Outcome, str, float, float], ...] = (
        ("fn", "cleared", seen.cleared, counts.cleared),
        ("fp", "flagged", seen.flagged, counts.flagged),
    )
    for outcome, side, checked, everyone in sides:
        if everyone >= checked + 0.5:
            found = seen.cell(outcome)
            yield words.say(
                "The {found} among the {side} that were checked {stand} for about {estimate} in all."
                if found
                else "Of the {side}, {share} were checked. None of those was wrong, but some of the rest could be.",
                side=side,
                share=rough_percent(checked / everyone),
                found=bold(words.outcome(outcome, found), outcome),
                stand="stands" if found == 1 else "stand",
                estimate=bold(count(counts.cell(outcome)), outcome),
            )


def told(evaluation: Evaluation) -> Iterator[Text]:
    words, sample = Vocabulary(evaluation.project), evaluation.sample
    if rows := rows_of_cases(evaluation):
        yield words.say("These are {rows}. The intervals allow for that.", rows=bold(rows))
    if not sample.is_whole:
        yield words.say(
            "{kind} never checked, so whatever needs them shows a dash. To learn the rest, check some of those too, "
            "chosen at random. Nothing can be compared until then.",
            kind="Some kinds of case were" if evaluation.observed.cleared else "The cleared cases were",
        )
    elif evaluation.is_weighted:
        total, checked = count(evaluation.counts.total), count(evaluation.observed.total)
        if evaluation.counts.total < evaluation.observed.total + 0.5:
            yield words.say("The {n} {cases} are weighted, so the counts that follow are estimates.", n=checked)
            return
        yield words.say(
            "{n} of the {all} {cases} were checked, so the counts that follow are estimates.", all=total, n=checked
        )
        if not isinstance(evaluation, ManyClasses):
            yield from _stand_ins(evaluation, words)


def next_step(evaluation: Evaluation) -> Iterator[Text]:
    if evaluation.sample.is_whole and evaluation.unchecked[1] and not isinstance(evaluation, ManyClasses):
        yield (link("How many more should I check?", Action.CHECKS),)
