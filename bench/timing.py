"""Times commands for the benchmarks."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

PERFPARSER = "/usr/lib/x86_64-linux-gnu/libexec/hotspot-perfparser"


class Usage(NamedTuple):
    wall_s: float
    cpu_s: float
    memory_mb: float = 0
    status: int = 0

    @property
    def was_stopped(self) -> bool:
        return self.status == -signal.SIGKILL

    def __str__(self) -> str:
        return f"{self.wall_s:7.3f} s {self.cpu_s:7.3f} CPU s {self.memory_mb:6.0f} MB"


def try_measure(command: Command, limit_s: float = 3600) -> Usage:
    """A command that passes the limit is stopped, with its children."""
    start = time.perf_counter()
    child = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, process_group=0
    )
    alarm = threading.Timer(limit_s, os.killpg, (child.pid, signal.SIGKILL))
    alarm.start()

    try:
        _, status, usage = os.wait4(child.pid, 0)
    except KeyboardInterrupt:
        os.killpg(child.pid, signal.SIGKILL)
        raise
    finally:
        alarm.cancel()

    wall_s = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    return Usage(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, child.returncode)


def measure(command: Command) -> Usage:
    usage = try_measure(command)
    if usage.status != 0:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return usage


def best_of(commands: dict[str, list[str]], runs: int) -> dict[str, Usage]:
    """Runs alternate between the commands, so that all meet the same machine."""
    rounds = [{name: measure(words) for name, words in commands.items()} for _ in range(runs)]
    return {name: min(one[name] for one in rounds) for name in commands}
