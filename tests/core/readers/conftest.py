"""A report written through the command line, and simulated specimens to report on."""

import pytest

from tests.conftest import run


@pytest.fixture
def report(tmp_path):
    def report(suffix, *options):
        status, _, message = run(*options, "--report", path := tmp_path / f"report{suffix}")
        assert status == 0, message
        return path

    return report


@pytest.fixture
def specimens(write):
    results = ["Detected"] * 57 + ["Not Detected", "NEG", "Invalid"] + ["NEG"] * 99 + ["Detected"]
    return write(
        specimen=[f"S{at:03}" for at in range(160)],
        surname=[f"PRIVATE{at}" for at in range(160)],
        Ct=[f"{20 + at / 10:.2f}" for at in range(160)],
        PCR=["Detected"] * 60 + ["Not Detected"] * 100,
        assay=results,
    )
