"""What the scripts share that check hotlens against files that other people recorded.

Each is run as SCRIPT [--hotlens PATH] FOLDER. FOLDER/expected.tsv has the columns path, format and
expected_samples.
"""

import argparse
import csv
import json
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any


@dataclass
class Recording:
    hotlens: str
    path: Path
    expected_samples: int

    def run(self, command: str, *options: str) -> str:
        words = [self.hotlens, command, str(self.path), *options]
        return subprocess.run(words, capture_output=True, errors="replace", check=True).stdout

    @cached_property
    def check(self) -> Any:
        return json.loads(self.run("check", "--format", "json"))

    def compare_count(self, samples: int) -> Iterable[str]:
        if samples != self.expected_samples:
            yield f"{samples} samples, expected {self.expected_samples}"


FindFaults = Callable[[Recording], Iterable[str]]


def list_faults(recording: Recording, find_faults: FindFaults) -> list[str]:
    try:
        recording.run("report")
        recording.run("export")
        return list(find_faults(recording))
    except subprocess.CalledProcessError as error:
        return [f"{error.cmd[1]} failed: {error.stderr.strip()}"]


def check_files(description: str, formats: set[str], find_faults: FindFaults) -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--hotlens", default="build/release/hotlens")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()

    with (arguments.folder / "expected.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["format"] in formats]

    failed = 0
    for row in rows:
        path = arguments.folder / row["path"]
        recording = Recording(arguments.hotlens, path, int(row["expected_samples"]))
        faults = list_faults(recording, find_faults)

        for fault in faults:
            print(f"{row['path']}: {fault}")
        failed += bool(faults)

    print(f"{len(rows) - failed} passed, {failed} failed")
    return 1 if failed or not rows else 0
