"""The tables, trees and filters, on a recording whose every number is known."""

import csv
import io
import os
import pty
import subprocess

import pytest
from perf_file import PID, PerfFile, symbols_of

SECOND = 1_000_000_000
ODD_NAME = b'=cmd|"x";\x1b[2J\xff,y'
NAMES = ["main", "parse", "walk", "emit", "copy"]

# Stack, samples, thread, CPU, second.
PROFILE = [
    ("main;parse;walk;walk;walk;copy", 4, 1, 0, 0),
    ("main;parse;walk", 3, 1, 0, 1),
    ("main;emit;copy", 2, 2, 1, 2),
    ("main", 1, 2, 1, 3),
]


@pytest.fixture(scope="module")
def known(shared_work):
    """The functions are in a perf map, below a real _start that makes the stacks whole."""
    work = shared_work
    work.shell("gcc -O2 -no-pie chain.c -o app")
    lines = [f"{0x1000 * (index + 1):x} 100 {name}\n" for index, name in enumerate(NAMES)]
    (work / f"perf-{PID}.map").write_text("".join(lines))

    perf = PerfFile()
    records = [perf.map_binary(work / "app"), perf.mmap(0x1000, 0x8000, "//anon")]
    records += [perf.comm("server"), perf.comm("reader", tid=1), perf.comm(ODD_NAME, tid=2)]
    for stack, count, tid, cpu, second in PROFILE:
        chain = [0x1000 * (NAMES.index(name) + 1) + 8 for name in reversed(stack.split(";"))]
        chain.append(symbols_of(work / "app")["_start"] + 32)
        records += [perf.sample(*chain, tid=tid, cpu=cpu, time=(second + 5) * SECOND)] * count

    (work / "perf.data").write_bytes(perf.file(*records))
    return work


def report(work, *arguments):
    return work.json("report", "--debug-dir", ".", *arguments)


def costs(rows, kind):
    return {row["name"]: row[kind][0]["samples"] for row in rows if row[kind][0]["samples"]}


def outline(rows):
    return [(row["depth"], row["name"], row["total"][0]["samples"]) for row in rows]


def test_recursion_counts_once_in_a_total(known):
    rows = report(known)["rows"]

    assert list(costs(rows, "self").items()) == [("copy", 6), ("walk", 3), ("main", 1)]
    assert costs(rows, "total") == {
        "_start": 10,
        "main": 10,
        "parse": 7,
        "walk": 7,
        "copy": 6,
        "emit": 2,
    }
    assert rows[0]["self"] == [{"samples": 6, "weight": 6_000_000, "share": 0.6}]


def test_top_down_tree(known):
    assert outline(report(known, "--tree", "top-down", "--min-percent", "25")["rows"]) == [
        (0, "_start", 10),
        (1, "main", 10),
        (2, "parse", 7),
        (3, "walk", 7),
        (4, "walk", 4),
        (5, "walk", 4),
        (6, "copy", 4),
    ]


def test_bottom_up_tree(known):
    rows = outline(report(known, "--tree", "bottom-up")["rows"])

    assert [row for row in rows if row[0] <= 1] == [
        (0, "copy", 6),
        (1, "walk", 4),
        (1, "emit", 2),
        (0, "walk", 3),
        (1, "parse", 3),
        (0, "main", 1),
        (1, "_start", 1),
    ]


def test_callers_and_callees_count_each_sample_once(known):
    calls = report(known, "--calls", "walk")

    assert (costs(calls["function"], "self"), costs(calls["function"], "total")) == (
        {"walk": 3},
        {"walk": 7},
    )
    assert costs(calls["callers"], "total") == {"parse": 7, "walk": 4}
    assert costs(calls["callees"], "total") == {"walk": 4, "copy": 4}


@pytest.mark.parametrize(
    ("by", "expected"),
    [("module", [10]), ("process", [10]), ("thread", [7, 3]), ("cpu", [7, 3]), ("file", [10])],
)
def test_other_groupings(known, by, expected):
    assert list(costs(report(known, "--by", by)["rows"], "self").values()) == expected


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ("--time 1s..3s", {"walk": 3, "copy": 2}),
        ("--time ..500ms", {"copy": 4}),
        ("--time 2.5,", {"main": 1}),
        ("--thread read*", {"copy": 4, "walk": 3}),
        ("--tid 2 --pid server", {"copy": 2, "main": 1}),
        ("--cpu 1-3,7", {"copy": 2, "main": 1}),
        ("--focus emit --focus parse", {"copy": 6, "walk": 3}),
        ("--focus copy --drop walk", {"copy": 2}),
        ("--focus-module app --drop p*", {"copy": 2, "main": 1}),
        ("--fold copy --fold walk", {"parse": 7, "emit": 2, "main": 1}),
        ("--fold *", {"[root]": 10}),
    ],
)
def test_filters_apply_to_every_command(known, filters, expected):
    arguments = ["--debug-dir", ".", *filters.split()]
    stacks = known.stacks(*arguments)

    assert costs(report(known, *filters.split())["rows"], "self") == expected
    assert {
        name: sum(n for stack, n in stacks.items() if stack[-1] == name) for name in expected
    } == expected
    assert known.json("check", *arguments)["checked_samples"] == sum(expected.values())


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ("--drop prase", "no sampled function matches prase"),
        ("--thread 99", "no sampled thread matches 99"),
        ("--drop-module jit", "none of its 10 samples is left"),
    ],
)
def test_a_filter_that_matches_nothing_is_an_error(known, filters, message):
    assert message in known.hotlens("report", "--debug-dir", ".", *filters.split(), status=1).stderr


def test_text_has_shares_times_and_counts(known):
    lines = known.hotlens("report", "--debug-dir", ".").stdout.splitlines()

    assert lines[:2] == ["perf.data, 3.00 s long", "cpu-clock: 10.0 ms in 10 samples"]
    assert lines[5].split() == ["30.0%", "3.00", "ms", "3", "70.0%", "7.00", "ms", "walk", "[jit]"]


def test_names_stay_text_in_every_format(known):
    text = known.hotlens("report", "--by", "thread", text=False).stdout
    table = list(
        csv.DictReader(
            io.StringIO(known.hotlens("report", "--by", "thread", "--format", "csv").stdout)
        )
    )

    assert rb'=cmd|"x";\x1b[2J\xff,y' in text
    assert [(row["name"], row["cpu-clock self samples"]) for row in table] == [
        ("reader", "7"),
        (r"""'=cmd|"x";\x1b[2J\xff,y""", "3"),
    ]
    assert report(known, "--by", "thread")["rows"][1]["name"] == ODD_NAME.decode(errors="replace")


@pytest.fixture(scope="module")
def templates(shared_work):
    shared_work.shell("g++ -O2 -g -pthread -std=c++17 templates.cpp -o templates")
    shared_work.perf_record("-o templates.data", "./templates")
    return shared_work


def test_names_are_short_unless_full_ones_are_asked_for(templates):
    assert "demo::burn<250>" in templates.stacks("templates.data").frames()
    assert "void demo::burn<250>()" in templates.stacks("templates.data", "--full-names").frames()


@pytest.mark.parametrize(
    "name", ["turn", "Ring::turn", "demo::Ring<char, 4>::turn()", "_ZN4demo4RingIcLi4EE4turnEv"]
)
def test_a_function_is_found_by_any_of_its_names(templates, name):
    assert (
        templates.json("report", "templates.data", "--calls", name)["callees"][0]["name"]
        == "demo::burn<250>"
    )


def test_inlines_can_be_turned_off(templates):
    assert not any(
        "turn" in frame for frame in templates.stacks("templates.data", "--no-inlines").frames()
    )


def test_lines_of_callers_are_those_of_their_calls(templates):
    rows = templates.json("report", "templates.data", "--by", "line", "--tree", "bottom-up")["rows"]
    source = (templates / "templates.cpp").read_text().splitlines()

    for row, text in zip(rows, ["SPIN(Ms)", "burn<250>()", "turn()", "ring += 'x'"], strict=False):
        assert (row["file"], text in source[row["line"] - 1]) == (
            str(templates / "templates.cpp"),
            True,
        )


@pytest.mark.parametrize("width", [45, 60, 80])
def test_text_fits_the_terminal(work, width):
    """The longest name just fits in 80 columns, and not in 60 even without the times."""
    frames = ["demo::Ring<char, 4>::turn_around_once", "demo::run", "main"]
    sample = "app 1 1.000000: 1000000 cpu-clock:\n" + "".join(
        f"\t1 {f} (/server)\n" for f in frames
    )
    arguments = ["report", "-", "--tree", "top-down"]
    text = work.hotlens(*arguments, input=sample, env={"COLUMNS": str(width)}).stdout

    assert ("…" in text) == (width < 80)
    assert max(map(len, text.splitlines())) <= width


def test_the_output_is_the_same_with_any_number_of_jobs(work):
    work.perf_record(
        "-F 9999",
        "/usr/bin/python3 -c 'import ast;"
        "[ast.dump(ast.parse(open(ast.__file__).read())) for _ in range(12)]'",
    )

    for command in (
        ["export"],
        ["report", "--by", "line", "--tree", "bottom-up", "--format", "csv"],
        ["check", "-v"],
    ):
        assert len({work.hotlens(*command, "--jobs", jobs).stdout for jobs in (1, 2, 7)}) == 1


def test_slow_work_shows_progress_on_a_terminal_only(known):
    perf = PerfFile()
    leader, follower = pty.openpty()

    command = [known.program, "check", "-"]
    environment = known.environment | {"TERM": "xterm"}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=follower, env=environment
    ) as reader:
        reader.stdin.write(perf.pipe(perf.sample(1)))
        reader.stdin.flush()
        assert b"Reading samples" in os.read(leader, 1000)

    assert known.hotlens("report", "--debug-dir", ".").stderr == ""
