"""Files as people save them give the clean file's answer, or a message that names the cause."""

import csv
import gzip
import io
import random
import zipfile
from collections import Counter

import pandas as pd
import pyreadstat
import pytest
import xlwt

from core.errors import InputError
from core.files import cells as rules
from core.files.cases import profiles, suggest, suggest_roles
from core.files.cases.importing import load_columns
from core.files.formats import content, table, workbook
from core.files.formats.opening import open_table
from core.source import ReadOptions
from tests.conftest import DATA, cells, reference, refusal, results, run

LABELS, SCORES = ("--actual", "y", "--predicted", "p"), ("--actual", "y", "--score", "s")


@pytest.mark.parametrize("case", reference("imports")["cases"], ids=lambda case: f"{case['file'][5:]}: {case['form']}")
def test_made_files(case):
    path, expected = DATA / case["file"], case["expect"]
    if "error" in expected:
        assert expected["error"].casefold() in refusal(path, *case["args"]).replace(path.name, "").casefold()
        return
    found = results(path, *case["args"])
    assert (*cells(found), found["rows"]["left_out"]) == tuple(
        expected[key] for key in ("tp", "fp", "fn", "tn", "rows_left_out")
    )
    if "auc" in expected:
        assert found["models"][0]["metrics"]["auc"]["value"] == pytest.approx(expected["auc"], abs=1e-9)


NOTES = [
    "",
    "seen, twice",
    'said "no"',
    "a;b",
    "two\nlines, or\r\nthree",
    '"',
    "it's 5\\6 <b>",
    "{50%}",
    "Paid\n$1,200",
]


def _write_text(path, frame, rng):
    separator = rng.choice(",;\t|")
    decimal, percent = rng.choice(".,") if separator != "," else ".", rng.random() < 0.2
    lines = [list(frame.columns)]
    for row in frame.itertuples(index=False):
        score = "" if row.s != row.s else f"{row.s * 100:.1f}%" if percent else str(row.s)
        line = dict(
            row._asdict(),
            s=score.replace(".", decimal) or rng.choice(["", "NA", "#N/A"]),
            y=rng.choice([str, str.upper, " {} ".format])(row.y),
        )
        lines += [list(line.values())] + [[]] * (rng.random() < 0.05)
    titles = [["Results, March"], []] if rng.random() < 0.4 else []
    totals = [["Total" if name == frame.columns[0] else "" for name in frame.columns]] * (rng.random() < 0.3)
    text = io.StringIO()
    quoting, ending = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n", "\r"])
    # The writer quotes only the line breaks that are in its own ending.
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n\r").writerows(titles + lines + totals)
    path.write_bytes(text.getvalue().replace("\n\r", ending).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))


def _write_xls(path, frame, _):
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for row, line in enumerate([frame.columns, *frame.to_numpy()]):
        for column, cell in enumerate(line):
            sheet.write(row, column, cell if cell == cell else None)
    book.save(str(path))


def _write_arff(path, frame, rng):
    mark = rng.choice("'\"")

    def value(cell):
        if not isinstance(cell, str):
            return str(cell) if cell == cell else "?"
        return (
            mark
            + cell.replace("\\", "\\\\").replace(mark, f"\\{mark}").replace("\n", "\\n").replace("\r", "\\r")
            + mark
        )

    header = [f"@ATTRIBUTE {name} {'numeric' if name == 's' else 'string'}" for name in frame.columns]
    rows = [rng.choice([",", ", "]).join(map(value, row)) for row in frame.to_numpy()]
    path.write_text("\n".join(["% Made up", "@relation cases", *header, "@data", *rows]), "utf-8")


def _write_packed(path, frame, rng):
    WRITERS[rng.choice(["csv", "csv", "jsonl", "parquet"])](path, frame, rng)
    table = path.read_bytes()
    if path.suffix == ".gz":
        path.write_bytes(gzip.compress(table[:100], mtime=0) + gzip.compress(table[100:], mtime=0))
        return
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._cases.csv", "")
        archive.writestr("README.txt", "About these cases")
        archive.writestr("export/cases.csv", table)


WRITERS = {
    "csv": _write_text,
    "xlsx": lambda path, frame, rng: frame.to_excel(
        path, index=False, startrow=rng.randrange(3), startcol=rng.randrange(3), engine="xlsxwriter"
    ),
    "ods": lambda path, frame, _: frame.to_excel(path, index=False, engine="odf"),
    "parquet": lambda path, frame, rng: frame.astype(
        {"s": rng.choice(["float32", "float64"]), "y": rng.choice([str, "category"])}
    ).to_parquet(path),
    "sav": lambda path, frame, _: pyreadstat.write_sav(frame, path),
    "dta": lambda path, frame, _: frame.astype({"s": "float32"}).to_stata(path, write_index=False, version=118),
    "xls": _write_xls,
    "html": lambda path, frame, rng: path.write_text(frame.to_html(index=rng.random() < 0.5), "utf-8"),
    "jsonl": lambda path, frame, rng: frame.to_json(
        path, orient="records", lines=True, force_ascii=rng.random() < 0.5, compression=None
    ),
    "json": lambda path, frame, rng: frame.to_json(
        path, orient=rng.choice(["records", "columns", "split", "index", "table"]), indent=rng.choice([0, 2])
    ),
    "arff": _write_arff,
    "gz": _write_packed,
    "zip": _write_packed,
}


def random_file(folder, kind, rng):
    positive, negative = rng.choice([("yes", "no"), ("at risk", "not at risk"), ("陽性", "陰性"), ("malade", "sain é")])
    size = rng.randrange(12, 80)
    columns = {
        "id": [f"P{at:03}" for at in range(size)],
        "y": [positive, negative] + [rng.choice([positive, negative]) for _ in range(size - 2)],
        "s": [0.7, 0.1] + [float("nan") if rng.random() < 0.1 else rng.randrange(1001) / 1000 for _ in range(size - 2)],
        "note": [rng.choice(NOTES) for _ in range(size)],
    }
    frame = pd.DataFrame(columns)[rng.sample(list(columns), 4)]
    WRITERS[kind](path := folder / f"random.{kind}", frame, rng)
    tally = Counter((y == positive, s >= 0.7) for y, s in zip(columns["y"], columns["s"], strict=True) if s == s)
    return path, [*SCORES, "--positive", positive, "--threshold", 0.7], tally, size


@pytest.mark.parametrize(
    ("kind", "seed"),
    [(kind, seed) for kind in WRITERS for seed in range({"csv": 120, "json": 8, "gz": 8, "zip": 8}.get(kind, 3))],
)
def test_random_tables_in_random_dialects(tmp_path, kind, seed):
    path, arguments, tally, size = random_file(tmp_path, kind, random.Random(seed))
    found = results(path, *arguments, "--metrics", "auc")
    assert cells(found) == (tally[True, True], tally[False, True], tally[True, False], tally[False, False])
    assert (found["rows"]["used"], found["rows"]["left_out"]) == (tally.total(), size - tally.total())


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        (kind, seed)
        for kind in WRITERS
        for seed in range({"csv": 100, "parquet": 100, "gz": 20, "zip": 20}.get(kind, 4))
    ],
)
def test_damaged_bytes_give_results_or_a_plain_error(tmp_path, kind, seed):
    rng = random.Random(seed)
    path, arguments, _, _ = random_file(tmp_path, kind, rng)
    damaged = bytearray(path.read_bytes())
    for _ in range(rng.randrange(1, 12)):
        at = rng.randrange(len(damaged))
        damaged[at : at + rng.choice([0, 1, 1, 9])] = rng.choice([rng.randbytes(1), b'"', b"\n", b"\0", b","])
    path.write_bytes(damaged[: rng.choice([len(damaged), len(damaged), rng.randrange(len(damaged))])])
    status, output, message = run(path, *arguments, "--json")
    assert (status, bool(output), message.count("\n")) in ((0, True, 0), (2, False, 1))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[
            ("0,5", 0.5),
            ("1.234,5", 1234.5),
            ("1,234.5", 1234.5),
            ("1 234,5", 1234.5),
            ("1'234.5", 1234.5),
            ("12,34,567", 1234567),
        ],
        *[
            ("53.3%", 0.533),
            ("7 %", 0.07),
            ("−2", -2),
            ("(3)", -3),
            ("4-", -4),
            ("$1,200.50", 1200.5),
            ("１２", 12),
            ("1E-3", 0.001),
        ],
        *[(text, None) for text in ("", "1.2.3", "1,23,4", "2024-01-02", "1-2", "10²", "5 mg", "--1", "0 1")],
    ],
)
def test_numbers_as_people_write_them(text, value):
    assert rules.parse_number(text) == value


@pytest.mark.parametrize(
    ("text", "threshold"),
    [
        ("y;s\n1;1.250\n0;999,5", 1250),
        ('y,s\n1,"1,250"\n0,999.5', 1250),
        ("y;s\n1;1,250\n0;1,249", 1.25),
        ("y,s\n1,1.250\n0,1", 1.25),
        ("y;s\n1;0,75\n0;0.5", 0.75),
        ("y;s;other\n1;1.250;0,5\n0;999;0,7", 1250),
        ('"y" "s"\n"a" 1 7\n"b" 0 3', 7),
        ("y,s\n1,Inf\n0,-Inf\n0,3\n1,4\n", 4),
    ],
)
def test_marks_are_read_by_their_company(write, text, threshold):
    path = write(text)
    assert cells(results(path, *SCORES, "--threshold", threshold))[1:3] == (0, 0)
    assert cells(results(path, *SCORES, "--threshold", threshold * 1.001))[2] == 1


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        ("y\ts\n1\t1,250\n0\t900", SCORES, "“1,250” in row 2"),
        ("y,s\n1,50%\n0,4000", SCORES, "“4000” in row 3"),
        ("y,s\n1,5\n0,6\n0,high", SCORES, "first in row 4"),
        ("y,p\n1,1\n0,2", LABELS, "--predicted-positive"),
        ("y,p\n1,0\n2,1", (*LABELS, "--positive", 2), "--predicted-positive"),
        ("y,p\nyes,yes\nno,no\nmaybe,no", (*LABELS, "--positive", "yes", "--negative", "no"), "“maybe”"),
        ("y,p\ncat,cat\ndog,dog", LABELS, "--positive"),
        ("y,p\n", LABELS, "no data"),
        ("y,p\n1,\n0,", LABELS, "no data"),
        ("y,p,n\n1,1,2.5\n0,0,3", (*LABELS, "--count", "n"), "“2.5” in row 2"),
        ('y,p,note\n1,1,"5 inch\n0,0,x\n0,1,x\n', LABELS, "never closed"),
        ("y,p,note\n" + "1,1,x\n" * 3000 + '1,1,"5 inch\n0,0,x\n0,1,x\n', LABELS, "never closed"),
        ("y,note,p\n" + "1,x,1\n" * 3000 + '1,"5 inch,1\n0,x,0\n', LABELS, "never closed"),
        ("Actual \\ Predicted,Yes,No,Total\nYes,5,1,6\nNo,2,9,12", (), "total for “No” is given as 12"),
        ("%PDF-1.7 and so on", LABELS, "not a table"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_doubt_names_its_cause(write, text, arguments, cause):
    assert cause in refusal(write(text), *arguments)


@pytest.mark.parametrize(
    "text",
    [
        "y,p\n1.000000e+00,1E+00\n0.000000e+00,0\n0.0,1\n",
        "```\nid,y,p\n1,1,1\n2,0,0\n3,0,1\n```",
        "id,y,p,\n1,1,1,\n2,0,0,\n3,0,1,\n",
        "id,y,p\n1,1,1,\n2,0,0,,\n3,0,1\n",
        "id,y,p,note\n1,1,1\n2,0,0,seen\n3,0,1\n",
        "site,y,p\nN,1,1\nN,0,0\nN Total,1,1\nS,0,1\nS Total,0,1\nGrand Total,1,2\n",
        "id,y,p\n1,1,1\nid,y,p\n2,0,0\n   \n3,0,1\n\nSource: the lab\n",
        "id,y,p\n1,1,1\n2,0,0\n3,0,1\nMean,0.33,0.67\n",
        "op,y,p\nTotal,yes,yes\nPartial,no,no\nPartial,no,yes\n",
        'id, y, p\n1, "Yes", "Yes"\n2, "No", "No"\n3, "No", "Yes"\n',
    ],
)
def test_rows_that_are_not_cases(write, text):
    found = results(write(text), *LABELS)
    assert (cells(found), found["rows"]["left_out"]) == ((1, 1, 0, 1), 0)


def test_trouble_far_down_a_large_file(write):
    body = "".join(f"{at},{at % 2},0.{at % 10}5,x\n" for at in range(200_000))
    tail = '7,1,0.95\n\n,,,only a note\n8,0,"0,95",x\nTotal,100001,,\n'
    found = results(write(f"id,y,s,note\n{body}{tail}"), *SCORES, "--metrics", "auc")
    assert (cells(found), found["rows"]["left_out"]) == ((60_001, 40_001, 40_000, 60_000), 1)
    assert "Line 200002" in refusal(write(f"id,y,s,note\n{body}1,1,0,5,x\n"), *SCORES)


@pytest.mark.parametrize(
    "text",
    [
        "Actual \\ Predicted\tYes\tNo\nYes\t35\t5\nNo\t15\t45",
        "\tActual yes\tActual no\nPredicted yes\t35\t15\nPredicted no\t5\t45",
        "Disease +\tDisease -\tTotal\nTest +\t35\t15\t50\nTest -\t5\t45\t50\nTotal\t40\t60\t100",
        "Our results\n\n,,Predicted,\n,,No,Yes\nActual,No,45,15\n,Yes,5,35\n",
        ";Reference positive;Reference negative\nPositive;35;15\nNegative;5;45",
    ],
)
def test_typed_tables(write, text):
    assert cells(results(write(text))) == (35, 15, 5, 45)


def test_a_typed_table_that_needs_its_axis_told():
    path = DATA / "made" / "table_unlabelled.csv"
    assert cells(results(path, "--truth-in", "columns")) == (41, 18, 13, 48)
    assert cells(results(path, "--truth-in", "rows")) == (41, 13, 18, 48)


def test_two_columns_of_scores(write):
    found = results(
        write("controls,patients\n1,3\n2,5\n4,\n0,"), "--two-columns", "patients", "controls", "--threshold", 3
    )
    assert (cells(found), found["rows"]["left_out"]) == ((2, 1, 0, 3), 0)


@pytest.mark.parametrize(
    ("name", "actual", "result", "positive"),
    [
        ("knime_scored.csv", "Churn", "P (Churn=yes)", "yes"),
        ("r_write_csv.csv", "truth", "prob", "case"),
        ("qpcr_results.txt", "Reference", "CT", "positive"),
        ("percent_scores.csv", "Outcome", "Risk", "default"),
        ("second_sheet.xlsx", "Actual", "Score", "fail"),
        ("report_with_totals.xlsx", "Actual", "Predicted", "1"),
        ("excel_german_cp1252.csv", "Befund", "Höhe (µg/l)", "auffällig"),
        ("excel_unicode_text.txt", "実際", "予測", "陽性"),
        ("aggregated_counts.csv", "actual", "predicted", "yes"),
        ("lab_limits.csv", "Diagnosis", "Conc (ng/mL)", "positive"),
        ("qualtrics.csv", "Q1", "Q2", "yes"),
    ],
)
def test_suggestions(name, actual, result, positive):
    found = open_table(DATA / "made" / name, ReadOptions())
    source, models = suggest.suggest_columns(name, found, profiles.profiles(found))
    roles = suggest_roles.suggest_roles(load_columns(DATA / "made" / name, found, source, models))
    assert (source.actual, models[0].column, next(role.label for role in roles if role.role == "positive")) == (
        actual,
        result,
        positive,
    )


@pytest.mark.parametrize(
    "ids", [range(1, 41), [f"{at * 37:05}" for at in range(40)], random.Random(1).sample(range(10**7, 10**8), 40)]
)
def test_an_id_is_never_suggested_as_a_score(write, ids):
    found = open_table(write(ref=ids, sick=["yes", "no"] * 20), ReadOptions())
    assert suggest.suggest_columns("", found, profiles.profiles(found))[1] == ()


def test_limits_and_unreadable_files(write, tmp_path, monkeypatch):
    assert "10,000 columns" in refusal(write("y,p" + ",x" * 10_000 + "\n1,1" + ",1" * 10_000), *LABELS)
    assert "does not exist" in refusal(tmp_path / "gone.csv", *LABELS)
    assert "folder" in refusal(tmp_path, *LABELS)
    monkeypatch.setattr(table, "MOST_ROWS", 2)
    assert "more than 2 rows" in refusal(write(y=[1, 0, 1], p=[1, 0, 0]), *LABELS)
    with zipfile.ZipFile(bomb := tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2000)
    monkeypatch.setattr(content, "MOST_UNPACKED", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        workbook._load(content.Content(bomb, 0), None, ())


def test_a_protected_workbook():
    assert "by a password" in refusal(DATA / "made" / "password_protected.xlsx", *LABELS)


def test_sheets_that_both_fit_are_not_guessed_between(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "two.xlsx") as book:
        for name, guesses in (("train", [1, 0]), ("test", [0, 0])):
            pd.DataFrame({"y": [1, 0], "p": guesses}).to_excel(book, sheet_name=name, index=False)
    assert "“train”, “test”" in refusal(path, *LABELS)
    assert cells(results(path, *LABELS, "--sheet", "TEST")) == (0, 0, 1, 1)
