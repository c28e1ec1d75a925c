"""Numbers and sentences as a reader meets them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.evaluation import evaluate
from core.project import Project, Words
from core.stats.catalogue import METRICS
from core.stats.counts import Counts, natural_frequencies
from core.stats.intervals import Estimate
from core.stats.sample import Sample
from core.wording import cautions, numbers, story, typed
from core.wording.text import plain
from docs.generate import GLOSSARY, glossary
from tests.conftest import run
from tests.conftest import typed as typed_counts


def said(part, *counts):
    return " ".join(map(plain, part(evaluate(Project(Words("patients", "at risk", "not at risk"), Counts(*counts))))))


@pytest.mark.parametrize(
    ("share", "text"), [(0.9996, "99.96%"), (0.0004, "0.04%"), (0.8125, "81.3%"), (1, "100.0%"), (0, "0.0%")]
)
def test_a_near_miss_is_never_shown_as_all_or_nothing(share, text):
    assert numbers.percent(share) == text


def test_the_hospital_story():
    assert said(story.story, 35, 15, 5, 45).startswith(
        "Of the 40 in “at risk”, the model finds 35 and misses 5. Of the 60 in “not at risk”, the model clears 45 and "
        "wrongly flags 15. So it flags 50, and is right about 35 of those 50: a precision of 70.0%."
    )


@given(
    st.builds(Counts, *[st.one_of(st.integers(0, 30), st.integers(0, 10**12))] * 4).filter(lambda counts: counts.total)
)
def test_whole_people_add_up_and_nobody_vanishes(counts):
    people = natural_frequencies(counts)
    assert str(people.total).strip("0") == "1"
    assert [cell > 0 for cell in people] == [cell > 0 for cell in counts]


@pytest.mark.parametrize(
    ("counts", "caution"),
    [
        ((35, 15, 5, 45), "anywhere from 74% to 95%"),
        ((100, 50, 900, 99_000), "accuracy says little"),
        ((120, 410, 330, 140), "wrong way round"),
    ],
)
def test_cautions_appear_only_when_they_apply(counts, caution):
    assert caution in said(cautions.cautions, *counts)
    assert said(cautions.cautions, 900, 100, 100, 900) == ""


@pytest.mark.parametrize("text", ["1200", "1,200", "1.200", "1 200", "1\u202f200", "1’200", " 1200.0 "])
def test_counts_with_any_thousands_mark(text):
    assert typed.parse_count(text) == 1200


@pytest.mark.parametrize(
    ("text", "cause"),
    [("-3", "negative"), ("3.5", "whole"), ("abc", "not a count"), ("5%", "not a count"), ("1000000000001", "at most")],
)
def test_what_is_not_a_count(text, cause):
    with pytest.raises(InputError, match=cause):
        typed.parse_count(text)


def test_the_glossary_is_current():
    assert GLOSSARY.read_text("utf-8") == glossary(), "Run: uv run python -m docs.generate"


@pytest.mark.parametrize(
    ("column", "codes", "positive", "sentence"),
    [
        ("fraud", "10", "1", "Of the 3 in “fraud”, the model finds"),
        ("IsFraud", "10", "1", "Of the 3 in “Fraud”, the model finds"),
        ("churn_flag", "YN", "Y", "Of the 3 in “churn”, the model finds"),
        ("Survived", "10", "0", "Of the 3 in “not Survived”, the model finds"),
        ("actual", "10", "1", "Of the 3 in “1”, the model finds"),
        ("y_true", "10", "1", "Of the 3 in “1”, the model finds"),
        ("expert", "10", "1", "Of the 3 in “1”, the model finds"),
        ("has_cancer", ("Positive", "Negative"), "Positive", "Of the 3 in “cancer”, the test finds"),
        ("not_fraud", "10", "1", "Of the 3 in “1”, the model finds"),
        ("MI", ("Yes", "No"), "Yes", "Of the 3 in “MI: Yes”, the model finds"),
        ("V7", "10", "1", "Of the 3 in “1”, the model finds"),
        ("fraud", "21", "2", "Of the 3 in “2”, the model finds"),
    ],
)
def test_bare_codes_take_their_name_from_a_column_that_has_one(write, column, codes, positive, sentence):
    path = write(**{column: codes * 3, "guess": codes * 3})
    assert sentence in run(path, "--actual", column, "--predicted", "guess", "--positive", positive)[1]


@pytest.mark.parametrize(("column", "subject"), [("Rapid test", "test"), ("test_result", "test"), ("latest", "model")])
def test_a_column_called_a_test_is_spoken_of_as_one(write, column, subject):
    path = write(**{"truth": "1010", column: "1000"})
    assert f"the {subject} finds" in run(path, "--actual", "truth", "--predicted", column)[1]


@given(st.integers(1, 10**7), st.integers(0, 3000), st.sampled_from(["sensitivity", "false_negative_rate", "f1"]))
def test_a_figure_as_written_lies_within_its_interval_as_written(found, missed, key):
    estimate = Sample(Counts(found, 0, missed, 1)).estimate(METRICS[key])
    value, low, high = map(float, re.findall(r"[\d.]+", numbers.with_interval(estimate, METRICS[key].unit)))
    assert low <= value <= high


def test_a_large_samples_figure_gets_the_decimals_of_its_interval():
    assert numbers.with_interval(Estimate(0.99809, 0.99805, 0.99813), "percent") == "99.81% (99.805 to 99.813%)"


def test_a_projected_crowd_is_large_enough_to_keep_its_rates():
    text = " ".join(run(*typed_counts(75, 490, 25, 4410), "--prevalence", 0.02)[1].split())
    assert "picture 1,000 cases" in text
    assert "Of the 20 in “positive”, the model finds 15 and misses 5." in text
