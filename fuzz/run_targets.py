#!/usr/bin/env python3
"""Runs the libFuzzer targets in FOLDER/fuzz side by side, each for some seconds of CPU time.

A target goes on after a finding. Its corpus grows in FOLDER/corpus/NAME, and what it finds is kept
in FOLDER/findings. FOLDER/tally has the figures so far. The status is 1 if anything was found.

libFuzzer's own limits are on the wall clock, and so take a busy machine for a hang.
"""

import argparse
import os
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

SLICE_SECONDS = 60
HANG_SECONDS = 10
OPTIONS = ["-timeout=0", "-report_slow_units=86400", "-entropic_scale_per_exec_time=1"]


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_for(command: list[str], seconds: float, log: Path) -> tuple[int, float]:
    """Returns the status and the CPU time.

    SIGUSR1 asks libFuzzer to stop after the input at hand, and SIGABRT makes it save that input.
    """
    signals = [(seconds + HANG_SECONDS, signal.SIGABRT), (seconds, signal.SIGUSR1)]
    environment = os.environ | {"DEBUGINFOD_URLS": ""}
    used = 0.0

    with log.open("w") as output, subprocess.Popen(command, stderr=output, env=environment) as run:
        while run.poll() is None:
            used = cpu_seconds(run.pid)
            if signals and used >= signals[-1][0]:
                run.send_signal(signals.pop()[1])
            time.sleep(0.25)
    return run.returncode, used


@dataclass
class Target:
    folder: Path
    name: str
    seconds: float = 0
    executions: int = 0
    slices: int = 0
    findings: set[Path] = field(default_factory=set)

    def run_slice(self, seconds: float) -> None:
        corpus = self.folder / "corpus" / self.name
        corpus.mkdir(parents=True, exist_ok=True)
        log = self.folder / f"{self.name}.log"
        prefix = self.folder / "findings" / self.name
        self.slices += 1

        command = [str(self.folder / "fuzz" / f"{self.name}_fuzzer"), str(corpus), *OPTIONS]
        command += [f"-seed={self.slices}", f"-artifact_prefix={prefix}-", "-print_final_stats=1"]
        status, used = run_for(command, seconds, log)

        # A target that cannot even start must also come to an end.
        self.seconds += max(used, 1)
        text = log.read_text(errors="replace")
        self.executions += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", text)))

        if status != 0:
            saved = re.search(r"Test unit written to (.*)", text)
            self.findings.add(log.replace(f"{saved[1] if saved else prefix}.log"))

    def describe(self) -> str:
        figures = f"{self.seconds:5.0f} s {self.executions:12,} executions"
        return f"{self.name:16}{figures} {len(self.findings):3} findings\n"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("seconds", type=float)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    targets = [Target(arguments.folder, name) for name in arguments.names]
    (arguments.folder / "findings").mkdir(exist_ok=True)
    tally = arguments.folder / "tally"
    tally_lock = threading.Lock()

    def run(target: Target) -> None:
        while target.seconds < arguments.seconds:
            target.run_slice(min(SLICE_SECONDS, arguments.seconds - target.seconds))
            with tally_lock:
                tally.write_text("".join(map(Target.describe, targets)))

    with ThreadPoolExecutor(arguments.jobs) as pool:
        list(pool.map(run, targets))

    logs = [min(target.findings) for target in targets if target.findings]
    for log in logs:
        print(f"{log}:", *log.read_text(errors="replace").splitlines()[-60:], sep="\n")
    print(tally.read_text(), end="")
    return 1 if logs else 0


if __name__ == "__main__":
    sys.exit(main())
