"""Runs the program Busy in the JVM of $JAVA_HOME, or else of PATH."""

import contextlib
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from workspace import Stacks

JAVA_HOME = Path(os.environ.get("JAVA_HOME") or Path(shutil.which("javac")).resolve().parents[1])
JAVA = JAVA_HOME / "bin/java"


@pytest.fixture(scope="module")
def classes(shared_work):
    shared_work.run(JAVA_HOME / "bin/javac", "-d", ".", "Busy.java")
    return shared_work.path


@pytest.fixture
def busy(classes):
    """Makes the command that runs Busy."""
    return lambda *words, options=(): [JAVA, *options, "-cp", classes, "Busy", *map(str, words)]


@contextlib.contextmanager
def running(work, command, **options):
    """Ends the process and all that it started."""
    process = subprocess.Popen(
        [str(word) for word in command],
        **{"cwd": work.path, "env": work.environment} | options,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    with process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def read_until(process, start):
    for line in process.stdout:
        if start in line:
            return line
    raise AssertionError(f"it ended without printing {start}")


def wait_until_ready(process):
    """Returns the pid that the JVM believes it has."""
    return int(read_until(process, "ready ").split()[1].partition("@")[0])


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def spinning(work, *arguments):
    """The samples in Busy.spin. Without inlines, libjvm's debug information need not be read."""
    stacks = work.stacks(*arguments, "--no-inlines")
    return sum(count for stack, count in stacks.items() if "Busy.spin" in stack)


def is_flushed(work, path):
    """Whether a file that is still being written has more than 20 samples in Busy.spin."""
    options = ["--no-inlines", "--focus", "Busy.spin"]
    folded = work.hotlens("export", path, *options, status=None).stdout
    return Stacks.from_folded(folded).total() > 20


def sampled_pids(work, recording):
    options = ["--by", "process", "--focus", "Busy.spin", "--no-inlines"]
    table = work.json("report", recording, *options)
    return sorted(row["pid"] for row in table["rows"])
