"""The steps, through the command line. pandas or a count by hand gives what to expect."""

import io
import operator
import subprocess
import sys
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec.structs import replace

from core.analysis import Analysis
from core.dataset import Fate
from core.evaluation import evaluate
from core.files.cleaning.dates import parse_date
from core.files.project_file import open_project, save_project
from core.stats.raters import fleiss_kappa
from tests.clinic import by_glucose, clinic, counted
from tests.conftest import cells, refusal, results, run, said

ROWS = clinic()
SCORE = ("--score", "glucose", "--threshold", "120")
USUAL = ("--actual", "diagnosis", *SCORE)
SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@pytest.fixture
def save(tmp_path):
    def save(rows=ROWS, name="clinic.csv", **options):
        path = tmp_path / name
        rows.to_parquet(path) if name.endswith("parquet") else rows.to_csv(path, index=False, **options)
        return path

    return save


def groups(result):
    return {group["name"]: tuple(group["counts"].values()) for group in result["models"][0]["groups"]}


conditions = st.one_of(
    st.tuples(st.just("age"), st.sampled_from(list(SIGNS)), st.integers(20, 80)),
    st.tuples(st.just("visit"), st.sampled_from(["=", "!="]), st.sampled_from(["first", "follow-up"])),
    st.tuples(st.just("stage"), st.sampled_from(list(SIGNS)), st.sampled_from(["F2", "F3"])),
    st.tuples(
        st.just("seen"), st.sampled_from(["<", "<=", ">", ">="]), st.dates(date(2026, 2, 1), date(2026, 6, 1)).map(str)
    ),
)


@given(
    seed=st.integers(0, 1000),
    keep=st.lists(conditions, max_size=3),
    adds=st.booleans(),
    links=st.booleans(),
    repeats=st.sampled_from(["first", "last", "highest", "independent"]),
    cut=st.sampled_from([None, 6.0, 6.5]),
)
def test_random_steps_agree_with_pandas_and_account_for_every_row(
    tmp_path_factory, seed, keep, adds, links, repeats, cut
):
    folder, random = tmp_path_factory.mktemp("steps"), np.random.default_rng(seed)
    people = clinic(90, seed).astype({"seen": str}).drop(columns="remark")
    for name in ("age", "visit", "seen", "hba1c", "diagnosis"):
        people[name] = people[name].mask(random.random(90) < 0.06)
    runs = people.sample(110, replace=True, random_state=seed, ignore_index=True)
    runs["glucose"] = (runs.glucose + random.integers(-9, 9, 110)).mask(random.random(110) < 0.05)
    runs["record"] = runs.record.mask(random.random(110) < 0.04)
    options, spare = ["--repeats", repeats, "--identifier", "record", *SCORE], 0
    first = runs[["record", "glucose", "seen", "sex"]] if links else runs
    (first[:60] if adds else first).to_csv(folder / "a.csv", index=False)
    if adds:
        first[60:].iloc[:, ::-1].to_csv(folder / "b.csv", index=False, sep=";", decimal=",")
        options += ["--append", folder / "b.csv"]
    rows = runs
    if links:
        second = people.sample(75, random_state=seed).drop(columns=["glucose", "seen", "sex"])
        second.assign(record=second.record.astype(int)).to_csv(folder / "c.csv", index=False)
        options += ["--join", folder / "c.csv", "--on", "record"]
        rows, spare = first.merge(second, on="record"), int((~second.record.isin(first.record)).sum())
    matched, excluded = len(rows), []
    for name, sign, value in keep:
        holds = SIGNS[sign](rows[name], value) & rows[name].notna()
        rows, options = rows[holds], [*options, "--keep", f"{name} {sign} {value}"]
        excluded.append(int((~holds).sum()))
    if repeats != "independent":
        ordered = rows.sort_values("glucose", ascending=False, kind="stable") if repeats == "highest" else rows
        rows = ordered[~ordered.record.duplicated("last" if repeats == "last" else "first") | ordered.record.isna()]
    whole = rows.dropna(subset=["glucose", "hba1c" if cut else "diagnosis"])
    sick = whole.hba1c >= cut if cut else whole.diagnosis == "yes"
    assume(sick.nunique() == 2)
    options += ["--actual", "hba1c", "--positive-when", f">={cut}"] if cut else ["--actual", "diagnosis"]

    found = results(
        folder / "a.csv", *options, "--as-written", "--metrics", "accuracy", "--save", folder / "p.fourfold"
    )
    assert cells(found) == by_glucose(whole, sick)
    assert found["rows"].get("excluded_by", []) == excluded
    assert (found["rows"]["excluded"], found["rows"]["left_out"]) == (matched - len(rows), len(rows) - len(whole))
    assert found["rows"].get("unmatched") == ([110 - matched, spare] if links else None)
    _, dataset = open_project(folder / "p.fourfold")
    files = dataset.origins.files if dataset.origins else np.zeros(110)
    places = set(zip(files, dataset.row_numbers(np.arange(dataset.size)), strict=True))
    assert len(places) == dataset.size == sum(dataset.tally.values()) == 110 + spare


def test_each_reason_has_its_count_in_the_methods_and_the_flow(save):
    rows = ROWS.assign(age=ROWS.age.mask(ROWS.index < 3))
    young, later = int((~(rows.age >= 18)).sum()), int(((rows.age >= 18) & (rows.visit != "first")).sum())
    text = said(save(rows), *USUAL, "--keep", "AGE>=18", "--keep", "visit = First")
    assert f"age is under 18 ({young - 3}); no value for age (3); visit is not First ({later})" in text
    assert f"{young} excluded (3 with no value)" in text


@pytest.mark.parametrize(
    ("ages", "reason"),
    [
        ([9, 9, 9], "age is under 18"),
        ([9, None, None], "age is under 18, or no value for age"),
        ([None, None, None], "no value for age"),
    ],
)
def test_a_project_that_does_not_say_which_rows_had_no_value_gives_them_one_reason(save, tmp_path, ages, reason):
    rows = ROWS.assign(age=ages + [40] * (len(ROWS) - 3))
    said(save(rows), *USUAL, "--keep", "age>=18", "--save", path := tmp_path / "p.fourfold")
    project, dataset = open_project(path)
    save_project(path, project, replace(dataset, has_no_value=None))
    assert f"{reason} (3)" in said(path)


def test_labels_that_only_excluded_rows_have_need_no_meaning_and_make_no_group(write):
    path = write(
        site=["a", "a", "b", "QC", "QC"],
        truth=["yes", "no", "no", "ctl", "ctl"],
        test=["yes", "no", "yes", "blank", "no"],
    )
    found = results(path, "--actual", "truth", "--predicted", "test", "--keep", "site!=QC", "--group", "site")
    assert groups(found) == {"a": (1, 0, 0, 1), "b": (0, 1, 0, 0)}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--keep", "age"), "not a condition"),
        (("--keep", "height>3"), "no column called “height”"),
        (("--keep", "age>200"), "No row is left where “age” is over 200"),
        (("--keep", "age>old"), "Give a number"),
        (("--keep", "visit=frist"), "“frist” does not occur"),
        (("--keep", "visit>first"), "not numbers, dates or grades"),
        (("--keep", "seen>03/04/2026"), "--dates day-first"),
        (("--keep", "__import__('os')=1"), "no column called"),
        (("--group", "sex", "--group-bands", "40"), "Bands need numbers"),
        (("--group", "sex", "--period", "month"), "is not a date"),
        (("--group", "seen", "--period", "day"), "Choose a longer period"),
        (("--period", "month"), "no --group"),
        (("--on", "record"), "no --join"),
        (("--combine", "any"), "two or more tests"),
        (("--repeats", "last"), "--identifier"),
        (("--order", "low,high"), "No score is written in the words"),
    ],
)
def test_a_step_that_cannot_work_is_refused_by_its_cause(save, options, cause):
    assert cause in refusal(save(clinic(600)), *USUAL, *options)


def test_conditions_use_the_decimal_that_was_seen(save, write):
    rows = pd.DataFrame({"dose": np.float32([0.7, 0.6, 0.7]), "truth": [1, 1, 0], "test": [1, 0, 0]})
    options = ("--actual", "truth", "--predicted", "test", "--keep")
    assert cells(results(save(rows, "d.parquet"), *options, "dose>=0.7")) == (1, 0, 0, 1)
    shares = write(dose=["70%", "60%", "70%"], truth=[1, 1, 0], test=[1, 0, 0])
    assert cells(results(shares, *options, "dose>=70%")) == (1, 0, 0, 1)
    assert cells(results(shares, *options, "dose>65")) == (1, 0, 0, 1)
    beyond = write(dose=["700%", "60%", "70%"], truth=[1, 1, 0], test=[1, 0, 0])
    assert "percentages" in refusal(beyond, *options, "dose<6.5")


def test_a_truth_beyond_a_reporting_limit_counts_only_where_its_side_is_certain(write):
    path = write(level=["<4", "<7", ">14", "6.5", "6.4", "", "haemolysed"], test=[0, 0, 1, 0, 1, 1, 1])
    options = (path, "--actual", "level", "--positive-when", ">=6.5", "--predicted", "test")
    assert "“haemolysed”" in refusal(*options)
    found = results(*options, "--missing", "haemolysed")
    assert (cells(found), found["rows"]["left_out"]) == ((1, 1, 1, 1), 3)


def test_the_truth_from_a_grade_and_above(save):
    found = results(save(), "--actual", "stage", "--positive-when", ">=F3", *SCORE)
    assert cells(found) == by_glucose(ROWS, ROWS.stage >= "F3")


def test_raters_vote_on_the_class_and_ties_are_left_out(write):
    path = write(a=["F3", "F3", "F1", "F4"], b=["F4", "F1", "F2", ""], c=["F1", "", "F3", ""], test=[1, 1, 1, 0])
    raters = ("--actual", "a", "--actual", "b", "--actual", "c", "--positive", "F3", "--positive", "F4")
    found = results(path, *raters, "--predicted", "test")
    assert (cells(found), found["rows"]["left_out"]) == ((1, 1, 1, 0), 1)


def test_raters_who_give_one_class_have_no_kappa(write, tmp_path):
    path = write(a=["yes"] * 4, b=["yes"] * 4, test=["yes", "yes", "no", "yes"])
    told = said(path, "--actual", "a", "--actual", "b", "--predicted", "test", "--report", tmp_path / "report.html")
    assert "cannot be measured, because the raters only ever gave one class. " in told


def test_fleiss_kappa_of_the_textbook_example():
    """Ten subjects, fourteen raters and five classes, as worked in Wikipedia's article, where κ is 0.210."""
    times = "0 0 0 0 14,0 2 6 4 2,0 0 3 5 6,0 3 9 2 0,2 2 8 1 1,7 7 0 0 0,3 2 6 3 0,2 5 3 2 2,6 5 2 1 0,0 2 2 3 7"
    votes = np.array([np.repeat(range(5), list(map(int, line.split()))) for line in times.split(",")])
    assert fleiss_kappa(list(votes.T), None, 0.95).value == pytest.approx(0.210, abs=5e-4)


def test_the_interval_of_the_raters_kappa_covers():
    """Raters who each slip one time in ten, on an even split, have κ = (1 − 2 × 0.1)²."""
    random, hits = np.random.default_rng(1), 0
    for _ in range(400):
        votes = (random.random(100) < 0.5) ^ (random.random((3, 100)) < 0.1)
        found = fleiss_kappa(list(votes.astype(np.int8)), None, 0.95)
        hits += found.low <= 0.64 <= found.high
    assert hits >= 360


def test_ordered_words_and_titres_are_told_in_their_own_words(save):
    options = (save(), "--actual", "diagnosis", "--score", "dipstick", "--score", "titre", "--order", "neg,trace,1+,2+")
    options += ("--threshold", "1+", "--threshold", "1:160")
    found, sick = results(*options), ROWS.diagnosis == "yes"
    assert cells(found, 0) == counted(sick, ROWS.dipstick.isin(["1+", "2+"]))
    assert cells(found, 1) == counted(sick, ROWS.titre.isin(["1:160", "1:320"]))
    assert "“dipstick” was 1+ or higher" in said(*options) and "“titre” was 1:160 or higher" in said(*options)
    assert "“2+”" in refusal(save(), "--actual", "diagnosis", "--score", "dipstick", "--order", "Neg,Trace,1+")


@pytest.mark.parametrize(("way", "rule"), [("any", operator.or_), ("all", operator.and_), ("in-turn", operator.and_)])
def test_a_combination_follows_the_thresholds_and_mirrors_with_a_swap(save, tmp_path, way, rule):
    results(save(), *USUAL, "--predicted", "rapid", "--combine", way, "--save", saved := tmp_path / "p.fourfold")
    found = results(saved, "--threshold", "105")
    expected = counted(ROWS.diagnosis == "yes", rule(ROWS.glucose >= 105, ROWS.rapid == "yes"))
    assert cells(found, 2) == expected
    assert found.get("second_tests_saved") == ((ROWS.glucose < 105).sum() if way == "in-turn" else None)
    project, dataset = open_project(saved)
    assert evaluate(project.with_threshold(105).showing(2).swap(), Analysis(dataset)).counts == expected[::-1]


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-15", "2026/3/15", "2026-03-15T09:30:00Z", "2026-03-15 09:30:00.5+01:00", "20260315", "46096"),
        *("15/03/2026", "15.3.26", "15-Mar-26", "15MAR2026", "Mar 15, 2026 9:30 PM", "Sunday, 15th of March 2026"),
        *("15. März 2026", "15 de marzo de 2026", "2026年3月15日"),
    ],
)
def test_dates_as_people_save_them(text):
    assert parse_date(text) == (date(2026, 3, 15),) * 2


@pytest.mark.parametrize("style", ["%Y-%m-%d %H:%M", "%d/%m/%Y", "%m/%d/%y", "%b %Y", "%b-%y"])
def test_months_are_in_time_order(save, style):
    seen = pd.to_datetime(ROWS.seen) - pd.Timedelta(days=50)
    found = results(save(ROWS.assign(seen=seen.dt.strftime(style))), *USUAL, "--group", "seen", "--period", "month")
    assert list(groups(found).items()) == [
        (name, by_glucose(rows)) for name, rows in ROWS.groupby(seen.dt.strftime("%Y-%m"))
    ]


def test_bands_cross_with_another_column_whichever_comes_first(save):
    found = results(save(), *USUAL, "--group", "sex", "--group", "age", "--group-bands", "65,40")
    bands = pd.cut(ROWS.age, [0, 40, 65, 200], right=False, labels=["under 40", "40 to under 65", "65 and over"])
    assert list(groups(found).items()) == [
        (", ".join(key), by_glucose(rows)) for key, rows in ROWS.groupby(["sex", bands])
    ]


def test_which_ids_match(write):
    first = write(name="a.csv", id=[" ab1 ", "007", "012", "12", "", "NA", "5"], test=[1, 1, 1, 0, 1, 1, 0])
    second = write(name="b.csv", id=["AB1", "7.0", "12", "", "NA", "9"], truth=[1, 0, 0, 1, 1, 1])
    found = results(first, "--join", second, "--on", "id", "--actual", "truth", "--predicted", "test")
    assert (cells(found), found["rows"]["unmatched"]) == ((1, 1, 0, 1), [4, 3])


def test_a_link_multiplies_rows_only_when_asked_and_never_invents_pairs(write):
    first = write(name="a.csv", id=[1, 2, 3], truth=[1, 0, 1])
    second = write(name="b.csv", id=[1, 1, 2, 3], test=[0, 1, 0, 1], run=[1, 2, 1, 1])
    options = ("--join", second, "--on", "id", "--actual", "truth", "--predicted", "test")
    assert "several rows in “b.csv”" in refusal(first, *options)
    assert cells(results(first, *options, "--keep", "run=1")) == (1, 0, 1, 1)
    assert cells(results(first, *options, "--repeats", "highest")) == (2, 0, 0, 1)
    assert cells(results(first, *options, "--repeats", "independent")) == (2, 0, 1, 1)
    twice = write(name="c.csv", id=[1, 1, 2], truth=[1, 0, 0])
    assert "several rows in both files" in refusal(twice, *options, "--repeats", "together")


def test_each_added_file_has_its_own_titles_and_totals(write):
    first = write("truth,score\nyes,1.5\nno,0.5\n", "a.csv")
    second = write("Ward 7\n\nScore;Note;TRUTH\n2,5;x;no\n0,25;y;yes\n1,5;z;yes\n4,25;Total;\n", "b.csv")
    options = ("--actual", "truth", "--score", "score", "--threshold", "1")
    found = results(first, "--append", second, *options, "--group", "Source file")
    assert groups(found) == {"a.csv": (1, 0, 0, 1), "b.csv": (1, 1, 1, 0)}
    assert "“c.csv” has no column called “score”" in refusal(
        first, "--append", write("truth,x\nno,1\n", "c.csv"), *options
    )
    assert "counted twice" in refusal(first, "--append", first, *options)


def test_a_project_keeps_its_steps_and_no_other_column(save, tmp_path):
    options = (save(ROWS[["record", "glucose", "surname"]], "a.csv"), "--join", save(ROWS[3:].drop(columns="glucose")))
    options += ("--on", "record", "--keep", "age>=18", "--group", "seen", "--period", "quarter", *SCORE)
    options += ("--actual", "reader1", "--actual", "reader2", "--actual", "reader3")
    saved = tmp_path / "p.fourfold"
    assert results(*options, "--save", saved) == results(saved)
    with zipfile.ZipFile(saved) as archive:
        held = (
            archive.read("project.json").decode() + pd.read_parquet(io.BytesIO(archive.read("rows.parquet"))).to_csv()
        )
    assert "PRIVATE" not in held and "steroids" not in held and tmp_path.name not in held
    assert open_project(saved)[1].tally[Fate.NO_PARTNER] == 3


def test_a_report_never_replaces_a_linked_file(save, tmp_path):
    ROWS[["record", "diagnosis"]].to_excel(linked := tmp_path / "truth.xlsx", index=False)
    options = (save(ROWS[["record", "glucose"]]), "--join", linked, "--on", "record", *USUAL)
    assert run(*options, "--save", tmp_path / "p.fourfold")[0] == 0
    for given_options in (options, [tmp_path / "p.fourfold"]):
        assert "the data being analysed" in refusal(*given_options, "--report", linked)


@pytest.mark.parametrize("output", [("--json",), ("--list-mistakes",)])
def test_a_file_with_no_steps_does_not_load_pandas(save, output):
    code = "import sys; from core.cli.run import main; main(sys.argv[1:]); sys.exit('pandas' in sys.modules)"
    arguments = [sys.executable, "-c", code, save(), *USUAL, "--group", "sex", *output]
    assert subprocess.run(arguments, capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize("first", [("--predicted", "rapid"), SCORE], ids=["labels", "score"])
def test_those_who_never_needed_a_second_test_still_count(save, first):
    flagged = ROWS.rapid == "yes" if first[1] == "rapid" else ROWS.glucose >= 120
    rows = ROWS.assign(reader1=ROWS.reader1.where(flagged))
    found = results(save(rows), "--actual", "diagnosis", *first, "--predicted", "reader1", "--combine", "in-turn")
    assert cells(found, 2) == counted(ROWS.diagnosis == "yes", flagged & (ROWS.reader1 == "yes"))
    assert found["second_tests_saved"] == (~flagged).sum()


def test_each_added_file_keeps_its_own_decimal_mark(write):
    first = write("truth,score\nyes,1500.5\nno,1.250\n", "a.csv")
    second = write("truth;score\nyes;1.250\nno;0,5\n", "b.csv")
    found = results(first, "--append", second, "--actual", "truth", "--score", "score", "--threshold", "1000")
    assert cells(found) == (2, 0, 0, 2)


def test_each_added_file_has_its_own_order_of_day_and_month(save):
    seen = pd.to_datetime(ROWS.seen)

    def written(rows, style, name):
        return save(ROWS[rows].assign(seen=seen[rows].dt.strftime(style)), name)

    leeds, early = ROWS.index < 120, seen.dt.day <= 12
    first, options = written(leeds, "%d/%m/%Y", "leeds.csv"), (*USUAL, "--group", "seen", "--period", "month")

    def by_month(rows):
        return {f"2026-{month:02}": by_glucose(part) for month, part in ROWS[rows].groupby(seen.dt.month)}

    boston = written(~leeds, "%m/%d/%Y", "boston.csv")
    assert groups(results(first, "--append", boston, *options)) == by_month(ROWS.index >= 0)
    unclear = written(~leeds & early, "%m/%d/%Y", "unclear.csv")
    assert "of “unclear.csv” have the day first" in refusal(first, "--append", unclear, *options)
    assert groups(results(first, "--append", unclear, *options, "--dates", "month-first")) == by_month(leeds | early)


@pytest.mark.parametrize("slip", ["first.", "fi rst", "fírst", "frist", "firsst", "firt", "first visit", "**first**"])
def test_a_near_spelling_of_a_kept_label_is_never_dropped_unasked(save, slip):
    rows = ROWS.assign(visit=ROWS.visit.mask((ROWS.visit == "first") & (ROWS.index < 9), slip))
    path = save(rows)
    assert f'--keep "visit=first|{slip}"' in refusal(path, *USUAL, "--keep", "visit=first")
    assert "are kept" in refusal(path, *USUAL, "--keep", "visit!=first")
    assert cells(results(path, *USUAL, "--keep", f"visit=first|{slip}")) == by_glucose(ROWS[ROWS.visit == "first"])
    as_written = results(path, *USUAL, "--keep", "visit=first", "--as-written")
    assert cells(as_written) == by_glucose(rows[rows.visit == "first"])


@pytest.mark.parametrize(
    ("kept", "other"),
    [("ward A", "ward B"), ("A+", "A-"), ("v1.2", "v12"), ("typical", "atypical"), ("type I", "type II"), ("a|b", "a")],
)
def test_labels_that_are_only_alike_are_told_apart(save, kept, other):
    path = save(ROWS.assign(kind=np.where(ROWS.index < 5, other, kept)))
    assert cells(results(path, *USUAL, "--keep", f"kind={kept}")) == by_glucose(ROWS[5:])


def test_a_near_spelling_of_one_of_several_positive_labels_needs_a_meaning(save):
    path = save(ROWS.assign(stage=ROWS.stage.mask((ROWS.stage == "F3") & (ROWS.index < 20), "F3.")))
    options = ("--actual", "stage", *SCORE, "--positive", "F3", "--positive", "F4")
    assert "“F3.” may be another spelling" in refusal(path, *options)
    assert cells(results(path, *options, "--positive", "F3.")) == by_glucose(ROWS, ROWS.stage >= "F3")


@pytest.mark.parametrize("before", [False, True], ids=["among those kept", "before keeping"])
@pytest.mark.parametrize("which", ["first", "last"])
def test_the_earliest_or_latest_row_goes_by_its_date(save, which, before):
    rows = ROWS.assign(record=ROWS.index % 70, age=ROWS.age.mask(ROWS.index % 9 == 0), seen=pd.to_datetime(ROWS.seen))
    options = ("--identifier", "record", "--repeats", which, "--repeats-by", "seen", "--keep", "age>=40")
    found = results(save(rows, date_format="%d/%m/%Y"), *USUAL, *options, *["--repeats-before-keep"] * before)
    tested = rows if before else rows[rows.age >= 40]
    taken = tested.sort_values("seen", kind="stable").drop_duplicates("record", keep=which)
    assert cells(found) == by_glucose(taken[taken.age >= 40])
    assert found["rows"]["excluded_by"] == [(~((taken if before else rows).age >= 40)).sum()]


@pytest.mark.parametrize("style", ["%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "workbook"])
def test_reruns_on_one_day_go_by_the_clock(tmp_path, style):
    minutes = np.random.default_rng(4).permutation(len(ROWS)) * 6
    rows = ROWS.assign(record=ROWS.index % 70, seen=pd.Timestamp("2026-03-25") + pd.to_timedelta(minutes, "min"))
    if style == "workbook":
        rows.to_excel(path := tmp_path / "runs.xlsx", index=False)
    else:
        rows.to_csv(path := tmp_path / "runs.csv", index=False, date_format=style)
    found = results(path, *USUAL, "--identifier", "record", "--repeats", "first", "--repeats-by", "seen")
    assert cells(found) == by_glucose(rows.sort_values("seen").drop_duplicates("record"))


@pytest.mark.parametrize("rows", [0, 6])
def test_an_order_is_not_blamed_for_an_empty_column(write, rows):
    path = write(y=[1, 0] * (rows // 2), dipstick=[""] * rows)
    assert "no data" in refusal(path, "--actual", "y", "--score", "dipstick", "--order", "Neg,Trace,1+")


def test_a_quoted_id_after_a_space_finds_its_partner(write):
    first = write("y, id\n" + "".join(f'{at % 2}, "A{at}"\n' for at in range(12)))
    second = write(name="other.csv", id=[f"A{at}" for at in range(12)], p=[0, 1] * 6)
    assert cells(results(first, "--join", second, "--on", "id", "--actual", "y", "--predicted", "p")) == (6, 0, 0, 6)
