"""A scratch folder in which a test builds, records and reads a program."""

import json
import os
import shlex
import shutil
import subprocess
from collections import Counter
from pathlib import Path

TESTS = Path(__file__).parents[1]
PROGRAM_FOLDERS = [TESTS / "cases/native/programs", TESTS / "commands/programs"]


class Stacks(Counter):
    """Sample counts by stack, each a tuple of frames from the root to the leaf."""

    @classmethod
    def from_folded(cls, text):
        stacks = cls()
        for line in text.splitlines():
            frames, count = line.rsplit(" ", 1)
            stacks[tuple(frames.split(";"))] += int(count)
        return stacks

    def share(self, predicate):
        return sum(count for stack, count in self.items() if predicate(stack)) / self.total()

    def share_ending(self, *frames):
        """The share of the samples whose whole stack ends with these frames."""
        return self.share(lambda stack: stack[-len(frames) :] == frames and is_whole(stack))

    def frames(self):
        return {frame for stack in self for frame in stack}


def is_whole(stack):
    return not stack[0].startswith("[incomplete: ")


class Workspace:
    """Holds a copy of the test programs. Commands see none of the user's caches."""

    def __init__(self, program, path):
        self.program = program
        self.path = path
        for folder in filter(Path.exists, PROGRAM_FOLDERS):
            shutil.copytree(folder, path, dirs_exist_ok=True)

        (path / "home").mkdir()
        hidden = ("XDG_", "DEBUGINFOD_", "PERF_", "COLUMNS", "NO_COLOR")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(hidden)}
        self.environment |= {"HOME": str(path / "home"), "TMPDIR": str(path)}

        # Each test has its own cache, which a large debug file would fill with its unpacked DWARF.
        self.environment["HOTLENS_CACHE_MB"] = "400"

    def __truediv__(self, name):
        return self.path / name

    def run(self, *command, status=0, env=None, text=True, **options):
        """Runs a command and checks its exit status, unless that is None."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options.setdefault("stdout", subprocess.PIPE)

        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.path,
            env=self.environment | (env or {}),
            stderr=subprocess.PIPE,
            errors="replace" if text else None,
            timeout=120,
            check=False,
            **options,
        )
        assert status in (None, done.returncode), f"{command}: {done.returncode}: {done.stderr}"
        return done

    def shell(self, script):
        """Compilers may need the user's own home, as rustup's do."""
        return self.run("bash", "-euc", script, env={"HOME": str(Path.home())}).stdout

    def perf_record(self, options="", command="./app", **run_options):
        """Writes perf.data. The options may override the event, call graph, rate and output."""
        words = shlex.split(options)
        for default in (["-e", "cpu-clock:u"], ["--call-graph", "dwarf"], ["-F", "999"]):
            if default[0] not in words:
                words += default
        if "-o" not in words:
            words += ["-o", "perf.data"]

        quiet = ["--no-bpf-event", "--no-buildid-cache"]
        return self.run(
            "perf", "record", *quiet, *words, "--", *shlex.split(command), **run_options
        )

    def hotlens(self, *arguments, **options):
        return self.run(self.program, *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.hotlens(*arguments, "--format", "json", **options).stdout)

    def stacks(self, *arguments, **options):
        folded = self.hotlens("export", *arguments, "--format", "folded", **options).stdout
        return Stacks.from_folded(folded)
