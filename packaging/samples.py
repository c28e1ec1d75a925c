"""A data file of every format that Fourfold reads, each with its right answer."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyreadstat
import xlwt

ROOT = Path(__file__).parents[1]
MADE = (
    "excel_unicode_text.txt",
    "second_sheet.xlsx",
    "stray_far_cell.xlsx",  # Goes to the second workbook reader.
    "spss_user_missing.sav",
    "single_precision.parquet",
)


@dataclass(frozen=True)
class Sample:
    name: str
    options: list[str]
    counts: dict[str, int]


def _copied(answers: Path, source: Path, folder: Path) -> Sample:
    cases = json.loads(answers.read_text("utf-8"))["cases"]
    case = next(case for case in cases if Path(case["file"]).name == source.name)
    shutil.copyfile(source, folder / source.name)
    return Sample(source.name, case["args"], {cell: case["expect"][cell] for cell in ("tp", "fp", "fn", "tn")})


def _write_xls(frame: pd.DataFrame, path: Path) -> None:
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([frame.columns, *frame.to_numpy()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(str(path))


def _written(folder: Path) -> Iterator[Sample]:
    counts = {"tp": 11, "fp": 5, "fn": 3, "tn": 17}
    rows = {"tp": ("ill", 0.9), "fp": ("guéri", 0.7), "fn": ("ill", 0.3), "tn": ("guéri", 0.1)}
    frame = pd.DataFrame([rows[cell] for cell in counts for _ in range(counts[cell])], columns=["truth", "score"])
    frame.to_csv(folder / "written.csv", index=False, sep=";", decimal=",", encoding="cp1252")  # All to be guessed.
    _write_xls(frame, folder / "written.xls")
    frame.to_excel(folder / "written.ods", index=False)
    pyreadstat.write_dta(frame, folder / "written.dta")
    pyreadstat.write_sav(frame, folder / "written.zsav", compress=True)
    frame.to_json(folder / "written.jsonl", orient="records", lines=True)
    frame.to_html(folder / "written.html", index=False)
    for packed in ("written.csv.gz", "written.zip"):
        frame.to_csv(folder / packed, index=False)
    header = "@relation cases\n@attribute truth {ill,guéri}\n@attribute score real\n@data\n"
    (folder / "written.arff").write_text(header + frame.to_csv(index=False, header=False), "utf-8")
    options = ["--actual", "truth", "--positive", "ill", "--score", "score", "--threshold", "0.5"]
    return (Sample(path.name, options, counts) for path in sorted(folder.glob("written.*")))


def gather(folder: Path) -> Iterator[Sample]:
    data, shared = ROOT / "tests" / "data", ROOT.parent / "shared" / "imports"
    for name in MADE:
        yield _copied(data / "reference" / "imports.json", data / "made" / name, folder)
    yield from _written(folder)
    (folder / "printed.txt").write_text("[[17  5]\n [ 3 11]]")
    yield Sample("printed.txt", [], {"tp": 11, "fp": 5, "fn": 3, "tn": 17})
    if shared.exists():
        yield _copied(shared / "expected.json", shared / "real" / "mtcars.sas7bdat", folder)
    else:
        print("SKIPPED .sas7bdat: no free library writes one, and the sample in ../shared is absent")


def write_study(folder: Path) -> dict[str, int]:
    """A simulated study in several files. Gives the adults' counts, after their reruns."""
    counts = {"tp": 30, "fp": 8, "fn": 6, "tn": 40}
    rows = {"tp": (7.5, 150), "fp": (5.5, 150), "fn": (7.5, 90), "tn": (5.5, 90)}
    cases = [(*rows[cell], 50) for cell in counts for _ in range(counts[cell])] + [(*rows["fp"], 12)] * 5
    frame = pd.DataFrame(cases, columns=["hba1c", "glucose", "age"])
    frame["record"] = [f"R{at:03}" for at in frame.index]
    frame["seen"] = [f"2025-{at % 6 + 1:02}-15" for at in frame.index]
    results = frame.drop(columns="hba1c")
    results.assign(glucose=results["glucose"].mask(results.index < 3, 1)).to_csv(folder / "analyser.csv", index=False)
    results[:3].to_csv(folder / "reruns.csv", index=False)
    frame[["record", "hba1c"]].to_excel(folder / "reference.xlsx", index=False)
    frame.assign(record="S" + frame["record"]).to_parquet(folder / "second.parquet")
    results.to_csv(folder / "unknown.csv", index=False)
    return counts
