"""An installation of the build under test, in a folder that every user can read."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[1] / "commands"))

from installation import BUILD
from workspace import Workspace


@pytest.fixture(scope="session")
def prefix():
    with tempfile.TemporaryDirectory(prefix="hotlens-prefix-", dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        subprocess.run(["cmake", "--install", BUILD, "--prefix", folder], check=True)
        yield Path(folder)


@pytest.fixture(scope="module")
def work(prefix, tmp_path_factory):
    """Has the installed program on its PATH."""
    workspace = Workspace(prefix / "bin/hotlens", tmp_path_factory.mktemp("work"))
    workspace.environment["PATH"] = f"{prefix}/bin:{os.environ['PATH']}"
    return workspace
