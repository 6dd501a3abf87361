import os
import shutil
import tempfile

import pytest

from tests.faults.harness import MINE, cannot_run, cli, make_shop


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, monkeypatch):
    if os.name != "posix":
        cannot_run("these tests need POSIX signals and limits")
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setenv("BASKET_WAIT", "0")
    monkeypatch.setattr(tempfile, "tempdir", None)


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    shutil.copy(make_shop(folder / "plain.duckdb"), folder / "mined.duckdb")
    assert cli("mine", folder / "mined.duckdb", *MINE) == 0
    assert cli("mine", folder / "plain.duckdb", *MINE, "--results", folder / "results.duckdb") == 0
    return folder


@pytest.fixture
def shop(originals, tmp_path):
    """Order lines, and no results."""
    return shutil.copy(originals / "plain.duckdb", tmp_path / "shop.duckdb")


@pytest.fixture
def mined_shop(originals, tmp_path):
    """The same lines, and one run."""
    return shutil.copy(originals / "mined.duckdb", tmp_path / "shop.duckdb")


@pytest.fixture
def results(originals, tmp_path):
    """That run in a database of its own."""
    return shutil.copy(originals / "results.duckdb", tmp_path / "results.duckdb")
