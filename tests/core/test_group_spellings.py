"""Spellings of one group are one group."""

import pytest

from core.files.cleaning.spellings import group_names
from tests.clinic import by_glucose, clinic
from tests.conftest import refusal, results, said

ROWS = clinic()
USUAL = ("--actual", "diagnosis", "--score", "glucose", "--threshold", "120")
MEN, WOMEN = ROWS[ROWS.sex == "M"], ROWS[ROWS.sex == "F"]


@pytest.fixture
def untidy(tmp_path):
    written = [sex if at % 4 == 0 else {"M": "Male", "F": "Female"}[sex] for at, sex in enumerate(ROWS.sex)]
    ROWS.assign(sex=written).to_csv(path := tmp_path / "untidy.csv", index=False)
    return path


def groups(*arguments):
    return {group["name"]: tuple(group["counts"].values()) for group in results(*arguments)["models"][0]["groups"]}


@pytest.mark.parametrize(
    ("labels", "merged"),
    [
        ("Male,M,Female,F,U,X", {"M": "Male", "F": "Female"}),
        ("Female,Fem,F", {"Fem": "Female", "F": "Female"}),
        ("White,Black,Asian,W,B", {"W": "White", "B": "Black"}),
        ("Hispanic,Hisp.,White", {"Hisp.": "Hispanic"}),
        ("Māori,Maori", {"Maori": "Māori"}),
        ("African American,African-American", {"African-American": "African American"}),
        ("M,Male,Mixed", {}),
        ("A,B,AB,O", {}),
        ("A+,A-", {}),
        ("I,II,III", {}),
        ("A,B,C,Control", {}),
        ("Ward 1,Ward 10,1.5,15", {}),
        ("Niger,Nigeria", {}),
        ("Man,Manager,Clerk", {}),
        ("East,Eastbourne,West,Westminster", {}),
    ],
)
def test_only_what_is_unambiguous_is_merged(labels, merged):
    assert {label: name for label, name in group_names(labels.split(",")).items() if label != name} == merged


def test_the_users_word_carries_short_forms_along_and_never_runs_in_a_circle():
    assert group_names(["Male", "M"], [("male", "Men")]) == {"Male": "Men", "M": "Men"}
    assert group_names(["Male", "M"], [("Male", "M")]) == {"Male": "M", "M": "M"}
    assert group_names(["x", "y"], [("x", "y"), ("y", "x")]) == {"x": "x", "y": "x"}


def test_initials_join_their_groups_and_that_is_said(untidy):
    assert groups(untidy, *USUAL, "--group", "sex") == {"Female": by_glucose(WOMEN), "Male": by_glucose(MEN)}
    assert "“Male” includes “M”" in said(untidy, *USUAL, "--group", "sex")


def test_merging_and_parting_are_saved(untidy, tmp_path):
    options = ("--group", "sex", "--group-label", "M=M", "--group-label", "female=Women")
    found = groups(untidy, *USUAL, *options, "--save", saved := tmp_path / "saved.fourfold")
    assert (list(found), found["Women"]) == (["M", "Male", "Women"], by_glucose(WOMEN))
    assert groups(saved) == found
    assert "“Women” includes “Female”, “F”" in said(saved)


def test_a_label_that_no_group_has_is_refused(untidy):
    assert "No group is called “Q”" in refusal(untidy, *USUAL, "--group", "sex", "--group-label", "Q=Male")


def test_keeping_one_spelling_asks_about_the_other(untidy):
    assert "“M” may be another spelling" in refusal(untidy, *USUAL, "--keep", "sex=Male")


def test_rates_are_said_to_conflict_only_where_prevalences_differ(write):
    ill = [1] * 60 + [0] * 40 + [1] * 20 + [0] * 80
    path = write(ill=ill, flag=ill[5:] + ill[:5], site=["a"] * 100 + ["b"] * 100, turn=["x", "y"] * 100)
    options = (path, "--actual", "ill", "--predicted", "flag", "--group")
    assert "cannot all be equal" in said(*options, "site")
    assert "cannot all be equal" not in said(*options, "turn")
