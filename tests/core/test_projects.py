"""Project files reopen whole, carry nothing extra, and survive a failed save."""

import errno
import json
import os
import random
import subprocess
import sys
import zipfile
from functools import reduce

import numpy as np
import pyarrow.parquet
import pytest

from core.files.project_file import choices_from_json, open_project
from core.stats.counts import Counts
from tests.conftest import DATA, cells, refusal, results, run, typed

OPTIONS = (
    *(
        "--actual",
        "Diagnosis",
        "--score",
        "Conc (ng/mL)",
        "--predicted",
        "Interpretation",
        "--indeterminate",
        "equivocal",
    ),
    *(
        "--choose",
        "sensitivity=0.9",
        "--prevalence",
        0.05,
        "--cost-fn",
        10,
        "--cost-fp",
        1,
        "--goal",
        "specificity=0.6",
    ),
)


@pytest.fixture
def saved(tmp_path):
    results(*typed(35, 15, 5, 45), "--save", path := tmp_path / "work.fourfold")
    return path


def test_a_project_gives_the_same_numbers_without_its_source(tmp_path):
    (source := tmp_path / "lab.csv").write_bytes((DATA / "made" / "lab_limits.csv").read_bytes())
    first = results(source, *OPTIONS, "--save", project := tmp_path / "lab.fourfold")
    source.unlink()
    assert results(project) == first


def test_format_1_still_opens():
    project, dataset = open_project(DATA / "format-1.fourfold")
    assert (project.source.name, project.setting.prevalence, project.goals[0].target) == ("lab_limits.csv", 0.05, 0.6)
    assert dataset.results[0].reporting_limits == (0.01, 1000)
    assert results(DATA / "format-1.fourfold") == results(DATA / "made" / "lab_limits.csv", *OPTIONS)


@pytest.mark.parametrize("name", ["typed", "three-models", "many-classes", "costs", "groups"])
def test_a_project_gives_what_the_version_that_saved_it_gave(name):
    """The rows are simulated. Intervals are left out, since their methods have changed."""
    folder = DATA / "saved-by-0.2.0"
    then, now = json.loads((folder / "results.json").read_text())[name], results(folder / f"{name}.fourfold")

    def at(path):
        return reduce(lambda part, key: part[int(key) if isinstance(part, list) else key], path.split("/"), now)

    assert {path: at(path) for path in then} == pytest.approx(then)


def test_flagging_nobody_is_saved(write, tmp_path):
    from core.files.project_file import save_project

    results(write(y=[1, 0], s=[2, 1]), "--actual", "y", "--score", "s", "--save", path := tmp_path / "p.fourfold")
    project, dataset = open_project(path)
    save_project(path, nobody := project.with_threshold(float("inf")), dataset)
    assert open_project(path)[0] == nobody
    assert '"threshold": "Infinity"' in zipfile.ZipFile(path).read("project.json").decode()
    save_project(path, project.with_threshold(np.float64(1.5)), dataset)
    assert open_project(path)[0] == project.with_threshold(1.5)


def test_only_the_chosen_columns_are_kept(write, tmp_path):
    source = write("Ward of Dr Secret\nname,y,p\nHidden Person,1,1\nOther Person,0,0\n")
    results(source, "--actual", "y", "--predicted", "p", "--save", path := tmp_path / "p.fourfold")
    with zipfile.ZipFile(path) as archive:
        assert pyarrow.parquet.read_table(archive.open("rows.parquet")).column_names == ["actual", "fate", "result_0"]
        assert not any(word in archive.read("project.json").decode() for word in ("Person", "Secret", tmp_path.name))


def test_a_save_killed_part_way_loses_nothing(saved):
    script = "import os, sys; os.fsync = lambda _: os._exit(9); from core.cli.run import main; main(sys.argv[1:])"
    assert subprocess.run([sys.executable, "-c", script, *map(str, typed(1, 2, 3, 4)), "--save", saved]).returncode == 9
    assert open_project(saved)[0].counts == Counts(35, 15, 5, 45)


@pytest.mark.parametrize(
    ("code", "advice"), [(errno.ENOSPC, "disk is full"), (errno.EACCES, "open in another program")]
)
def test_a_failed_save_says_why_and_leaves_no_litter(saved, monkeypatch, code, advice):
    def fail(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    assert advice in refusal(*typed(1, 2, 3, 4), "--save", saved)
    assert (cells(results(saved)), list(saved.parent.iterdir())) == ((35, 15, 5, 45), [saved])


def test_a_newer_project_says_so(saved):
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("project.json", json.dumps({"format": 99}))
    assert "newer Fourfold" in refusal(saved)


@pytest.mark.parametrize("seed", range(30))
def test_a_damaged_project_is_refused_or_unharmed(tmp_path, seed):
    rng, content = random.Random(seed), bytearray((DATA / "format-1.fourfold").read_bytes())
    content[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
    (path := tmp_path / "p.fourfold").write_bytes(content[: rng.choice([len(content), rng.randrange(len(content))])])
    status, output, message = run(path, "--json")
    assert "damaged" in message if status else json.loads(output) == results(DATA / "format-1.fourfold")


def test_the_table_that_format_1_kept_is_table_a():
    stored = {"format": 1, "project": {"counts": [35, 15, 5, 45], "kept": [24, 2, 16, 58]}}
    project = choices_from_json(json.dumps(stored))
    assert ([(table.name, table.counts) for table in project.kept], project.present_name) == (
        [("A", (24, 2, 16, 58))],
        "B",
    )
