"""Sums of money, in the user's currency and for the number of cases that they have in mind."""

from core.evaluation import Evaluation
from core.stats.intervals import Estimate
from core.wording import numbers
from core.wording.decisions import projection
from core.wording.vocabulary import Vocabulary


class Money:
    """Findings are totals over the cases studied. Here they are scaled to any stated volume."""

    def __init__(self, evaluation: Evaluation, scale: float | None = None) -> None:
        self.evaluation, self.cases = evaluation, evaluation.project.volume.cases or evaluation.counts.total
        self.scale = scale or float(self.cases / (evaluation.counts.total or 1))

    @property
    def which(self) -> str:
        """What a total is the total of."""
        volume, prevalence = self.evaluation.project.volume, self.evaluation.setting.prevalence
        cases = f"{numbers.count(self.cases)} {Vocabulary(self.evaluation.project).terms['cases']}"
        if is_qualified := self.evaluation.set_aside:
            cases += " with a clear result"
        if volume.cases:
            return f"a {volume.period} of {cases}{projection(prevalence)}"
        return f"{cases}{projection(prevalence)}" if prevalence or is_qualified else f"{cases} like these"

    def marked(self, digits: str) -> str:
        """A sign such as € or US$ goes before the number, and a name such as CHF after it."""
        currency = self.evaluation.project.words.currency.strip()
        return f"{digits}\xa0{currency}" if currency.rstrip(".")[-1:].isalpha() else currency + digits

    def heading(self, title: str) -> str:
        currency = self.evaluation.project.words.currency.strip()
        return f"{title} ({currency})" if currency else title

    def price(self, value: float) -> str:
        return self.marked(numbers.stated_amount(value))

    def size(self, total: float) -> str:
        """A total that was scaled is only a forecast."""
        return self.marked(numbers.amount(abs(total))) if self.scale == 1 else self.roughly(total)

    def roughly(self, total: float) -> str:
        return self.marked(numbers.amount(numbers.significant(abs(total) * self.scale, 3)))

    def scaled(self, estimate: Estimate) -> Estimate:
        return estimate.mapped(lambda total: total * self.scale)

    def total(self, total: float | None) -> str:
        """Below zero it is a gain, and is called one."""
        return f"a gain of {self.size(total)}" if total and total < 0 else f"a cost of {self.size(total or 0)}"

    def between(self, estimate: Estimate) -> str:
        """For limits on one side of zero."""
        assert estimate.span is not None
        nearer, further = sorted(map(abs, estimate.span[1:]))
        if further * self.scale >= 100:  # Cents would be false precision beside it.
            nearer = round(nearer * self.scale) / self.scale or nearer
        return f"{self.roughly(nearer)} to {self.roughly(further)}"

    def plausibly(self, total: Estimate) -> str:
        assert total.span is not None
        _, low, high = total.span
        if low < 0 < high:
            return f"plausibly from a cost of {self.roughly(high)} to a gain of {self.roughly(low)}"
        return f"plausibly {self.between(total)}"
