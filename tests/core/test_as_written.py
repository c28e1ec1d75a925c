"""What a file's own way of writing decides: its units, its reruns and its times."""

import pytest

from tests.conftest import cells, refusal, results, said

RUNS = ("--actual", "pcr", "--predicted", "result", "--identifier", "sample")


def test_a_rerun_counts_only_after_a_run_with_no_clear_result(write):
    path = write(
        sample=["a", "a", "a", "b", "b", "c", "d", "d"],
        pcr=["pos", "pos", "pos", "pos", "pos", "neg", "neg", "neg"],
        result=["invalid", "pos", "neg", "neg", "pos", "neg", "invalid", "invalid"],
    )
    options = (path, *RUNS, "--indeterminate", "invalid", "--repeats", "first-clear")
    assert cells(results(*options)) == (1, 0, 1, 1)
    assert "3 rows used, 4 excluded, 1 equivocal" in said(*options)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2026-03-01T10:00:00+05:30", "2026-03-01T05:00:00Z"),
        ("2026-03-02 00:30 +0200", "2026-03-01 23:00 +0000"),
        ("2026-03-01 1:00 PM -01", "2026-03-01 9:30 am -05"),
    ],
)
def test_the_first_run_goes_by_its_time_zone(write, earlier, later):
    path = write(sample="aab", pcr=["pos", "pos", "neg"], result=["neg", "pos", "neg"], run=[later, earlier, later])
    assert cells(results(path, *RUNS, "--repeats", "first", "--repeats-by", "run")) == (1, 0, 0, 1)


def test_percentages_stay_percentages(write):
    shares = [f"{share}%" for share in range(5, 100, 5)]
    path = write(truth="0000000101011111111", guess="1" * 19, risk=shares)
    assert "“risk” is 40% or higher" in said(path, "--actual", "truth", "--score", "risk", "--threshold", "0.4")
    sure = said(path, "--actual", "truth", "--predicted", "guess", "--certainty", "risk", "--threshold", "60%")
    assert "At a confidence of 60% or more" in sure


@pytest.mark.parametrize(
    ("name", "amount", "options", "total"),
    [("loss", "£100", (), "£380"), ("loss (€)", "100", (), "€380"), ("loss", "£100", ("--currency", "$"), "$380")],
)
def test_the_currency_is_that_of_the_amounts(write, name, amount, options, total):
    path = write(truth="111100000", flag="111100000", **{name: [amount] * 9})
    assert total in said(
        path, "--actual", "truth", "--predicted", "flag", "--amount", name, "--cost-action", 5, *options
    )


def test_a_word_in_place_of_a_result_is_its_reason_whatever_else_a_row_lacks(write):
    path = write(truth=["", *"110010"], glucose=["not fasting", "not fasting", 9, 4, 5, 8, "not fasting"])
    paper = said(path, "--actual", "truth", "--score", "glucose", "--missing", "not fasting", "--for", "paper")
    assert "(no reference result, n = 1; result “not fasting”, n = 2)" in paper


def test_an_equivocal_reference_is_not_counted_as_an_equivocal_result(write):
    path = write(pcr=["pos", "neg", "?", "pos"], result=["pos", "neg", "pos", "?"])
    text = said(path, "--actual", "pcr", "--predicted", "result", "--indeterminate", "?")
    assert "2 rows used, 1 equivocal, 1 with an equivocal reference result" in text


HBA1C = [4.8, 5.2, 6.5, 7.1, 5.9, 6.4, 8.3, 5.5, 6.6, 5.0, 9.2, 6.1]
SIGNED = {"none": (), "one": (2,), "most": range(1, 12), "all": range(12)}


@pytest.mark.parametrize("typed", ["6.5", "6.5%"])
@pytest.mark.parametrize("name", ["HbA1c (%)", "HbA1c"])
@pytest.mark.parametrize("signed", SIGNED.values(), ids=SIGNED)
def test_a_percent_sign_on_only_some_values_changes_nothing(write, signed, name, typed):
    column = {name: [f"{value}%" if at in signed else value for at, value in enumerate(HBA1C)]}
    path = write(other="011100101000", **column)  # Of the five at 6.5 or more, four have a 1; so has one of the rest.
    as_score = results(path, "--actual", "other", "--score", name, "--threshold", typed)
    as_truth = results(path, "--actual", name, "--positive-when", f">={typed}", "--predicted", "other")
    assert cells(as_score) == cells(as_truth) == (4, 1, 1, 6)


@pytest.mark.parametrize(
    ("values", "named"),
    [
        (["10%", "20%", "450", "30%"], "“450” in row 4"),
        (["480", "520", "6%", "610"], "“6%” in row 4"),
        (["0.2", "45", "50%", "0.3", "0.6"], "“45” in row 3"),
    ],
)
def test_a_value_that_could_be_on_either_scale_is_named(write, values, named):
    assert named in refusal(write(truth="01010"[: len(values)], risk=values), "--actual", "truth", "--score", "risk")


@pytest.mark.parametrize(
    ("values", "cut"), [(["10%", "0.7", "80%", "0.2"], "50%"), (["0.2%", "0.9%", "0.8", "0.3%"], "0.5%")]
)
def test_a_small_bare_value_is_read_on_the_scale_that_fits(write, values, cut):
    found = results(write(truth="0110", risk=values), "--actual", "truth", "--score", "risk", "--threshold", cut)
    assert cells(found) == (2, 0, 0, 2)
