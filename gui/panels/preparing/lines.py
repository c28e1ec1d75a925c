"""What can be done with each line of the steps: its editor, and taking it away."""

from collections.abc import Callable

from msgspec.structs import replace

from core.files.cases.changing import Proposal
from core.project import Project
from core.sections.steps import Line, Step
from gui.panels.preparing import editors, reading, roles
from gui.panels.preparing.editor import Bench, Editor, spliced

Maker = Callable[[Bench], Editor]
# Each as it opens for a new step, or for one of which there is only one.
EDITORS: dict[Step, Maker] = {
    Step.KEEP: editors.Keep,
    Step.RESULT: roles.Result,
    Step.GAPS: roles.Gaps,
    Step.TIME: editors.Timing,
    Step.REPEATS: editors.Repeating,
    Step.DATES: editors.Dates,
    Step.TRUTH: editors.Truth,
    Step.COMBINE: editors.Combining,
    Step.GROUPS: editors.Grouping,
}


def without(line: Line, project: Project) -> Proposal | None:
    """None for a step that must stay."""
    assert project.source
    source, now = project.source, Proposal(project.source, project.tests)
    match line.step:
        case Step.ADD:
            return now.having(added=spliced(source.added, line.at))
        case Step.LINK:
            return now.having(link=None, repeats=source.repeats if source.identifier else None)
        case Step.KEEP:
            return now.having(keep=spliced(source.keep, line.at))
        case Step.REPEATS:
            return now.having(repeats=None, repeats_reason="")
        case Step.DATES:
            return now.having(date_order=None)
        case Step.RESULT if len(now.models) > 1:
            return replace(now, models=spliced(now.models, line.at))
        case Step.GAPS:
            return now.having(untested=None)
        case step if step in roles.NUMBER_ROLES:
            return roles.NUMBER_ROLES[step].given(now, None)
        case Step.CHECKED:
            return now.having(sampled_by=spliced(source.sampled_by, line.at), unchecked_at_random=False)
        case Step.COMBINE:
            return replace(now, then=lambda project: project.with_combination(None))
        case Step.TIME:
            return now.having(time=None)
        case Step.GROUPS:
            return now.having(group=None, second_group=None, splits=(), group_labels=())
    return None


def editor_of(line: Line, bench: Bench) -> Editor:
    source = bench.present.source
    match line.step:
        case Step.ADD:
            return reading.Adding(bench, line.at, source.added[line.at])
        case Step.LINK if source.link:
            return editors.Linking(bench, source.link)
        case Step.KEEP:
            return editors.Keep(bench, line.at)
        case Step.RESULT:
            return roles.Result(bench, line.at)
        case Step.CHECKED:
            return roles.Checked(bench, line.at)
        case step if step in roles.NUMBER_ROLES:
            return roles.Numbers(bench, roles.NUMBER_ROLES[step])
    return EDITORS[line.step](bench)
