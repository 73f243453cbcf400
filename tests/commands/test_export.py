"""Exports for speedscope and the Firefox Profiler, odd names, and the file that is written.

scripts/check-exports opens such files in the two programs themselves.
"""

import csv
import io
import json
import os
import signal
from pathlib import Path

import pytest
from pprof_file import PprofFile
from random_stacks import as_folded, random_stacks
from recording import running, wait_for
from workspace import Stacks

ODD_NAMES = b'back\\slash;say "hi";<T>;bell\x01;latin\xe9 1\n'
SHOWN_NAMES = ("back\\slash", 'say "hi"', "<T>", "bell\\x01", "latin\\xe9")


def export(work, format, *arguments, **options):
    return json.loads(work.hotlens("export", *arguments, "--format", format, **options).stdout)


def speedscope_stacks(document, index=0):
    names = [frame["name"] for frame in document["shared"]["frames"]]
    profile, stacks = document["profiles"][index], Stacks()

    for frames, weight in zip(profile["samples"], profile["weights"], strict=True):
        stacks[tuple(names[frame] for frame in frames)] += weight
    assert profile["endValue"] == stacks.total()
    return stacks


def firefox_stacks(document):
    shared, paths, stacks = document["shared"], [], Stacks()
    for table in (table for table in shared.values() if isinstance(table, dict)):
        assert {len(table[column]) for column in table.keys() - {"length"}} == {table["length"]}

    table = shared["stackTable"]
    for frame, offset in zip(table["frame"], table["prefixOffset"], strict=True):
        name = shared["funcTable"]["name"][shared["frameTable"]["func"][frame]]
        paths.append((*(paths[-offset] if offset else ()), shared["stringArray"][name]))

    for samples in (thread["samples"] for thread in document["threads"]):
        assert samples["time"] == sorted(samples["time"])
        for stack, weight in zip(samples["stack"], samples["weight"], strict=True):
            stacks[paths[stack]] += weight
    return stacks


READERS = {"speedscope": speedscope_stacks, "firefox": firefox_stacks}


@pytest.fixture(scope="module")
def recorded(shared_work):
    shared_work.shell("g++ -O2 -g -pthread -std=c++17 templates.cpp -o app")
    shared_work.perf_record("-e cpu-clock:u -e page-faults:u")
    return shared_work


def test_speedscope_has_each_event_and_each_thread(recorded):
    document = export(recorded, "speedscope")
    threads = recorded.json("report", "--by", "thread", "-e", "cpu-clock")["rows"]
    names = [profile["name"] for profile in document["profiles"]]

    assert speedscope_stacks(document) == recorded.stacks("--weights")
    assert document["profiles"][0]["unit"] == "nanoseconds"
    assert any(name.startswith("page-faults:u: ") for name in names)
    for thread in threads:
        index = names.index(f"cpu-clock:u: {thread['name']} ({thread['tid']})")
        assert speedscope_stacks(document, index) == recorded.stacks(
            "--weights", "--tid", thread["tid"]
        )


def test_firefox_has_the_threads_lines_and_libraries(recorded):
    document = export(recorded, "firefox")
    threads = recorded.json("report", "--by", "thread", "-e", "cpu-clock")["rows"]
    hottest = recorded.json("report", "--by", "line")["rows"][0]
    modules = {(m["module"], m["build_id"]) for m in recorded.json("check")["modules"]}

    assert firefox_stacks(document) == recorded.stacks()
    assert document["meta"]["interval"] == pytest.approx(1000 / 999, rel=1e-3)
    assert {int(thread["tid"]) for thread in document["threads"]} == {t["tid"] for t in threads}
    assert hottest["file"] in document["shared"]["stringArray"]
    assert hottest["line"] in document["shared"]["frameTable"]["line"]
    assert {(lib["name"], lib["codeId"] or "") for lib in document["libs"]} <= modules


@pytest.mark.parametrize(
    ("unit", "kind", "weights"),
    [("nanoseconds", "tracing-ms", [2, 0.5]), ("bytes", "bytes", [2_000_000, 500_000])],
)
def test_firefox_gets_weights_where_samples_differ(work, unit, kind, weights):
    pprof = PprofFile([("samples", "count"), ("cost", unit)])
    (work / "profile").write_bytes(
        bytes(pprof.sample(["a"], 1, 2 * 10**6).sample(["b"], 1, 500_000))
    )

    samples = export(work, "firefox", "profile")["threads"][0]["samples"]
    assert (samples["weightType"], samples["weight"]) == (kind, weights)


@pytest.mark.parametrize("format", READERS)
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("options", [[], ["--fold", "main", "--collapse-recursion"]])
def test_any_stacks_survive_an_export(work, format, seed, options):
    folded = as_folded(random_stacks(seed))
    document = export(work, format, "-", *options, input=folded)

    assert READERS[format](document) == work.stacks("-", *options, input=folded)


def test_odd_characters_in_names_stay_text(work):
    (work / "stacks").write_bytes(ODD_NAMES)
    work.hotlens("export", "stacks", "-o", "out.pb.gz")

    for format, read in READERS.items():
        assert read(export(work, format, "stacks")) == {SHOWN_NAMES: 1}
    assert work.stacks("stacks") == work.stacks("out.pb.gz") == {SHOWN_NAMES: 1}
    top = work.run("go", "tool", "pprof", "-top", "out.pb.gz").stdout
    assert all(f"  {name}\n" in top for name in SHOWN_NAMES)


@pytest.mark.parametrize("by", ["function", "line", "file", "module", "thread", "label:=key"])
@pytest.mark.parametrize("text", ["=1+1", "+a", "-[View draw]", "@SUM(1)", " =1", "\t=1", "\r=1"])
def test_no_cell_of_a_csv_starts_like_a_formula(work, by, text):
    pprof = PprofFile([(text, "count")])
    line = (pprof.function(text, text, text), 1)
    frames = [pprof.location(line, mapping=pprof.mapping(text))]
    (work / "profile").write_bytes(
        bytes(pprof.sample(frames, 1, thread_comm=text, **{"=key": text}))
    )

    output = work.hotlens("report", "profile", "--by", by, "--format", "csv").stdout
    [titles, cells] = csv.reader(io.StringIO(output))
    assert text.strip() in cells[titles.index("name")]
    assert [c for c in titles + cells if c != "-1" and c.lstrip(" ")[:1] in set("=+-@\t\r")] == []


def test_no_cell_starts_like_a_formula_where_semicolons_separate(work):
    (work / "profile").write_bytes(bytes(PprofFile().sample(["f(La;I);=1+1"], 1, 1)))

    assert "f(La;I);'=1+1" in work.hotlens("report", "profile", "--format", "csv").stdout


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.pb.gz", b"\x1f\x8b"),
        ("a.speedscope.json", b'{"$schema"'),
        ("a.firefox.json", b'{"meta"'),
    ],
)
def test_the_name_of_the_output_chooses_its_format(work, name, start):
    work.hotlens("export", "-", "-o", name, input="a 1\n")
    assert (work / name).read_bytes().startswith(start)

    work.hotlens("export", "-", "-o", name, "--format", "folded", input="a 1\n")
    assert (work / name).read_text() == "a 1\n"


@pytest.fixture
def out(work):
    """A folder with an earlier export. The folded stacks of the file `wide` take 3 GB."""
    pprof = PprofFile()
    callers = [pprof.location("x" * 100_000)] * 30
    for number in range(1000):
        pprof.sample([*callers, f"f{number}"], 1, 1)
    (work / "wide").write_bytes(bytes(pprof))

    (work / "out").mkdir()
    (work / "out/old").write_text("earlier")
    return work / "out"


def content_of(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["old", "new"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_export_leaves_nothing(work, out, name, number):
    with running(work, work.program, "export", "wide", "-o", out / name) as process:
        counters = Path(f"/proc/{process.pid}/io")
        wait_for(lambda: int(counters.read_text().split()[3]) > 10**6)
        os.kill(process.pid, number)
        assert process.wait() == -number

    assert content_of(out) == {"old": "earlier"}


@pytest.mark.parametrize("name", ["old", "new"])
def test_a_failed_export_leaves_nothing(work, out, name):
    script = f'trap "" XFSZ; ulimit -f 1000; exec "$0" export wide -o out/{name}'

    assert "cannot write to it" in work.run("bash", "-c", script, work.program, status=1).stderr
    assert content_of(out) == {"old": "earlier"}


def test_a_file_system_without_unnamed_files_gets_a_copy(work, out):
    inject = ["-P", "out", "-e", "trace=openat", "-e", "inject=openat:error=EOPNOTSUPP"]
    command = [work.program, "export", "-", "-o", "out/new"]
    done = work.run(
        "strace", *inject, *command, input="a 1\n", env={"ASAN_OPTIONS": "detect_leaks=0"}
    )

    assert "INJECTED" in done.stderr
    assert content_of(out) == {"old": "earlier", "new": "a 1\n"}
