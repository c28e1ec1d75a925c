"""Real cases are never taken for headers or totals, and totals are never taken for cases."""

import pandas as pd
import pyreadstat
import pytest

from core.files.cases import profiles, suggest, suggest_roles
from core.files.cases.importing import load_columns
from core.files.formats.opening import open_table
from core.source import ReadOptions
from tests.conftest import cells, refusal, results

LABELS, SCORES = ("--actual", "y", "--predicted", "p"), ("--actual", "y", "--score", "s", "--threshold", 0.5)
FOUR = "id,y,p\nA,1,1\nB,1,0\nC,0,0\nD,0,1\n"


@pytest.mark.parametrize(
    ("text", "arguments", "counts", "left_out"),
    [
        (
            "id,y,s\nS1,Pos,Undetermined\nS2,Neg,0.1\nS3,Neg,0.2",
            (*SCORES, "--negative", "Undetermined"),
            (0, 0, 1, 2),
            0,
        ),
        (
            "y,s\n" + "well,ND\n" * 3 + "ill,0.9\n" * 8,
            (*SCORES, "--negative", "ND", "--positive", "ill"),
            (8, 0, 0, 3),
            0,
        ),
        ("id,y,s\nS1,NA,QNS\nS2,1,0.9\nS3,0,0.2", (*SCORES, "--missing", "QNS"), (1, 0, 0, 1), 1),
        ("y,s\nresult,(ng/mL)\nill,0.9\nwell,0.2", (*SCORES, "--positive", "ill"), (1, 0, 0, 1), 0),
        (
            "op,y,p\nTotal knee,1,0\nHip,1,1\nSubtotal gastrectomy,0,0\nSubtotal gastrectomy,0,0\nMax,0,1",
            LABELS,
            (1, 1, 1, 2),
            0,
        ),
        (
            "y,p\nTotal loss,Total loss\nRepair,Repair\nRepair,Repair",
            (*LABELS, "--positive", "Total loss"),
            (1, 0, 0, 2),
            0,
        ),
        (FOUR + ",2,2", LABELS, (1, 1, 1, 1), 0),
        (FOUR + "Sum,2,2\nMean,0.5,0.5\nSD,0.58,0.58\nN,4,4\nSensitivity,0.5,", LABELS, (1, 1, 1, 1), 0),
        ("id,y,s\nA,1,0.75\nB,0,0.25\nC,0,0.125\n,1,1.125", SCORES, (1, 0, 0, 2), 0),
        (
            "id,a,b\n1,5,3\n2,6,4\n3,7,\nTotal,18,7\nMean,6,3.5",
            ("--two-columns", "a", "b", "--threshold", 5),
            (3, 0, 0, 2),
            0,
        ),
        ("y,s\n1,0.9\n1,-999\n0,0.2\n2,2", (*SCORES, "--missing", -999, "--negative", 2), (1, 1, 0, 1), 1),
        ("y   s\n1   0.9\n1  0.45\n0   0.2\n0  0.61", SCORES, (1, 1, 1, 1), 0),
        (str(pd.DataFrame({"y": [1, 0] * 6, "s": [0.75, 0.5, 0.125] * 4})), SCORES, (4, 4, 2, 2), 0),
        ("y\tp\n1\t1\t1\n2\t1\t\n3\t0\t0\n4\t0\t1\n5\t1\t1", LABELS, (2, 1, 0, 1), 1),
        ("y,p\nYes,1\nNo,0\nNo,1", (*LABELS, "--positive", 1), (1, 1, 0, 1), 0),
        ("y,s\n1,0.9\n1,0.6\n0,ND\n0,0.55", ("--actual", "y", "--score", "s", "--negative", "ND"), (2, 1, 0, 1), 0),
        ("y,s\n1,0.95\n1,0.7\n0,<0.6\n0,0.8", ("--actual", "y", "--score", "s"), (2, 1, 0, 1), 0),
        ('y,p,n\n1,1,"35,000"\n0,0,"45,000"', (*LABELS, "--count", "n"), (35_000, 0, 0, 45_000), 0),
        (";Predicted yes;Predicted no\nActual yes;350;50\nActual no;1.500;45.000", (), (350, 1500, 50, 45_000), 0),
        ("Actual \\ Predicted,Total,Yes,No\nYes,40,35,5\nNo,60,15,45", (), (35, 15, 5, 45), 0),
        ("Predicted,0,1,All\nActual,,,\n0,45,15,60\n1,5,35,40\nAll,50,50,100", (), (35, 15, 5, 45), 0),
        (",,Ref pos,Ref neg\nPredicted,pos,TP = 35,-\nPredicted,neg,5,45\nSensitivity,0.875", (), (35, 0, 5, 45), 0),
    ],
    ids=lambda value: str(value)[:28],
)
def test_reads_as_the_clean_file_would(write, text, arguments, counts, left_out):
    found = results(write(text), *arguments)
    assert (cells(found), found["rows"]["left_out"]) == (counts, left_out)


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (
            ",Diseased,Healthy\nTest positive,35,15\nTest negative,5,45",
            ("--positive", "Healthy"),
            "Say which means positive",
        ),
        ("Actual \\ Predicted,Yes,No\nYes,35,\nNo,15,45", (), "An empty cell in row 2"),
        ("Actual \\ Predicted,Yes,No\nYes,35,5\nNo,about 15,45", (), "“about 15” in row 3"),
        ("Results,,\n,Positive,Negative\nPositive,35,15\nNegative,5,45", (), "rows or its columns"),
        ("Model A,Positive,Negative\nPositive,35,15\nNegative,5,45", (), "rows or its columns"),
        (FOUR + "E,-99,1", LABELS, "“-99”"),
        ("y,p\nYes,Yes\nY,No\nNo,N\nNo,No", LABELS, "“Y”"),
        ('id,y,p\nA,1,1\n",1,0\n",0,0\nB,0,1', LABELS, "line 3"),
        ("y;v;s\n1;2.1;1.200\n0;2.1;950", SCORES, "decimal mark"),
        ("y;p;n\n1;1;35.000\n0;0;45.000", (*LABELS, "--count", "n"), "decimal mark"),
        ("a,b\n1,2\n3,4", ("--two-columns", "a", "b", "--group", "a"), "--group does not apply"),
    ],
    ids=lambda value: str(value)[:28],
)
def test_asks_rather_than_guesses(write, text, arguments, cause):
    assert cause in refusal(write(text), *arguments)


def test_a_value_label_and_its_code_name_the_same_thing(tmp_path):
    frame = pd.DataFrame({"y": [1, 1, 0, 0, 0], "p": [1, 1, 0, 0, 0], "s": [5, 99, 1, 2, 3]})
    pyreadstat.write_sav(
        frame, path := tmp_path / "d.sav", variable_value_labels={"y": {1: "Sick", 0: "Healthy"}, "s": {99: "Not done"}}
    )
    assert (
        cells(results(path, *LABELS, "--positive", "Healthy"))
        == cells(results(path, *LABELS, "--positive", 0))
        == (3, 0, 0, 2)
    )
    assert results(path, *SCORES, "--positive", "Sick", "--missing", "Not done")["rows"]["left_out"] == 1


@pytest.mark.parametrize(
    ("columns", "result", "positive"),
    [
        (
            {
                "Accession": [4821, 17733, 9050, 2216, 30412, 7789],
                "Diagnosis": ["MI", "no MI"] * 3,
                "Troponin": [90, 3, 41, 7, 66, 12],
            },
            "Troponin",
            "mi",
        ),
        ({"state": ["Healthy", "Unhealthy"] * 3, "Risk index": [1, 2, 3, 4, 5, 6]}, "Risk index", "unhealthy"),
        ({"truth": ["Valid", "Invalid", "Valid"] * 2, "predicted": ["Valid", "Invalid"] * 3}, "predicted", "invalid"),
        ({"status": ["well", "sick"] * 6, "Ct": ["Undetermined"] * 8 + [21.5, 30.2, 25.1, 33.3]}, "Ct", "sick"),
    ],
)
def test_everyday_suggestions(write, columns, result, positive):
    table = open_table(path := write(**columns), ReadOptions())
    source, models = suggest.suggest_columns("", table, profiles.profiles(table))
    roles = suggest_roles.suggest_roles(load_columns(path, table, source, models))
    assert (models[0].column, models[0].scored) == (result, result != "predicted")
    assert {role.label for role in roles if role.role == "positive"} == {positive}


def test_a_column_of_text_given_as_scores_is_refused_as_a_whole(write):
    path = write(truth=[0, 1] * 20, code=[f"P-{at}" for at in range(40)])
    assert "are text, not numbers" in refusal(path, "--actual", "truth", "--score", "code")


@pytest.mark.parametrize(
    ("scores", "code"), [("7.5 -999 2.5 1.5", "-999"), ("7 -99.0 2 0", "-99"), ("0.9 999 0.2 0.1", "999")]
)
def test_an_undeclared_missing_code_is_never_taken_for_a_score(write, scores, code):
    options = (write(y=[1, 1, 0, 0], s=scores.split()), "--actual", "y", "--score", "s")
    assert f"“{code}” in column “s” (first in row 3) looks like a code" in refusal(*options)
    found = results(*options, "--missing", code)
    assert (found["rows"]["left_out"], found["models"][0]["metrics"]["auc"]["value"]) == (1, 1)


@pytest.mark.parametrize("scores", ["7.5 -99 -40 1.5", "120 999 15 3", "99 99 1 0"])
def test_nines_among_values_like_them_are_scores(write, scores):
    assert results(write(y=[1, 1, 0, 0], s=scores.split()), "--actual", "y", "--score", "s")["rows"]["used"] == 4
