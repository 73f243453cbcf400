"""What bench/breadth times: the commands, the peers that do the same, and the viewer's routes."""

import json
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from breadth_inputs import Input
from timing import PERFPARSER

# In a command, INPUT stands for the input, OUT for a scratch path, FUNCTION for the hottest
# function, and SYMBOL for the hottest that has machine code.
EXPORTS = ["folded", "pprof", "speedscope", "firefox", "svg", "html", "parquet"]
COMMANDS = {
    "first": "report INPUT",
    "report": "report INPUT",
    "cold": "report INPUT",
    "no-inlines": "report INPUT --no-inlines",
    "lines": "report INPUT --by line",
    "threads": "report INPUT --by thread",
    "top-down": "report INPUT --tree top-down",
    "bottom-up": "report INPUT --tree bottom-up",
    "calls": "report INPUT --calls FUNCTION",
    "annotate": "annotate INPUT SYMBOL",
    "regions": "regions INPUT",
    "check": "check INPUT",
    "diff": "diff INPUT vs INPUT",
    **{name: f"export INPUT --format {name} -o OUT" for name in EXPORTS},
    "query": "query DATASET top",
    "pack": "pack INPUT -o OUT",
}
WITH_CODE = {"data", "own", "pack", "jfr"}
ONLY_FOR = {
    **dict.fromkeys(["first", "no-inlines", "annotate", "regions"], WITH_CODE),
    "pack": WITH_CODE - {"pack"},
}

PERF_REPORT = "perf report --stdio --no-inline --max-stack 2048 -i INPUT"
PERF_PEERS = {
    "report": [f"{PERF_REPORT} -g none"],
    "lines": [f"{PERF_REPORT} -g none --no-children --sort srcline"],
    "threads": [f"{PERF_REPORT} -g none --no-children --sort pid"],
    "top-down": [f"{PERF_REPORT} -g caller"],
    "bottom-up": [f"{PERF_REPORT} -g callee --no-children"],
    "annotate": ["perf annotate --stdio -i INPUT --symbol SYMBOL"],
    "diff": ["perf diff INPUT INPUT"],
    "folded": [
        "samply import --save-only -o OUT INPUT",
        f"{PERFPARSER} --max-frames 2048 --input INPUT --output OUT",
        "perf script --no-inline --max-stack 2048 -F comm,tid,ip,sym -i INPUT",
    ],
    "firefox": ["samply import --save-only -o OUT INPUT"],
}
PPROF = "pprof -symbolize=none"
PPROF_PEERS = {
    "report": [f"{PPROF} -top INPUT"],
    "lines": [f"{PPROF} -top -lines INPUT"],
    "calls": [f"{PPROF} -peek FUNCTION INPUT"],
    "diff": [f"{PPROF} -top -diff_base INPUT INPUT"],
    "folded": [f"{PPROF} -traces INPUT"],
    "pprof": [f"{PPROF} -proto -output OUT INPUT"],
}
PEERS = {
    "data": PERF_PEERS,
    "own": {job: [peers[-1]] for job, peers in PERF_PEERS.items() if job != "firefox"},
    "jfr": {
        "folded": ["jfrconv -o collapsed INPUT OUT"],
        "pprof": ["jfrconv -o pb.gz INPUT OUT"],
        "svg": ["jfrconv -o html INPUT OUT"],
    },
    "pprof": PPROF_PEERS,
    "files": {"report": PPROF_PEERS["report"]},
    "txt": {"folded": ["stackcollapse-perf.pl INPUT"]},
    "folded": {"svg": ["flamegraph.pl INPUT"], "diff": ["difffolded.pl INPUT INPUT"]},
}


def peers_of(job: str, source: Input) -> list[str]:
    is_report = job in ("first", "cold", "no-inlines")
    return PEERS.get(source.format, {}).get("report" if is_report else job, [])


@dataclass
class Subject:
    """An input, with what its commands need to know of it."""

    hotlens: Path
    source: Input
    scratch: Path

    def ask(self, command: str, *options: str) -> Any:  # noqa: ANN401
        words = [str(self.hotlens), command, *self.source.arguments, *options, "--format", "json"]
        return json.loads(subprocess.run(words, capture_output=True, check=True).stdout)

    def hottest_function(self) -> str:
        return str(self.ask("report", "-n", "1")["rows"][0]["name"])

    def hottest_symbol(self) -> str:
        regions = self.ask("regions")["regions"]
        with_code = (one for one in regions if one["kind"] in ("native", "c2", "jit"))
        return str(next(one["name"] for one in with_code if "+0x" not in one["name"]))

    def dataset(self) -> str:
        path = f"{self.scratch}/dataset"
        export = [str(self.hotlens), "export", *self.source.arguments, "--format", "parquet"]
        subprocess.run([*export, "-o", path], capture_output=True, check=True)
        return path

    def expand(self, template: str, *, is_peer: bool) -> list[str]:
        inputs = list(map(str, self.source.files())) if is_peer else self.source.arguments
        meanings: dict[str, Callable[[], list[str]]] = {
            "INPUT": lambda: inputs,
            "OUT": lambda: [f"{self.scratch}/out"],
            "FUNCTION": lambda: [self.hottest_function()],
            "SYMBOL": lambda: [self.hottest_symbol()],
            "DATASET": lambda: [self.dataset()],
        }

        words = [] if is_peer else [str(self.hotlens)]
        for word in shlex.split(template):
            words += meanings[word]() if word in meanings else [word]
        return words


def plan_routes(overview: Any, function: Any) -> dict[str, tuple[str, dict[str, object]]]:  # noqa: ANN401
    """By job: a route and its parameters, in the order in which a user might meet them."""
    chosen = f"{function['name']}\t{function['module']}"
    plan: dict[str, tuple[str, dict[str, object]]] = {
        "/totals": ("totals", {}),
        "/findings": ("findings", {}),
        "/bottom-up": ("flame", {"direction": "bottom-up"}),
        "/tree": ("flame", {"tree": 1, "boxes": 2000}),
        "/matches": ("matches", {"search": "e"}),
        "/lines": ("table", {"by": "line"}),
        "/threads": ("table", {"by": "thread"}),
        "/processes": ("table", {"by": "process"}),
        "/calls": ("calls", {"function": chosen}),
        "/code": ("code", {"function": chosen}),
        "/regions": ("regions", {}),
        "/focus": ("flame", {"f": f"focus:{chosen}"}),
        "/fold": ("flame", {"f": f"fold:{chosen}"}),
        "/drop-thread": ("flame", {"f": "drop-threads:0"}),
    }
    if overview["hasTimes"]:
        threads = [one["id"] for process in overview["processes"] for one in process["threads"]]
        span = {"start": 0, "end": overview["recordings"][0]["duration"] + 1, "bins": 600}
        plan["/rate"] = ("rate", span)
        plan["/tracks"] = ("tracks", {**span, "threads": ",".join(map(str, threads[:32]))})
        plan["/chart"] = ("chart", {**span, "thread": threads[0], "depth": 100})
    return plan
