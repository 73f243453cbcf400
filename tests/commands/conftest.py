"""Fixtures for the tests that run the real program on real recordings."""

import os
from pathlib import Path

import pytest
from java_workspace import busy, classes
from recording import ordinary_workspace
from workspace import Workspace

__all__ = ["busy", "classes"]


@pytest.fixture(scope="session")
def program():
    """The hotlens under test: $HOTLENS, or the release build."""
    default = Path(__file__).parents[2] / "build/release/hotlens"
    return Path(os.environ.get("HOTLENS", default)).resolve()


@pytest.fixture
def work(program, tmp_path):
    return Workspace(program, tmp_path)


@pytest.fixture(scope="module")
def shared_work(program, tmp_path_factory):
    """For a recording that several tests of one file read."""
    return Workspace(program, tmp_path_factory.mktemp("shared"))


@pytest.fixture
def nobody(program):
    """The workspace of a user without privileges."""
    with ordinary_workspace(program) as workspace:
        yield workspace


@pytest.fixture(params=["work", "nobody"], ids=["self", "nobody"])
def anybody(request):
    """Runs a test as the user of the suite, who is root in CI, and as one without privileges."""
    return request.getfixturevalue(request.param)
