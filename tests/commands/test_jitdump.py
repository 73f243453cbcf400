"""Code that a JIT has described in a jitdump."""

import random
import re
import shutil
import struct
from collections import Counter
from pathlib import Path

import pytest
from jitdump_file import (
    CACHE,
    MonotonicEvent,
    jitdump,
    lines,
    load,
    move,
    unwind_table,
    write_recording,
)
from perf_file import PID, REGS_USER, STACK_USER, USUAL_FIELDS, Event, user_state, words

LOOP = b"\x48\xff\xc0\x48\xff\xc9\x75\xf8\xc3"  # inc rax; dec rcx; jne to the start; ret
SCRIPT = """function spin(n) {
  for (let i = 0; i < 1e6; i++)
    n = (n * 31 + i) | 0;
  return n;
}
for (let i = 0, n = 0; i < 300; i++) n = spin(n);
"""
NODE = "node --no-logfile-per-isolate --logfile=/dev/null --no-turbo-inlining"


def leaves(work, *options):
    counts = Counter()
    for stack, count in work.stacks(*options).items():
        counts[stack[-1]] += count
    return counts


def test_an_address_belongs_to_the_code_that_was_there(work):
    # The records are out of order, as those of several threads are.
    dump = jitdump(load("second", CACHE, LOOP, 300), load("first", CACHE, LOOP, 200))
    write_recording(work, dump, (150, CACHE), (250, CACHE), (260, CACHE), (300, CACHE))

    assert leaves(work) == {"first": 2, "second": 1, f"[jit]+{CACHE:#x}": 1}
    assert work.json("regions")["unattributed"] == 1
    (first,) = work.json("annotate", "first")["compilations"]
    times = [first[f"{key}_ns"] for key in ("created", "first_sample", "last_sample", "retired")]
    assert times == [50, 100, 110, 150]


@pytest.mark.parametrize("seed", range(3))
def test_random_reuse_agrees_with_a_plain_model(work, seed):
    chance = random.Random(seed)
    records, samples, live, expected = [], [], {}, Counter()

    for time in range(200, 600, 2):
        start, size = CACHE + 16 * chance.randrange(12), 16 * chance.randint(1, 3)
        live = {
            other: entry
            for other, entry in live.items()
            if other + entry[1] <= start or other >= start + size
        } | {start: (f"f{time % 14}", size)}
        records.append(load(live[start][0], start, b"\x90" * size, time))

        sampled, (name, size) = chance.choice(sorted(live.items()))
        samples.append((time + 1, sampled + chance.randrange(size)))
        expected[name] += 1

    chance.shuffle(records)
    write_recording(work, jitdump(*records), *samples)
    assert leaves(work) == expected


def test_a_function_compiled_twice_is_one_with_two_compilations(work):
    dump = jitdump(load("f", CACHE, LOOP, 200), load("f", CACHE, b"\x90" + LOOP, 300))
    write_recording(work, dump, (250, CACHE), (350, CACHE + 1), (360, CACHE + 1))

    assert leaves(work) == {"f": 3}
    annotation = work.json("annotate", "f")
    assert [one["size"] for one in annotation["compilations"]] == [10, 9]
    sampled = [(i["compilation"], i["text"], i["self"]) for i in annotation["instructions"]]
    assert [row for row in sampled if row[2]] == [(0, "inc rax", 2), (1, "inc rax", 1)]
    assert len(annotation["loops"]) == 2

    text = work.hotlens("annotate", "f").stdout
    assert f"f [{CACHE:#x}, {CACHE + 10:#x}] (10 bytes)" in text
    assert f"f [{CACHE:#x}, {CACHE + 9:#x}] (9 bytes)" in text


def test_moved_code_keeps_its_name_and_leaves_its_place(work):
    new = CACHE + 64
    table = lines(CACHE, (0, 7, b"a.js"))
    dump = jitdump(table, load("f", CACHE, LOOP, 200, 5), move(CACHE, new, len(LOOP), 300, 5))
    write_recording(work, dump, (250, CACHE), (350, new + 3), (360, CACHE))

    assert leaves(work) == {"f": 2, f"[jit]+{CACHE:#x}": 1}
    annotation = work.json("annotate", hex(new))
    assert [(row["text"], row["self"]) for row in annotation["instructions"]][1] == ("dec rcx", 1)
    assert annotation["instructions"][1]["scopes"][0]["line"] == 7
    assert "was moved" in annotation["notes"][0]


@pytest.mark.parametrize("shift", [0, 64], ids=["as specified", "as V8 and LLVM write them"])
def test_lines(work, shift):
    (work / "a.js").write_text("one\ntwo\n")
    entries = [(shift, 1, b"a.js"), (shift + 3, 2, b"\xff"), (shift + 6, 9, b"b.js")]
    dump = jitdump(lines(CACHE, *entries), load("f", CACHE, LOOP, 200))
    write_recording(work, dump, *[(300, CACHE + offset) for offset in (0, 3, 3, 6)])

    assert leaves(work) == {"f": 4}
    (own, other) = work.json("annotate", "f")["files"]
    assert [(row["text"], row["self"]) for row in own["lines"]] == [("one", 1), ("two", 2)]
    assert (other["path"], other["lines"][0]["line"]) == ("b.js", 9)
    assert re.search(r"50\.0%.* a\.js:2", work.hotlens("report", "--by", "line").stdout)


@pytest.mark.parametrize("script", ["/a.js", "/some folder/of the user/a.js"])
def test_file_names_that_v8_has_spoilt(work, script):
    def spoilt(name):
        return (words(0x20EEFD8F, 0xADAC66020E4B8972) + name.encode()[16:])[: len(name)]

    files = [spoilt(script), spoilt("/another/longer/path/than/the/script.js"), spoilt(script)]
    table = lines(CACHE, *[(64 + 3 * index, index + 1, file) for index, file in enumerate(files)])
    dump = jitdump(table, load(f"JS:*get f {script}:1:14", CACHE, LOOP, 200))
    write_recording(work, dump, (300, CACHE))

    scopes = [row["scopes"][0] for row in work.json("annotate")["instructions"]]
    positions = [(scope.get("file"), scope.get("line")) for scope in scopes]
    assert positions == [(script, 1), (None, None), (script, 3), (script, 3)]


def test_a_call_is_named_by_what_was_there_when_it_was_compiled(work):
    call = b"\xe8" + struct.pack("<i", 64 - 5) + b"\xc3"
    callees = [load(name, CACHE + 64, LOOP, time) for name, time in (("old", 200), ("new", 300))]
    write_recording(work, jitdump(*callees, load("f", CACHE, call, 310)), (400, CACHE))

    assert work.json("annotate", "f")["instructions"][0]["target_name"] == "new"


@pytest.mark.parametrize("has_table", [True, False])
def test_an_unwind_table_finds_the_caller(work, has_table):
    table = [unwind_table(len(LOOP), 24)] if has_table else []
    dump = jitdump(load("caller", CACHE + 64, LOOP, 200), *table, load("leaf", CACHE, LOOP, 200))
    event = MonotonicEvent(fields=USUAL_FIELDS | REGS_USER | STACK_USER, register_mask=0x1C0)
    state = user_state([0, 0x5000, CACHE], words(0, 0, CACHE + 67, 0))
    write_recording(work, dump, (300, CACHE, state), event=event)

    assert ("caller" in work.stacks().frames()) == has_table


@pytest.mark.parametrize(
    ("event", "flags", "start", "cause"),
    [
        (Event(), 0, 0, "perf record -k mono"),
        (MonotonicEvent(), 1, 0, "JITDUMP_USE_ARCH_TIMESTAMP"),
        (MonotonicEvent(), 0, 10**18, "not those of CLOCK_MONOTONIC"),
    ],
)
def test_another_clock_falls_back_to_the_addresses_that_are_sure(work, event, flags, start, cause):
    places = [("alone", CACHE), ("old", CACHE + 64), ("new", CACHE + 64)]
    records = [load(*place, LOOP, start + 900 + time) for time, place in enumerate(places)]
    write_recording(
        work, jitdump(*records, flags=flags), (200, CACHE), (200, CACHE + 64), event=event
    )

    assert leaves(work) == {"alone": 1, f"[jit]+{CACHE + 64:#x}": 1}
    warning = work.hotlens("report").stderr
    assert cause in warning
    assert "2 blobs that share addresses are left out" in warning


def test_a_dump_that_is_cut_keeps_its_whole_records(work):
    dump = jitdump(load("f", CACHE, LOOP, 200), load("g", CACHE + 64, LOOP, 200))
    write_recording(work, dump[:-3], (300, CACHE))

    assert leaves(work) == {"f": 1}
    for path in ("perf.data", f"jit-{PID}.dump"):
        notes = work.hotlens("check", path).stdout
        assert "1 code load," in notes
        assert "64 bytes at the end in no whole record" in notes


def test_a_dump_that_has_moved_is_found_under_a_debug_dir_and_packed(work):
    write_recording(work, jitdump(load("f", CACHE, LOOP, 200)), (300, CACHE))
    work.shell("mkdir kept && mv jit-*.dump kept")

    assert f"The jitdump of process {PID} is missing" in work.hotlens("check").stdout
    assert leaves(work, "--debug-dir", "kept") == {"f": 1}

    work.hotlens("pack", "--debug-dir", "kept", "-o", "all.pack")
    shutil.rmtree(work / "kept")
    assert work.json("annotate", "all.pack", "f")["size"] == len(LOOP)


def assert_shows_the_hot_loop(work, *options):
    top = work.json("regions", "--min-percent", 1, "--focus", "*spin*", *options)["regions"][0]
    assert "spin" in top["name"]
    assert top["kind"] == "jit"

    sampled = [row for row in top["instructions"] if row["self"] and row.get("scopes")]
    # Now and then a sample falls on the way into the loop or out of it.
    in_loop = [row for row in sampled if row["scopes"][-1].get("line") in (2, 3)]
    assert sum(row["self"] for row in in_loop) > 0.95 * top["self"]
    assert not any(row["text"].startswith(".byte") for row in top["instructions"])


@pytest.fixture
def node(work):
    (work / "spin.js").write_text(SCRIPT)
    return lambda option: f"{NODE} {option} spin.js"


def test_record_keeps_the_dump_of_node(work, node):
    work.hotlens("record", "--", *node("--perf-prof").split())
    work.shell("rm jit-*.dump")

    assert_shows_the_hot_loop(work)
    assert "n = (n * 31 + i) | 0;" in work.hotlens("annotate").stdout
    assert work.stacks().share(lambda stack: "spin" in stack[-1] and "node::Start" in stack) > 0.3


def test_node_on_the_clock_of_perf(work, node):
    work.perf_record("--call-graph fp", node("--perf-prof"))

    assert "the recording is on another clock" in work.hotlens("report").stderr
    assert_shows_the_hot_loop(work)


def test_the_output_of_perf_inject_has_the_names_of_perf(work, node):
    work.perf_record("-k mono --call-graph fp", node("--perf-prof"))
    work.run("perf", "inject", "--jit", "-i", "perf.data", "-o", "injected.data")

    script = work.run("perf", "script", "-i", "injected.data", "-G", "-F", "ip,sym").stdout
    expected = Counter(line.split(None, 1)[1] for line in script.splitlines() if "JS:" in line)
    assert expected.total() > 50

    for path in ("injected.data", "perf.data"):
        found = leaves(work, path)
        assert {name: found[name] for name in expected} == expected
    assert work.json("regions", "injected.data", "--focus", "*spin*")["regions"][0]["kind"] == "jit"


def test_a_perf_map_gives_ranges_and_says_why_there_is_no_code(work, node):
    work.hotlens("record", "--", *node("--perf-basic-prof").split())
    for kept in (work / "hotlens.data.files").glob("perf-*.map"):
        Path("/tmp", kept.name).unlink(missing_ok=True)

    top = work.json("regions", "--focus", "*spin*")["regions"][0]
    assert top["start"] < top["end"]
    assert "names but not its bytes" in top["missing"]
    assert "node --perf-prof" in work.hotlens("annotate", "--focus", "*spin*", status=1).stderr
