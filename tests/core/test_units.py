"""A number followed by its column's unit is that number. Any other unit is named, and never converted."""

import pytest

from core.files.cases.profiles import profiles
from core.files.cleaning.numbers import read_numbers
from core.files.formats.opening import open_table
from core.source import ReadOptions
from tests.conftest import DATA, cells, refusal, results

TRUTH = [1, 1, 1, 0, 0, 0]


def scored(write, heading, *odd, **others):
    path = write(y=TRUTH, **{heading: [*odd, 40, 4, 20, 6, 3][:6]}, **others)
    return path, "--actual", "y", "--score", heading, "--threshold", 14


@pytest.mark.parametrize(
    ("heading", "cell", "value"),
    [
        ("Troponin (ng/L)", "5 ng/L", 5),
        ("Troponin (ng/L)", "50000NG / l", 50_000),
        ("Troponin (ng/L)", "<3 ng/L", 3),
        ("Troponin (ng/L)", "1e3 ng/L", 1000),
        ("troponin_ng_L", "5000 ng/L", 5000),
        ("Troponin at 3 hours", "5 ng/L", 5),
        ("Troponin (baseline)", "5.5\xa0ng/L", 5.5),
        ("Ferritin [µg/L]", "900 mcg/L", 900),
        ("Age (years)", "1 yr", 1),
        ("Loss ($)", "900 USD", 900),
        ("Density (HU)", "-700 HU", -700),
        *[("Troponin (ng/L)", cell, None) for cell in ("5 ng/mL", "5 ng/L haemolysed", "3-5 ng/L")],
        *[("Score", cell, None) for cell in ("3+", "2 of 5", "1st", "4a", "5k", "5m", "5 pending", "0.01 ng/mL")],
        ("HbA1c (%)", "20 mmol/mol", None),
    ],
)
def test_one_cell(write, heading, cell, value):
    table = open_table(scored(write, heading, cell)[0], ReadOptions())
    column = read_numbers(table, 1, table.read([1])[0])
    assert column.values[1:].tolist() == [40, 4, 20, 6, 3]
    if value is None:
        assert [word.text for word in column.words.present] == [cell]
    else:
        assert column.values[0] == pytest.approx(value)


def test_scores_and_limits(write):
    assert cells(results(*scored(write, "T (ng/L)", "15 ng/L", "<3 ng/L"))) == (2, 1, 1, 2)


def test_every_cell_has_the_unit(write):
    path = write(y=[0] * 5 + [1] * 5, T=[f"{value} ng/L" for value in (1, 9, 3, 20, 5, 30, 7, 80, 19, 14)])
    assert profiles(open_table(path, ReadOptions()))[1].is_score
    arguments = (path, "--actual", "y", "--score", "T", "--threshold", 14)
    assert cells(results(*arguments)) == (4, 1, 1, 4)
    assert cells(results(*arguments, "--keep", "T>=5")) == (4, 1, 1, 2)


@pytest.mark.parametrize(
    ("heading", "odd", "cause"),
    [
        ("T (ng/L)", ["15 ng/mL"], "not in the unit that the heading names"),
        ("T", ["15 ng/L", "16 ng/mL"], "in a different unit from “16 ng/mL”"),
        ("T", ["0.01 ng/mL"], "may be in a different unit"),
        ("T", ["15 EUR", "$16"], "may be in a different unit"),
    ],
)
def test_another_unit_is_named(write, heading, odd, cause):
    path, *arguments = scored(write, heading, *odd, p=[1, 1, 0, 1, 0, 0])
    labels = (path, "--actual", "y", "--predicted", "p")
    assert cause in refusal(path, *arguments)
    assert cause in refusal(*labels, "--keep", f"{heading}>=4")
    assert cause in refusal(*labels, "--amount", heading)
    assert cause in refusal(*labels, "--group", heading, "--group-bands", 10)
    assert results(path, *arguments, *(word for cell in odd for word in ("--missing", cell)))["rows"]["left_out"]


def test_amounts(write):
    def costs(first):
        path = write(y=TRUTH, p=[0, 1, 0, 1, 0, 0], **{"Loss (EUR)": [first, 40, 4, 20, 6, 3]})
        return results(path, "--actual", "y", "--predicted", "p", "--amount", "Loss (EUR)")["models"]

    assert costs("900 EUR") == costs(900) != costs(800)


def test_a_project_saved_with_a_stray_unit_opens_whole():
    """“7 months” was among the ages, and “900 USD” among the euros. Format 1 had only the age, as a score."""
    first, second = (results(DATA / f"stray-unit-{number}.fourfold") for number in (1, 2))
    assert (cells(first), first["rows"]["left_out"]) == ((3, 1, 0, 3), 1)
    assert (cells(second), second["rows"]["excluded"]) == ((1, 2, 2, 1), 2)
    assert [second["models"][0]["amounts"][cell] for cell in ("tp", "fp", "fn", "tn")] == [100, 60, 600, 70]


@pytest.mark.parametrize("edge", ["40", "0.4"])
def test_bands_of_percentages_need_no_sign(write, edge):
    path = write(y=[0, 1] * 30, p=[0, 1, 1] * 20, use=[f"{share}%" for share in range(20, 80)])
    found = results(path, "--actual", "y", "--predicted", "p", "--group", "use", "--group-bands", edge)
    assert [sum(group["counts"].values()) for group in found["models"][0]["groups"]] == [20, 40]


def banded(write, first):
    path = write(y=[0, 1] * 30, p=[0, 1, 1] * 20, age=[first, *range(21, 80)], site=["a", *"b" * 59])
    return path, "--actual", "y", "--predicted", "p", "--group", "age", "--group-bands", 40


def sizes(*arguments):
    return [sum(group["counts"].values()) for group in results(*arguments)["models"][0]["groups"]]


@pytest.mark.parametrize(
    ("cell", "expected"), [("54 yrs", [19, 41]), ("90+", [19, 41]), ("unknown", [19, 40, 1]), (-999, [19, 40, 1])]
)
def test_only_a_gap_has_no_band(write, cell, expected):
    assert sizes(*banded(write, cell)) == expected


@pytest.mark.parametrize("cell", ["54 y", "54 y.o.", "50+", "40-45"])
def test_what_is_nearly_a_number_is_named_unless_its_row_is_excluded(write, cell):
    arguments = banded(write, cell)
    assert f"“{cell}” in column “age” is not a plain number" in refusal(*arguments)
    assert sizes(*arguments, "--keep", "site=b") == [19, 40]
    assert sizes(*arguments, "--missing", cell) == [19, 40, 1]


def test_a_top_age_passes_any_condition_up_to_it(write):
    arguments = banded(write, "90+")[:5]
    assert results(*arguments, "--keep", "age>=78")["rows"]["used"] == 3
    assert results(*arguments, "--keep", "age<90")["rows"]["used"] == 59


@pytest.mark.parametrize("role", ["--negative", "--missing"])
def test_a_role_given_to_such_a_word_among_scores_stands(write, role):
    path = write(y=[1, 0, 1, 0, 1], titre=[3, 2, 8, 5, "9+"])
    found = results(path, "--actual", "y", "--score", "titre", "--threshold", 4, "--positive", 1, role, "9+")
    counts = found["models"][0]["counts"]
    assert (counts["tp"], counts["fn"]) == {"--negative": (1, 2), "--missing": (1, 1)}[role]
