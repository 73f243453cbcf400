"""A perf.data file with what its JVM printed for -XX:+PrintAssembly."""

import gzip
import random
import re
from itertools import pairwise
from xml.sax.saxutils import escape

import pytest
from assembly_logs import (
    ADDRESS,
    LOGS,
    decoded_ranges,
    instruction_addresses,
    printed_ranges,
    read_log,
    write_jvm_recording,
)

NAMES = [f"jdk{jdk}{suffix}" for jdk in (8, 11, 17, 21, 25) for suffix in ("", "-hsdis")]
WITH_LOG = ("--asm-log", "jvm.log")
NOISE = [
    "Iteration   1: 12.345 ns/op",
    "",
    "read [0x0000000000000010, 0x0000000000000020] (3 bytes)",
    "Decoding the request",
    "cafe 1234",
    "| 12 | total |x",
    "; done",
    "\tat Sample.main(Sample.java:45)",
]


def regions(work, log, *options):
    (work / "jvm.log").write_bytes(log if isinstance(log, bytes) else log.encode())
    return work.json("regions", *WITH_LOG, "--no-source", *options)


def hot_loop(log):
    """The range of the last compilation of Sample.hotLoop."""
    sections = rf"\(c2\).* Sample::hotLoop \(.*\n(?:.*\n){{1,3}} main code +\[{ADDRESS},{ADDRESS}"
    return [int(address, 16) for address in re.findall(sections, log)[-1]]


@pytest.mark.parametrize("name", NAMES)
def test_every_header_is_recognised(work, name):
    log = read_log(name)
    ranged, decoded = printed_ranges(log), decoded_ranges(log) if name == "jdk8-hsdis" else ()
    assert len(decoded) in (0, log.count("Decoding "))
    expected = ranged | {(first, last + 1) for first, last in decoded}
    write_jvm_recording(work, *(edge for start, end in expected for edge in (start, end - 1)))

    report = regions(work, log)
    blobs = [region["blob"] for region in report["regions"]]
    assert len(expected) > 250
    assert report["unattributed"] == 0
    assert {(blob["start"], blob["start"] + blob["size"]) for blob in blobs} == expected

    kinds = {blob["name"]: blob["kind"] for blob in blobs}
    assert kinds["iload"] == kinds["method entry point (kind = zerolocals)"] == "interpreter"
    assert kinds["StubRoutines::call_stub"] == "stub"
    assert kinds["MethodHandle::interpreter_entry::_invokeGeneric"] == "adapter"
    assert not [blob for blob in kinds if re.search(r"0x0000|OopMap|Decoding|^\d|/", blob)]

    notes = work.hotlens("check", *WITH_LOG).stdout
    if name == "jdk8":
        assert f"{log.count('Decoding ')} more without a range" in notes
    else:
        assert kinds["SafepointBlob"] == kinds["itable stub" if name[3] != "1" else "vtable stub"]
        assert any("monitorenter" in blob for blob in kinds)
        assert kinds["Sample.hotLoop"] in ("c1", "c2", "jit")


@pytest.mark.parametrize("name", ["jdk8-hsdis", "jdk11-hsdis", "jdk21-hsdis", "jdk25"])
def test_other_output_and_line_ends_change_nothing(work, name):
    log = read_log(name)
    chance = random.Random(1)
    write_jvm_recording(work, *chance.sample(instruction_addresses(log), 60))
    clean = regions(work, log, "--min-percent", 0)
    assert all(region["instructions"] for region in clean["regions"] if "blob" in region)

    noisy = "".join(
        line + (chance.choice(NOISE) + "\n" if chance.random() < 0.3 else "")
        for line in log.splitlines(keepends=True)
    )
    as_xml = "<hotspot_log version='160 1'>\n<tty>\n" + escape(log, {"'": "&apos;"})
    for variant in (noisy, log.replace("\n", "\r\n"), as_xml, gzip.compress(log.encode(), 1)):
        assert regions(work, variant, "--min-percent", 0) == clean


@pytest.mark.parametrize("name", ["jdk11-hsdis", "jdk17", "jdk17-hsdis", "jdk25", "jdk25-hsdis"])
def test_instructions_have_their_inline_chains(work, name):
    log = read_log(name)
    start, end = hot_loop(log)
    write_jvm_recording(work, start)
    (work / "jvm.log").write_text(log)

    annotation = work.json("annotate", "hotLoop", *WITH_LOG, "--source-path", LOGS)
    assert annotation["compilations"][0]["kind"] == "c2"
    assert annotation["loops"]

    rows = [row for row in annotation["instructions"] if row["address"] < end]
    chains = [row["scopes"] for row in rows if row["text"].startswith("imul")]
    positions = {tuple((s["function"], s["line"], s["bytecode_index"]) for s in c) for c in chains}
    assert (("Sample.hotLoop", 16, 13), ("Sample.mix", 13, 9)) in positions
    assert "static long mix" in annotation["files"][0]["lines"][0]["text"]
    assert any("Safepoint" in row.get("target_name", "") for row in rows) or name < "jdk17"

    if name.endswith("hsdis"):
        printed = {address for address in instruction_addresses(log) if start <= address < end}
        assert {row["address"] for row in rows} == printed


def test_bytes_that_another_thread_has_cut_apart_are_joined(work):
    log = read_log("jdk17")
    stubs = re.findall(rf"VtableStub \S+ \[{ADDRESS}", log)
    write_jvm_recording(work, *(int(start, 16) for start in stubs))
    (work / "jvm.log").write_text(log)

    rows = work.json("annotate", "itable stub", *WITH_LOG)["instructions"]
    rows += work.json("annotate", "vtable stub", *WITH_LOG)["instructions"]
    assert "\n| 83c3 1048 |" in log

    # HotSpot leaves out the last bytes of a blob that do not fill a word.
    inner = [row for row, after in pairwise(rows) if row["compilation"] == after["compilation"]]
    assert all(row["bytes"] for row in inner)


def compilation(uptime_ms, name, start):
    extent = f"[{start:#018x},{start + 4:#018x}] = 4"
    return f"""Compiled method (c2) {uptime_ms} 1 4 A::{name} (2 bytes)
 main code      {extent}
  {start:#018x}: 9090 90c3
"""


def test_a_reused_address_goes_by_the_time_of_each_compilation(work):
    start = 0x7F00_0000_0000
    (work / "jvm.log").write_text(compilation(100, "old", start) + compilation(300, "new", start))

    write_jvm_recording(work, (200, start), (400, start), (500, start))
    names = [(row["name"], row["self"]) for row in work.json("regions", *WITH_LOG)["regions"]]
    assert names == [("A.new", 2), ("A.old", 1)]

    # Of a JVM that was already running, the start is not known.
    write_jvm_recording(work, (200, start), started=0)
    assert work.json("regions", *WITH_LOG)["unattributed"] == 1
    assert "2 blobs that share addresses" in work.hotlens("regions", *WITH_LOG).stderr


def test_a_log_without_code_gives_ranges_and_says_why(work):
    log = read_log("jdk11")
    write_jvm_recording(work, hot_loop(log)[0])

    (region,) = regions(work, log)["regions"]
    assert (region["name"], region["kind"]) == ("Sample.hotLoop", "c2")
    assert "not its instructions" in region["missing"]
    assert "hsdis" in work.hotlens("annotate", *WITH_LOG, status=1).stderr


def test_a_wrong_log_is_named(work):
    write_jvm_recording(work, 0x7F00_0000_0000)

    (work / "jvm.log").write_text(compilation(1, "f", 0x5000_0000))
    assert "jvm.log: not used" in work.hotlens("report", *WITH_LOG).stderr
    (work / "jvm.log").write_text("hello\n")
    assert "-XX:+PrintAssembly" in work.hotlens("report", *WITH_LOG, status=1).stderr
    (work / "jvm.log").write_text(compilation(1, "f", 0x7F00_0000_0000), "utf-16")
    assert "UTF-16" in work.hotlens("report", *WITH_LOG, status=1).stderr


def test_a_pack_keeps_the_log(work):
    write_jvm_recording(work, 0x7F00_0000_0000)
    (work / "jvm.log").write_text(compilation(1, "f", 0x7F00_0000_0000))
    work.hotlens("pack", *WITH_LOG, "-o", "all.pack")

    assert work.json("annotate", "all.pack")["function"] == "A.f"
