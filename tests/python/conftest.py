import csv
import json
import os
import subprocess

import numpy as np
import pytest

import larmor

BACKEND = os.environ.get("LARMOR_TEST_BACKEND", "cpu")


def pytest_sessionstart():
    os.environ["MPLBACKEND"] = "agg"
    if BACKEND == "cuda" and larmor.Simulation("gyration").backend != "cuda":
        pytest.exit("there is no GPU", returncode=77)


@pytest.fixture
def backend():
    return BACKEND


@pytest.fixture
def cli(tmp_path):
    """Runs larmor-cli in a folder of the test's own."""

    def run(*arguments):
        command = [os.environ.get("LARMOR_CLI", "larmor-cli"), *map(str, arguments), "--backend", BACKEND, "--json"]
        ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return json.loads(ended.stdout) if ended.returncode == 0 else ended.stderr

    return run


@pytest.fixture
def same_as_csv(tmp_path):
    def check(columns, name):
        with open(tmp_path / name) as file:
            rows = list(csv.DictReader(file))
        assert rows
        for heading in rows[0]:
            cells = [row[heading] for row in rows]
            wanted = cells if heading == "status" else [float(cell or "nan") for cell in cells]
            np.testing.assert_array_equal(columns[heading].ravel(), wanted, err_msg=heading)

    return check


@pytest.fixture
def circle():
    """The unit circle, in a field k."""
    return larmor.Scene(
        {
            "units": "normalized",
            "parameters": {"k": 1},
            "run": {"dt": 0.001, "duration": 1},
            "field": [{"type": "uniform", "B": [0, 0, "k"]}],
            "source": [{"charge": 1, "mass": 1, "count": 3, "velocity": [1, 0, 0]}],
        }
    )
