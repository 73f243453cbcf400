"""`export --format parquet` and `hotlens query`, with the real DuckDB."""

import json
import os
import struct
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conda_tools import find_duckdb
from perf_file import Event, PerfFile
from workspace import Stacks

ROOT = Path(__file__).parents[2]
MIDNIGHT_NS = 1_798_848_000 * 10**9  # 2027-01-02
SECOND = 10**9


@pytest.fixture(scope="session")
def duckdb():
    return find_duckdb()


@pytest.fixture
def fleet(work, duckdb):
    work.environment["HOTLENS_DUCKDB"] = duckdb
    return work


class DatedFile(PerfFile):
    """Its clock starts ten seconds before midnight."""

    def features(self):
        clock = struct.pack("<IIQQ", 1, 1, MIDNIGHT_NS - 10 * SECOND, 0)
        return dict(sorted((super().features() | {29: clock}).items()))


def write_seconds(work, name, seconds, kind=DatedFile, **options):
    perf = kind(**options)
    samples = (perf.sample(0x1000, time=second * SECOND) for second in seconds)
    (work / name).write_bytes(perf.file(perf.comm("app"), *samples))


def export(work, *arguments, **options):
    return work.hotlens("export", *arguments, "--format", "parquet", "-o", "set", **options)


def sql(work, text, *arguments):
    return work.json("query", "set", "--sql", text, *arguments)


def sample_count(work, *arguments):
    return sql(work, "SELECT sum(samples) AS n FROM chosen", *arguments)[0]["n"]


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_real_recordings_give_what_report_and_export_give(fleet):
    fleet.shell("gcc -O2 -g -DLOCALS=8 recursion.c -o recursion; gcc -O2 -g inline.c -o inline")
    names = ["recursion.data", "inline.data"]
    for name in names:
        fleet.hotlens("record", "-o", name, "--", "./" + Path(name).stem)
    export(fleet, *names)

    expected, actual = Counter(), Counter()
    for row in fleet.json("report", *names)["rows"]:
        for kind in ("self", "total"):
            expected[row["full_name"], row["module"], kind] += row[kind][0]["weight"]
    for row in fleet.json("query", "set"):
        for kind in ("self", "total"):
            actual[row["full_name"], row["module"], kind] += row[kind + "_weight"]
    assert actual == expected

    folded = fleet.hotlens("query", "set", "flame").stdout
    assert Stacks.from_folded(folded) in (fleet.stacks(*names), fleet.stacks(*names, "--weights"))
    assert fleet.stacks("-", input=folded) == Stacks.from_folded(folded)

    assert [row["service"] for row in fleet.json("query", "set", "summary")] == [
        "inline",
        "recursion",
    ]
    assert "Event: cpu" in fleet.hotlens("query", "set").stdout


def test_a_recording_keeps_its_wall_time(fleet):
    fleet.shell("gcc -O2 -g chain.c -o app")
    start_ns = time.time_ns()
    fleet.hotlens("record", "--", "./app")
    os.utime(fleet / "hotlens.data", (1, 1))
    export(fleet)

    first_ns = sql(fleet, "SELECT min(time_ns) AS t FROM samples")[0]["t"]
    assert start_ns < first_ns < time.time_ns()
    assert sample_count(fleet, "--since", "1h") > 0


def test_repeats_add_nothing_in_any_grouping(fleet):
    (fleet / "all").mkdir()
    write_seconds(fleet, "all/a", range(1, 5))
    write_seconds(fleet, "all/b", range(1, 5), hostname="another", events=[Event(period=5)])
    (fleet / "all/c").write_text("main;f 100\n")

    export(fleet, "all/a", "all/b", "--service", "s")
    export(fleet, "all/b", "all/c", "--service", "s")
    files = files_in(fleet / "set")

    fleet.shell("gzip -c all/a > a.gz; cp all/c c; touch -d 2001-01-01 c")
    again = [export(fleet, *paths, "--service", "s").stderr for paths in (["all"], ["a.gz", "c"])]
    assert "".join(again).count("added 0 samples") == 5
    assert files_in(fleet / "set") == files
    assert sql(fleet, "SELECT sum(samples) AS n FROM samples") == [{"n": 108}]


def test_hosts_with_equal_samples_are_both_kept(fleet):
    for host in ("one", "two"):
        write_seconds(fleet, host, range(1, 5), hostname=host)
    export(fleet, "one", "two")

    assert sample_count(fleet) == 8
    assert sample_count(fleet, "--label", "host=two") == 4


def test_overlapping_files_add_each_sample_once(fleet):
    spans = {"early": range(1, 6), "grown": range(1, 14), "dump": range(4, 20), "inner": [7, 8]}
    for name, seconds in spans.items():
        write_seconds(fleet, name, seconds)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: export(fleet, name), 2 * list(spans)))

    assert sql(fleet, "SELECT day, count(*) AS n FROM samples GROUP BY day ORDER BY day") == [
        {"day": "2027-01-01", "n": 9},
        {"day": "2027-01-02", "n": 10},
    ]


def test_times_choose_samples(fleet):
    write_seconds(fleet, "a", range(1, 20))
    export(fleet, "a")

    assert sample_count(fleet, "--since", "2027-01-02") == 10
    assert sample_count(fleet, "--until", "2027-01-02") == 9
    span = ["--since", "2027-01-01 23:59:58", "--until", "2027-01-02T01:00:03+01:00"]
    assert sample_count(fleet, *span) == 5


def test_events_are_never_added_up(fleet):
    perf = PerfFile([Event("page-faults", config=2, period=1), Event("cpu-clock:u")])
    samples = [perf.sample(0x1000, event=int(number == 1), time=number) for number in range(1, 5)]
    (fleet / "a").write_bytes(perf.file(*samples))
    export(fleet, "a")

    assert [(row["event"], row["self_samples"]) for row in fleet.json("query", "set")] == [
        ("cpu", 1)
    ]
    assert sample_count(fleet, "--event", "page-faults") == 3
    assert "summary" in fleet.hotlens("query", "set", "-e", "alloc", status=1).stderr


def test_a_flame_graph_of_mixed_rates_counts_weights(fleet):
    for name, period in {"slow": 1000, "fast": 10}.items():
        lines = (f"app 7 {at}.000000: {period} cpu-clock: 1000 {name} (/app)\n" for at in "12")
        (fleet / name).write_text("".join(lines))
    export(fleet, "slow", "fast")

    assert Stacks.from_folded(fleet.hotlens("query", "set", "flame").stdout).total() == 2020
    assert fleet.hotlens("query", "set", "flame", "--label", "file=slow").stdout.endswith(" 2\n")


def test_versions_are_matched_by_stable_names(fleet):
    for version, counts in {"1.0": (10, 30), "1.10": (50, 70)}.items():
        for count in counts:
            name = f"A$$Lambda${count}/0x00000008000000{count}.run"
            (fleet / "run").write_text(f"main;{name} {count}\nmain;rest {100 - count}\n")
            export(fleet, "run", "--set-label", f"version={version}")

    row = fleet.json("query", "set", "--before", "1.0", "--after", "1.10")[0]
    assert row["function"] == "A$$Lambda.run"
    assert (row["before_share"], row["after_share"]) == pytest.approx((0.2, 0.6))
    assert row["error_share"] == pytest.approx(0.02**0.5)

    missing = fleet.hotlens("query", "set", "--before", "1.0", "--after", "1.1", status=1)
    assert "one of the versions has no samples" in missing.stderr


def test_ids_depend_on_content_alone(fleet):
    (fleet / "a").write_text("main;f 1\n")
    (fleet / "b").write_text("other 2\nmain;f 3\n")
    export(fleet, "a", "b")

    # Datasets keep these ids, so they must stay the same in every release.
    rows = sql(fleet, "SELECT stack_id, frame_ids FROM stacks WHERE depth = 2")
    frame_ids = [-2482845553687680601, -3028966140653017051]
    assert rows == [{"stack_id": -6463430818120824868, "frame_ids": frame_ids}]
    assert fleet.hotlens("query", "set", "flame").stdout == "main;f 4\nother 2\n"


@pytest.mark.parametrize(
    "text", ["it's; --", "x'\n.print no\n'", "../a=b/%41*[c]\\", "NULL", "007", "café 東京"]
)
def test_text_stays_text(fleet, text):
    (fleet / "a").write_bytes(b"=f('\");\xff\x1b 5\n")
    folder = "odd [set]*'/x=1"
    tags = ["--service", text, "--set-label", f"key={text}"]
    fleet.hotlens("export", "a", "--format", "parquet", "-o", folder, *tags)

    query = ["query", folder, "--service", text, "--label", f"key={text}"]
    assert fleet.json(*query, "summary")[0]["service"] == text
    assert "\x1b" not in fleet.hotlens(*query).stdout
    assert '"\'=f(\'"")"' in fleet.hotlens(*query, "--format", "csv").stdout


def test_a_failed_export_leaves_no_file(fleet, duckdb):
    (fleet / "a").write_text("main;f 1\n")
    (fleet / "set").mkdir()
    (fleet / "set/samples").symlink_to("nowhere")
    assert "set/samples" in export(fleet, "a", status=1).stderr
    (fleet / "set/samples").unlink()

    # DuckDB does its work, and is then killed.
    script = f'#!/bin/sh\n"{duckdb}" "$@"\n[ "$1" = --version ] || kill -9 $$\n'
    (fleet / "dying").write_text(script)
    (fleet / "dying").chmod(0o755)
    assert "signal 9" in export(fleet, "a", status=1, env={"HOTLENS_DUCKDB": "./dying"}).stderr
    assert files_in(fleet / "set") == {Path(".lock")}

    assert "not a dataset" in fleet.hotlens("query", "set", status=1).stderr
    export(fleet, "a")
    assert sample_count(fleet) == 1


def test_without_duckdb_the_message_says_what_to_install(work):
    (work / "a").write_text("main;f 1\n")

    failed = export(work, "a", status=1, env={"PATH": "/nowhere", "HOTLENS_DUCKDB": ""})
    assert "duckdb-cli" in failed.stderr
    assert not (work / "set").exists()


def test_a_query_of_the_users_own(fleet):
    (fleet / "a").write_text("main;f 7\n")
    export(fleet, "a")

    for ending in ("", ";\r\n", " -- the sum"):
        (fleet / "q.sql").write_text(f"\ufeffSELECT sum(samples) AS n\r\nFROM samples{ending}")
        assert json.loads(fleet.hotlens("query", "set", "q.sql", "--format=json").stdout) == [
            {"n": 7}
        ]

    for text in ("SELECT nothing FROM samples", "SELECT 'open"):
        assert "DuckDB: " in fleet.hotlens("query", "set", "--sql", text, status=1).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "query",
        "query set tops",
        "query set --before 1",
        "query set --label version",
        "query set --since 2027-02-30",
        "query set --until 01/02/2027",
        "export a --format parquet",
        "export a --format parquet -o set --time ..1s",
        "export a --format folded --service s",
    ],
)
def test_wrong_usage(work, arguments):
    work.hotlens(*arguments.split(), status=2)
