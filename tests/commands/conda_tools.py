"""Programs that Debian 12 lacks. They take micromamba, which only CI must have."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"


def installed_by(script, *arguments):
    """Returns the path that the script prints."""
    command = [SCRIPTS / script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0 and not shutil.which("micromamba") and "CI" not in os.environ:
        pytest.skip("needs micromamba")

    assert done.returncode == 0, done.stderr
    return Path(done.stdout.strip())


def find_duckdb():
    found = os.environ.get("HOTLENS_DUCKDB") or shutil.which("duckdb")
    return found or str(installed_by("conda-program", "duckdb", "duckdb-cli=1.5.1"))
