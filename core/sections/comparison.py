"""Is one model better than another? The verdict, in sentences."""

from collections.abc import Iterator

from msgspec.structs import replace

from core.dataset import Fate
from core.evaluation import ManyClasses, Rows, Scored
from core.findings import models
from core.findings.concordance import concordance
from core.findings.costs import costs
from core.findings.gaps import Side
from core.findings.guessing import runs_backwards
from core.findings.models import Cheapest, Comparison
from core.findings.rivals import outdone
from core.quoting import quoted
from core.sections.blocks import Block, Heading, Notice, Paragraph, paragraph
from core.sections.recommendation import UNAIDED
from core.stats.catalogue import METRICS
from core.wording import cautions, decisions, design, numbers
from core.wording.actions import Action
from core.wording.money import Money
from core.wording.text import Text, bold, joined, link, say
from core.wording.verdicts import CLAIMS, claim, short_name
from core.wording.vocabulary import Vocabulary
from core.wording.zones import as_compared


def _name(model: Rows) -> str:
    return quoted(model.model.name, 30)


def _total(model: Rows) -> str:
    found = costs(model.in_use)
    assert found is not None
    return Money(model).total(found.expected.value)


def _cheapest(found: Cheapest) -> Text:
    best, rival = found.ranked[0], (found.level_with or found.ranked[1:])[0]
    totals = {"least": _total(best), "its": _total(rival), "rival": decisions.at_its_threshold(rival)}
    if found.winner:
        text = say("{best} does best, with {least} against {its} for {rival}.", best=bold(_name(best)), **totals)
    else:
        template = "{unclear}: {best} has {least} and {rival} {its}, a gap that chance could explain."
        text = say(template, unclear=bold("none clearly does best"), best=_name(best), **totals)
    if (own := costs(best.in_use)) and own.saving.side is not Side.HIGHER:
        template = " Simply {other} comes to {total}, which is not clearly worse."
        if own.saving.side is Side.LOWER:
            template = " Simply {other} does better still, with {total}."
        text += say(template, other=UNAIDED[own.best_unaided], total=Money(best).total(own.unaided[own.best_unaided]))
    return text


def _by_cost(evaluation: Rows) -> Iterator[Block]:
    if (present := models.cheapest(evaluation)) is None:
        return
    which = Money(evaluation).which
    if (fitted := models.cheapest_once_fitted(evaluation)) is None:
        yield Paragraph(say("At your costs, over {which}, ", which=which) + _cheapest(present))
        return
    opening = say("At your costs, over {which}, with each threshold fitted to them, ", which=which)
    places = ",".join(str(each.project.shown) for each in fitted.ranked if each not in evaluation.models)
    use = say(" {use}", use=link("Use the cheapest thresholds", Action.ALL_CHEAPEST.of(places)))
    yield Paragraph(opening + _cheapest(fitted) + use)
    yield Paragraph(say("As the thresholds stand, ") + _cheapest(present))


def _like_for_like(pair: Comparison, words: Vocabulary) -> Iterator[Paragraph]:
    if (found := models.like_for_like(pair)) is None:
        return
    standing = {Side.HIGHER: "is ahead", Side.LOWER: "is behind", Side.UNCLEAR: "is not clearly ahead or behind"}
    counts = found.rule.counts
    yield Paragraph(
        words.say(
            "Like for like, {score} {standing}. With as many {alarms} as {rule} ({raised}), it finds {found} "
            "(plausibly {span}), where {rule} finds {by_rule}.",
            "Like for like, {score} {standing}. With as many {alarms} as {rule} ({raised}), it agrees on {found} "
            "comparator positives (plausibly {span}), where {rule} agrees on {by_rule}.",
            score=bold(_name(found.score)),
            standing=bold(standing[found.gap.side]),
            rule=_name(found.rule),
            raised=numbers.count(counts.fp),
            found=bold(numbers.point(found.positives_found, "count")),
            span=numbers.interval(found.positives_found, "count"),
            by_rule=numbers.count(counts.tp),
        )
    )


def _head_to_head(pair: Comparison, words: Vocabulary) -> Iterator[Paragraph]:
    """What does not depend on the present thresholds comes first."""
    names = _name(pair.a), _name(pair.b)
    claims = {key: claim(words, key, names, gap) for key, gap in pair.gaps.items() if key in CLAIMS}
    if "auc" in claims:
        a, b = (numbers.with_interval(model.estimate("auc"), "number") for model in (pair.a, pair.b))
        areas = say(" The AUC is {a} for {first} and {b} for {second}.", a=a, b=b, first=names[0], second=names[1])
        yield Paragraph(claims.pop("auc") + areas)
    yield from _like_for_like(pair, words)
    cuts = decisions.cut_offs((pair.a, pair.b))
    opening = say("With {cuts}: ", cuts=cuts) if cuts else say("")
    if len(claims) > 1 and all(pair.gaps[key].side is Side.UNCLEAR for key in claims):  # Said once, not for each.
        figures = joined([words.text(CLAIMS[key].figure) for key in claims])
        yield Paragraph(
            opening + say("The data cannot tell {a} from {b} on {figures}.", a=names[0], b=names[1], figures=figures)
        )
    else:
        yield Paragraph(sum((text + say(" ") for text in claims.values()), opening)[:-1])


def _standings(shown: Rows, pairs: list[Comparison], words: Vocabulary) -> Iterator[Paragraph]:
    """Among several models, one sentence for each figure. The sizes of the gaps are left to the table."""
    phrases = {
        Side.HIGHER: "{it} is ahead of {others}",
        Side.LOWER: "{it} is behind {others}",
        Side.UNCLEAR: "the data cannot tell {it} from {others}",
    }
    for key, wording in CLAIMS.items():
        name_of = _name if key == "auc" else decisions.at_its_threshold
        sides = [(pair.side_of(shown, key), name_of(pair.other_than(shown))) for pair in pairs if key in pair.gaps]
        parts = [
            (phrase, joined(names))
            for side, phrase in phrases.items()
            if (names := [name for found, name in sides if found is side])
        ]
        if parts:
            it = "it" if key == "auc" or not isinstance(shown, Scored) else name_of(shown)
            standing = "; ".join(
                part.format(it=it if at == 0 else "it", others=others) for at, (part, others) in enumerate(parts)
            )
            yield Paragraph(say("On {name}, {standing}.", name=bold(words.text(wording.figure)), standing=standing))


def _classes_apart(shown: ManyClasses) -> Iterator[Paragraph]:
    """A model that is better over all can still be worse on one class."""
    gaps = models.by_class(shown)
    for other in (model for model in shown.models if model is not shown):
        for side, ahead, behind in ((Side.HIGHER, shown, other), (Side.LOWER, other, shown)):
            names = [quoted(shown.dataset.classes[at], 30) for at in shown.order if gaps[other, at].side is side]
            if names:
                template = "{ahead} is clearly better than {behind} on {classes}."
                yield Paragraph(
                    say(template, ahead=_name(ahead), behind=_name(behind), classes=bold(joined(names, most=5)))
                )


def one_threshold_does_better(rule: Rows) -> Text:
    if (found := outdone(rule)) is None:
        return ()
    words, ours, theirs = Vocabulary(rule.project), rule.counts, found.by.counts
    verdict = (
        "On its own, {rival} does clearly better than {rule} on {figure}."
        if found.is_clear
        else "On its own, {rival} does better than {rule} on {figure} in these {cases}, though not clearly so."
    )
    return words.say(
        verdict + " At that threshold, which was fitted to these {cases}, its {misses} come to {fn} against {our_fn}, "
        "and its {alarms} to {fp} against {our_fp}.",
        rival=decisions.at_its_threshold(found.by),
        rule=_name(rule),
        figure="cost" if found.key == models.COST else short_name(words, METRICS[found.key], is_within=True),
        fn=numbers.count(theirs.fn),
        our_fn=numbers.count(ours.fn),
        fp=numbers.count(theirs.fp),
        our_fp=numbers.count(ours.fp),
    )


def in_brief(evaluation: Rows) -> list[Block]:
    """The shown model against each of the others. Beating a score that is the wrong way round is no news."""
    words, pairs = Vocabulary(evaluation.project), models.comparisons(evaluation)
    ours = [pair for pair in pairs if evaluation in (pair.a, pair.b) and not any(map(runs_backwards, (pair.a, pair.b)))]
    blocks: list[Block] = [Heading("Which is better?" if len(pairs) == 1 else f"How does {_name(evaluation)} compare?")]
    blocks += [Notice(text) for model in evaluation.models for text in cautions.reversed_score(model)]
    if ours:
        first, *rest = _head_to_head(ours[0], words) if len(pairs) == 1 else _standings(evaluation, ours, words)
        blocks += [replace(first, leads=True), *rest]
    if evaluation.project.combination and (better := one_threshold_does_better(evaluation.models[-1])):
        blocks.append(Notice(better))
    blocks += _classes_apart(evaluation) if isinstance(evaluation, ManyClasses) else _by_cost(evaluation)
    return blocks + [paragraph(note, muted=True) for note in as_compared(evaluation.models)]


def _same_cut(evaluation: Rows) -> Iterator[Block]:
    """Two readers of one scale are usually meant to share a cut-off."""
    if isinstance(evaluation, Scored) and (others := models.could_share_threshold(evaluation)):
        yield Notice(
            say(
                "The scale is the same for {others}, but the threshold is not shared. {use}",
                others=joined(list(map(_name, others))),
                use=link(f"Use {decisions.flagged_scores(evaluation)} there too", Action.SHARE_THRESHOLD),
            )
        )


def in_full(evaluation: Rows) -> list[Block]:
    notes = [f"All are judged on the same rows ({decisions.rows_used(evaluation)})."]
    if rows := design.rows_of_cases(evaluation):
        notes.append(f"The intervals allow for these being {rows}.")
    if evaluation.is_weighted:
        notes.append("The figures are estimates for everyone, from those checked.")
    if evaluation.dataset.tally[Fate.NO_RESULT]:
        notes.append("A row is left out if any of them has no result for it.")
    if any(model.optimism for model in evaluation.models):
        notes.append("A threshold chosen from the data flatters the figures, and the differences allow for that.")
    if found := concordance(evaluation):
        same, kappa = numbers.rough_percent(found.same.value or 0), numbers.with_interval(found.kappa, "number")
        opening = f"With {cuts}, the two" if (cuts := decisions.cut_offs(evaluation.models)) else "The two"
        notes.append(f"{opening} give the same answer for {same} of all those tested, and their kappa is {kappa}.")
    can_combine = not (evaluation.project.combination or evaluation.dataset.is_multiclass)
    offer = [Paragraph((link("Use them together…", Action.COMBINE),))] if can_combine else []
    return [*in_brief(evaluation), *_same_cut(evaluation), *offer, paragraph(" ".join(notes), muted=True)]
