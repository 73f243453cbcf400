"""Makes the inputs of bench/breadth: each shape in each format, small and ten times as large."""

import lzma
import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from timing import Command

WORKLOADS = Path(__file__).resolve().parent / "workloads"
ASSEMBLY_LOGS = WORKLOADS.parents[1] / "tests/print-assembly"

# An input is called SHAPE.FORMAT.
PERF_SHAPES = ["processes", "threads", "deep", "debug", "jitdump"]
INPUTS = [
    *(f"{shape}.data" for shape in PERF_SHAPES),
    *(f"{shape}.jfr" for shape in ["javac", "threads", "deep"]),
    *(f"{shape}.{ending}" for ending in ["txt", "pprof", "folded"] for shape in PERF_SHAPES[:4]),
    *("processes.own", "processes.pack", "processes.files", "assembly.log"),
]


@dataclass(frozen=True)
class Input:
    path: Path
    arguments: list[str]  # What a command of hotlens takes to read it.

    @property
    def format(self) -> str:
        return self.path.suffix[1:]

    def files(self) -> list[Path]:
        return sorted(self.path.iterdir()) if self.path.is_dir() else [self.path]


class InputMaker:
    """Keeps what it has made in a folder, for later runs."""

    def __init__(self, hotlens: Path, folder: Path, scale: int) -> None:
        self.hotlens = hotlens
        self.scale = scale
        self.folder = folder / f"{scale}x"
        self.folder.mkdir(parents=True, exist_ok=True)

    def input(self, name: str) -> Input:
        path = self.make(name)
        if path.suffix == ".log":
            return Input(path, [str(self.make("threads.data")), "--asm-log", str(path)])
        return Input(path, [str(path)])

    def make(self, name: str) -> Path:
        makers: dict[str, Callable[[str, Path], None]] = {
            "data": self.record_with_perf,
            "own": self.record_with_hotlens,
            "jfr": self.record_with_agent,
            "txt": self.print_with_perf,
            "pprof": self.export,
            "folded": self.export,
            "pack": self.pack,
            "files": self.copy_many_times,
            "log": self.repeat_log,
        }
        path = self.folder / name
        if not path.exists():
            makers[path.suffix[1:]](path.stem, path)
        return path

    def run(self, *command: str | Path, output: Path = Path(os.devnull)) -> None:
        with output.open("wb") as file:
            done = subprocess.run(command, cwd=self.folder, stdout=file, stderr=subprocess.PIPE)
        if done.returncode != 0:
            raise SystemExit(f"failed: {' '.join(map(str, command))}\n{done.stderr.decode()}")

    def native_workload(self, shape: str) -> Command:
        if shape == "processes":
            return ["sh", "-c", f"for n in $(seq {70 * self.scale}); do date | sort | wc; done"]
        if shape == "debug":
            return self.java_workload("javac")
        if shape == "jitdump":
            options = ["--perf-prof", "--no-logfile-per-isolate", "--logfile=/dev/null"]
            return ["node", *options, WORKLOADS / "functions.js", str(300 * self.scale)]

        if not (self.folder / "shapes").exists():
            self.run("g++", "-std=c++17", "-O2", "-g", WORKLOADS / "shapes.cpp", "-o", "shapes")
        return ["./shapes", shape, str((200 if shape == "deep" else 500) * self.scale)]

    def java_workload(self, shape: str, *options: str) -> Command:
        if not (self.folder / "Shapes.class").exists():
            self.run("javac", "-d", ".", WORKLOADS / "Javac.java", WORKLOADS / "Shapes.java")
        if shape == "javac":
            return ["java", *options, "Javac", "20"]
        count = (200 if shape == "deep" else 500) * self.scale
        return ["java", *options, "Shapes", shape, str(count)]

    def record_with_perf(self, shape: str, path: Path) -> None:
        # javac does the same work at both sizes, and is sampled ten times as often.
        rate = 499 * self.scale if shape == "debug" else 1999
        stacks = {"deep": "dwarf,65528", "jitdump": "fp"}.get(shape, "dwarf")
        options = ["--no-buildid-cache", "-e", "cpu-clock", "-k", "mono", "-m", "32M"]
        options += ["-F", str(rate), "--call-graph", stacks]
        self.run("perf", "record", *options, "-o", path, "--", *self.native_workload(shape))

    def record_with_hotlens(self, shape: str, path: Path) -> None:
        self.run(
            self.hotlens, "record", "-F", "1999", "-o", path, "--", *self.native_workload(shape)
        )

    def record_with_agent(self, shape: str, path: Path) -> None:
        interval_us = 1000 // self.scale if shape == "javac" else 200
        library = self.hotlens.with_name("libhotlens.so")
        agent = f"-agentpath:{library}=start,event=cpu,interval={interval_us}us,file={path}"
        self.run(*self.java_workload(shape, agent))

    def print_with_perf(self, shape: str, path: Path) -> None:
        recording = self.make(f"{shape}.data")
        options = ["--no-inline", "--max-stack", "2048"]
        self.run("perf", "script", *options, "-i", recording, output=path)

    def export(self, shape: str, path: Path) -> None:
        recording = self.make(f"{shape}.data")
        self.run(self.hotlens, "export", recording, "--format", path.suffix[1:], "-o", path)

    def pack(self, shape: str, path: Path) -> None:
        self.run(self.hotlens, "pack", self.make(f"{shape}.data"), "-o", path)

    def copy_many_times(self, shape: str, path: Path) -> None:
        """A folder of small profiles, as a fleet leaves them."""
        original = InputMaker(self.hotlens, self.folder.parent, 1).make(f"{shape}.pprof")
        path.mkdir()
        for number in range(20 * self.scale):
            shutil.copy(original, path / f"{number}.pprof")

    def repeat_log(self, _shape: str, path: Path) -> None:
        text = lzma.decompress(min(ASSEMBLY_LOGS.glob("*.xz")).read_bytes())
        with path.open("wb") as file:
            file.writelines([text] * max(1, 5_000_000 // len(text)) * self.scale)
