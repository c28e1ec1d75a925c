"""Quotation marks and line breaks in free text, at any depth: every row written is read, or the file is refused."""

import csv
import io
import random

import pytest

from core.errors import InputError
from core.files.formats import delimited_rows
from core.files.formats.opening import open_table
from core.source import ReadOptions
from tests.conftest import cells, refusal, results

NOTES = [
    *("", "ok", 'a 5" scar', '"', '""', 'said "no"', "seen, twice", "a;b|c\td", "é"),
    *("two\nlines", "ends\n", "\nstarts", '"\r\n"', "Refund asked\nPaid $1,200 of $3,400", "a, b, c\nd, e, f, g"),
]
STRAY = ['"', '"urgent', '5"', 'said "fine" today', '"said \\"no"', '"a" and "b', '"call, soon']
SCORES = ("--actual", "y", "--score", "s", "--threshold", 0.5, "--metrics", "sensitivity")


def random_rows(rng, note):
    order = rng.sample(["id", "y", "s", "note"], 4)
    labels = rng.choice([("1", "0"), ("ill", "well")])
    rows = [
        {"id": f"P{at}", "y": rng.choice(labels), "s": f"0.{rng.randrange(100)}", "note": note(at)}
        for at in range(rng.choice([8, 60, 1500]))
    ]
    return [order, *([row[name] for name in order] for row in rows)]


def read(text, encoding="utf-8-sig"):
    table = open_table(text.encode(encoding), ReadOptions(), ["y", "s"])
    columns = table.read(range(len(table.names)))
    return [list(table.names), *map(list, zip(*(column.to_pylist() for column in columns), strict=True))]


@pytest.mark.parametrize("seed", range(100))
def test_properly_quoted_text_is_read_wherever_the_file_is_cut_into_pieces(monkeypatch, seed):
    rng = random.Random(seed)
    share = rng.choice([0.01, 0.3, 1])
    rows = random_rows(rng, lambda _: rng.choice(NOTES) if rng.random() < share else "ok")
    text, ending = io.StringIO(), rng.choice(["\n", "\r\n", "\r"])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    for row in rows:
        csv.writer(text, delimiter=",;\t|"[seed % 4], quoting=quoting, lineterminator="\r\n").writerow(row)
        text.seek(text.tell() - 2)
        text.truncate()
        text.write(ending * (row is not rows[-1] or seed % 3 > 0))
    monkeypatch.setattr(delimited_rows, "BLOCK", rng.randrange(12, 3 * len(rows) // 2 + 15))
    assert read(text.getvalue(), rng.choice(["utf-8-sig", "utf-16"])) == rows


@pytest.mark.parametrize("seed", range(200))
def test_stray_quotation_marks_lose_no_row(monkeypatch, seed):
    rng = random.Random(seed)
    rows = random_rows(rng, lambda _: rng.choice(["ok", "", "seen again"]))
    at, place = rng.randrange(1, len(rows)), rows[0].index("note")
    for _ in range(rng.randrange(1, 5)):
        rows[min(at, len(rows) - 1)][place] = rng.choice([*STRAY, '"', '"'])
        at += rng.choice([1, 2, rng.randrange(len(rows))])
    monkeypatch.setattr(delimited_rows, "BLOCK", rng.choice([len(rows) // 2 + 15, 1 << 21]))
    try:
        found = read(rng.choice(["\n", "\r\n"]).join(map(",".join, rows)))
    except InputError as error:
        assert "line" in str(error).lower()
    else:
        assert [row[:place] + row[place + 1 :] for row in found] == [row[:place] + row[place + 1 :] for row in rows]


def test_the_line_of_a_stray_mark_allows_for_notes_of_several_lines(write):
    text = 'y,s,note\n1,0.9,"two\nlines"\n' + "0,0.2,ok\n" * 2000 + '1,0.6,"\n0,0.1,ok\n1,0.7,"\n'
    assert "line 2004 and line 2006" in refusal(write(text), *SCORES)


def test_a_very_long_note(write):
    assert cells(results(write(y=[1, 0], s=[0.9, 0.1], note=["x" * 300_000, ""]), *SCORES)) == (1, 0, 0, 1)


@pytest.mark.parametrize("rows", [10, 250_000])
def test_letters_in_an_unknown_encoding_stop_only_a_column_that_is_used(write, rows):
    path = write("y,s,note\n" + "1,0.9,fine\n0,0.2,ok\n" * (rows // 2) + "0,0.7,café\n", encoding="cp1252")
    assert cells(results(path, *SCORES)) == (rows // 2, 1, 0, rows // 2)
    if rows > 10:
        assert "--encoding" in refusal(path, *SCORES, "--group", "note")
    assert "café" in str(results(path, *SCORES, "--group", "note", "--encoding", "cp1252"))


@pytest.mark.parametrize(("encoding", "labels"), [("cp932", "陽性 陰性"), ("gbk", "阳性 阴性"), ("cp949", "양성 음성")])
def test_short_labels_in_an_encoding_that_cannot_be_told_are_asked_about(write, encoding, labels):
    path = write(encoding=encoding, id=range(80), y=labels.split() * 40, s=[0.91, 0.13] * 40)
    assert "--encoding" in refusal(path, *SCORES)
    assert cells(results(path, *SCORES, "--encoding", encoding)) == (40, 0, 0, 40)


@pytest.mark.parametrize("name", ["hex", "rot13", "idna", "klingon"])
def test_an_encoding_that_is_not_for_text(write, name):
    assert "no encoding called" in refusal(write(y=[1, 0], s=[0.9, 0.1]), *SCORES, "--encoding", name)


def test_utf_8_that_starts_after_megabytes_of_plain_letters(write):
    path = write("y,s,site\n" + "1,0.9,north\n0,0.2,south\n" * 100_000 + "0,0.7,Liège\n")
    assert "Liège" in str(results(path, *SCORES, "--group", "site"))
