"""A project edited by hand is shown in full, or refused in plain words."""

import copy
import io
import json
import random
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.files import project_rows
from core.stats.ranking import Ranking
from tests.conftest import refusal, results, run, typed

ODD_VALUES = [None, True, -1, 0, 1, 3, 10**9, 10**30, 0.5, 1e-320, 1e308, "NaN", "Infinity", "", "x", "\ud800", [], {}]
SETTING = ("--prevalence", 0.1, "--cost-fn", 3, "--goal", "sensitivity=0.5", "--table-a", 1, 2, 3, 4)


@pytest.fixture(params=["scores", "classes", "counts"])
def saved(request, write, tmp_path):
    return save(request.param, write, tmp_path)


def save(kind, write, tmp_path):
    columns = {
        "id": [f"P{at}" for at in range(12)],
        "y": [1, 0, 0] * 4,
        "s": [0.9, 0.2, "<0.1", "ND", 0.6, 0.3, 0.7, "unclear", "", 0.8, 0.1, 0.75],
        "p": ["yes", "no", "yes", "no"] * 3,
        "kind": ["cat", "dog", "fox"] * 4,
        "guess": ["cat", "dog", "fox", "dog"] * 3,
        "site": ["a", "b"] * 6,
        "n": range(1, 13),
    }
    extras = ("--group", "site", "--identifier", "id", "--count", "n")
    options = {
        "scores": (
            *(write(**columns), "--actual", "y", "--score", "s", "--predicted", "p", *extras, *SETTING),
            *("--negative", "ND", "--indeterminate", "unclear", "--choose", "sensitivity=0.5", "--bands", 0.5),
            *("--untested", "chance"),
        ),
        "classes": (write(**columns), "--actual", "kind", "--predicted", "guess", *extras, "--order", "fox,cat,dog"),
        "counts": (*typed(35, 15, 5, 45), "--equivocal", 1, 2, *SETTING),
    }
    results(*options[kind], "--save", path := tmp_path / "saved.fourfold")
    return path


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        rows = archive.read("rows.parquet") if "rows.parquet" in archive.namelist() else b""
        return json.loads(archive.read("project.json")), rows


def packed(path, stored, rows):
    with zipfile.ZipFile(edited := path.with_name("edited.fourfold"), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project.json", json.dumps(stored))
        archive.writestr("rows.parquet", rows)
    return edited


def parquet(table, **options):
    pq.write_table(table, content := io.BytesIO(), **options)
    return content.getvalue()


def places(node, path=()):
    inner = node.items() if isinstance(node, dict) else enumerate(node[:2]) if isinstance(node, list) else ()
    for key, value in inner:
        yield (*path, key), value
        yield from places(value, (*path, key))


def edited(stored, path, value):
    node = stored = copy.deepcopy(stored)
    for key in path[:-1]:
        node = node[key]
    if value is ...:
        del node[path[-1]]
    else:
        node[path[-1]] = value
    return stored


def check_shown_or_refused(path, edit):
    try:
        status, output, message = run(path, *["--list-mistakes"] * bool(unpacked(path)[1]))
    except Exception as error:
        error.add_note(f"After the edit {edit}")
        raise
    assert (status, bool(output), message.count("\n")) in ((0, True, 0), (2, False, 1)), edit


def test_every_field_edited(saved):
    rng, (stored, rows) = random.Random(1), unpacked(saved)
    for path, value in places(stored):
        own_kind = [not value] if isinstance(value, bool) else [value * 2] if isinstance(value, list) else []
        for odd in (*own_kind, *rng.sample([..., *ODD_VALUES], 2)):
            check_shown_or_refused(packed(saved, edited(stored, path, odd), rows), (path, odd))


def test_every_column_edited(write, tmp_path):
    stored, rows = unpacked(saved := save("scores", write, tmp_path))
    table = pq.read_table(pa.BufferReader(rows))
    for at, name in enumerate(table.column_names):
        check_shown_or_refused(packed(saved, stored, parquet(table.remove_column(at))), name)
        for odd in (None, -2, 0, 1, 256, 2**62, float("nan"), float("inf"), "x", b"\xff", [1]):
            changed = table.set_column(at, name, pa.array([odd] * len(table)))
            check_shown_or_refused(packed(saved, stored, parquet(changed)), (name, odd))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("data", "account", "first_row"), 10**9),
        (("project", "source"), None),
        (("data", "classes"), ["1", "0", "1", "0"]),
        (("project", "models", 1, "scored"), True),
        (("project", "words", "positive"), "x" * 3_000_000),
        (("project", "kept", 0), 10**400),
        (("project", "bands"), list(range(100_000))),
    ],
    ids=[
        "first row",
        "no source",
        "classes twice",
        "labels as scores",
        "endless name",
        "endless count",
        "endless bands",
    ],
)
def test_choices_that_do_not_fit_are_refused(write, tmp_path, path, value):
    stored, rows = unpacked(saved := save("scores", write, tmp_path))
    assert "damaged" in refusal(packed(saved, edited(stored, path, value), rows))


def test_rows_saved_again_by_another_program_are_read(write, tmp_path):
    stored, rows = unpacked(saved := save("scores", write, tmp_path))
    again = parquet(pq.read_table(pa.BufferReader(rows)), compression="zstd")
    assert run(packed(saved, stored, again), "--list-mistakes") == run(saved, "--list-mistakes")


def padded_rows(saved, stored, rows):
    with zipfile.ZipFile(
        path := saved.with_name("big.fourfold"), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("project.json", json.dumps(stored))
        with archive.open("rows.parquet", "w") as member:
            for _ in range(300):
                member.write(bytes(1_000_000))
    return path


def repeated_rows(saved, stored, rows):
    piece = pq.read_table(pa.BufferReader(rows)).drop_columns("id").take(np.zeros(1_000_000, int))
    return packed(saved, stored, parquet(pa.concat_tables([piece] * 8)))


def repeated_text(saved, stored, rows):
    table = pq.read_table(pa.BufferReader(rows)).drop_columns("id").take(np.zeros(20_000, int))
    ids = pa.DictionaryArray.from_arrays(np.zeros(20_000, np.int32), ["x" * 500_000])
    return packed(saved, stored, parquet(table.append_column("id", ids), store_schema=False, write_statistics=False))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap")
@pytest.mark.parametrize("swollen", [padded_rows, repeated_rows, repeated_text])
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused_within_a_gigabyte(write, tmp_path, swollen):
    saved = save("scores", write, tmp_path)
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9)); "
        "from core.cli.run import main; sys.exit(main(sys.argv[1:]))"
    )
    done = subprocess.run([sys.executable, "-c", script, swollen(saved, *unpacked(saved))], capture_output=True)
    assert (done.returncode, b"unpacks to far more" in done.stderr) == (2, True), done.stderr


def test_running_out_of_memory_after_opening_is_said_plainly(write, tmp_path, monkeypatch):
    saved = save("scores", write, tmp_path)
    monkeypatch.setattr(Ranking, "of", lambda *_: np.empty(2**60, np.int8))
    assert "not enough memory" in refusal(saved)


def test_rows_that_pack_very_well_still_reopen(write, tmp_path, monkeypatch):
    monkeypatch.setattr(project_rows, "_ALWAYS_ALLOWED", 0)
    source = write(y=[1] * 30_000 + [0] * 30_000, p=[1] * 20_000 + [0] * 40_000)
    first = results(source, "--actual", "y", "--predicted", "p", "--save", path := tmp_path / "sorted.fourfold")
    assert results(path) == first
