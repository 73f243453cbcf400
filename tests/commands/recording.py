"""What the tests of `hotlens record` share: two kinds of user, and processes in the background."""

import contextlib
import os
import pwd
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from workspace import Workspace

DATA = "hotlens.data"
BUILD_CHAIN = "gcc -O2 -g chain.c -o app"
CHAIN = ("main", "outer", "middle", "hot")

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="samples the kernel, or mounts")


def kernel_setting(name):
    return int(Path("/proc/sys/kernel", name).read_text())


class NobodysWorkspace(Workspace):
    """Runs everything but compilers as `nobody`, within the usual limit on locked memory."""

    def __init__(self, program, path):
        super().__init__(shutil.copy(program, path), path)
        user = pwd.getpwnam("nobody")
        for folder in (path, path / "home"):
            os.chown(folder, user.pw_uid, user.pw_gid)

        self.prefix = ["prlimit", f"--memlock={8 << 20}", "setpriv", "--clear-groups"]
        self.prefix += [f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}"]

    def run(self, *command, **options):
        return super().run(*self.prefix, *command, **options)

    def shell(self, script):
        return Workspace.run(self, "bash", "-euc", script).stdout


@contextlib.contextmanager
def ordinary_workspace(program):
    """pytest's own folders are closed to other users."""
    with tempfile.TemporaryDirectory(prefix="hotlens-test-", dir="/tmp") as folder:
        kind = NobodysWorkspace if os.geteuid() == 0 else Workspace
        yield kind(program, Path(folder))


@contextlib.contextmanager
def running(work, *command, **options):
    """Starts a command in a session of its own, and kills what is left of that at the end."""
    words = [*getattr(work, "prefix", []), *map(str, command)]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    with subprocess.Popen(
        words, cwd=work.path, env=work.environment, text=True, start_new_session=True,
        **(streams | options),
    ) as process:  # fmt: skip
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, 9)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def record(work, *arguments, **options):
    return work.hotlens("record", *arguments, **options)


def perf_sample_count(work, path=DATA):
    return len(work.run("perf", "script", "-i", path, "-G", "-F", "event").stdout.splitlines())


def with_tracefs(*command):
    """The mount is seen by this command alone."""
    script = 'mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing; "$@"'
    return ["unshare", "--mount", "--propagation", "private", "sh", "-c", script, "sh", *command]
