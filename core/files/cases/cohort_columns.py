"""Which of a new file's columns may be one that the project knows by another name. The user confirms it."""

from core.files.cases.profiles import Profile, profiles, words_of
from core.files.formats.table import Table
from core.project import Project


def likely_columns(project: Project, wanted: list[str], table: Table) -> dict[str, str]:
    """Only where one column stands out: by an earlier answer, by a shared word, or by what it holds."""
    assert project.source
    source, scores = project.source, [model.column for model in project.tests if model.scored]
    earlier = {pair for cohort in project.cohorts for pair in cohort.columns}
    taken = {at for name in wanted for at in table.matches(name)}
    spare, found = [each for each in profiles(table) if each.place not in taken], {}

    def fits(name: str, column: Profile) -> bool:
        return (
            column.is_score
            if name in scores
            else column.is_labels or name != source.actual or bool(source.positive_when)
        )

    def holds_the_like(name: str, column: Profile) -> bool:
        labels = {role.label for role in source.roles if role.column == name}
        return name in scores or len(labels & column.labels.keys()) > 1

    for name in (name for name in wanted if not table.matches(name)):
        fitting, words = [each for each in spare if fits(name, each)], set(words_of(name).split())
        clues = (
            [each for each in spare if (name, each.name) in earlier],
            [each for each in fitting if words & set(words_of(each.name).split())],
            [each for each in fitting if holds_the_like(name, each)],
        )
        if only := next((columns[0] for columns in clues if len(columns) == 1), None):
            found[name] = only.name
            spare.remove(only)
    return found
