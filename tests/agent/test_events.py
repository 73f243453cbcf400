"""The events alloc, live, lock, nativemem and socket, against what the program measures itself."""

import re
import time
from pathlib import Path

import pytest
from pytest import approx
from running_jvm import default_jdk, samples_in, sanitizer_environment, wait_for

CONSTANTS = (default_jdk() / "include/classfile_constants.h").read_text()
RELEASE = int(re.search(r"JVM_CLASSFILE_MAJOR_VERSION (\d+)", CONSTANTS)[1]) - 44
EVERY_EVENT = "alloc=64k,lock=1ms,nativemem=64k,socket" + (",live" if RELEASE >= 11 else "")
MEGABYTE = 1 << 20


def from_release(release):
    return pytest.mark.skipif(release > RELEASE, reason=f"needs JDK {release}")


def record(work, options, arguments, file="out.jfr", **run_options):
    """Returns the program's measurements."""
    output = work.java(f"start,{options},file={file}", arguments, **run_options).stdout
    return {name: int(amount) for name, amount in map(str.split, output.splitlines())}


def weight_in(work, event, frame, *options, file="out.jfr"):
    return samples_in(work.stacks(file, "--event", event, *options), frame)


def by_label(work, event, key, *options):
    report = work.json("report", "out.jfr", "--event", event, "--by", f"label:{key}", *options)
    return {row["name"]: row["self"][0]["weight"] for row in report["rows"]}


def held(work, event, file="out.jfr"):
    """The largest row of each site."""
    rows = work.json("report", file, "--event", event)["held"]
    return {row["site"]: row for row in sorted(rows, key=lambda row: row["bytes"])}


@pytest.mark.parametrize("megabytes", ["2000 0 0", "2000 2000 2000", "0 0 2000"])
def test_estimates_allocated_bytes(work, megabytes):
    truth = record(work, "alloc=128k", f"-Xmn64m Events allocate {megabytes}")
    stacks = work.stacks("out.jfr")

    assert samples_in(stacks, "Events.allocate") == approx(truth["all"], rel=0.05)
    for site in ("small", "medium", "huge"):
        assert samples_in(stacks, f"Events.{site}") == approx(truth[site], rel=0.05), site
    assert work.counter("alloc bytes") == sum(stacks.values())


@from_release(11)
@pytest.mark.parametrize("megabytes", ["1500 1500 0", "1200 0 12000"])
def test_small_buffers_and_many_large_arrays_do_not_bias_the_sampler(work, megabytes):
    flags = "-XX:+UseG1GC -XX:TLABSize=64k -XX:-ResizeTLAB"
    truth = record(work, "alloc=64k", f"{flags} Events allocate {megabytes}")

    assert weight_in(work, "alloc", "Events.small") == approx(truth["small"], rel=0.05)


@from_release(11)
@pytest.mark.parametrize(("interval", "tolerance"), [("16k", 0.15), ("512k", 0.6)])
def test_what_threads_allocated_before_the_start_does_not_count(work, interval, tolerance):
    with work.start("-XX:TLABSize=8k -XX:-ResizeTLAB Events pool") as jvm:
        jvm.command(f"start,alloc={interval},file=out.jfr")
        print(file=jvm.process.stdin, flush=True)
        truth = int(jvm.process.stdout.readline().split()[1])

    assert weight_in(work, "alloc", "Events.medium") == approx(truth, rel=tolerance)


@from_release(11)
def test_without_an_interval_a_flood_of_allocations_is_thinned(work):
    truth = record(work, "alloc", "-Xmn32m Events steady")

    # A machine that is very busy makes no flood.
    unthinned = sum(truth.values()) / (512 << 10)
    assert work.counter("alloc samples") < max(0.8 * unthinned, 4000)
    for site, allocated in truth.items():
        assert weight_in(work, "alloc", f"Events.{site}") == approx(allocated, rel=0.2, abs=100e6)


def test_an_allocation_has_its_class_and_size_and_ends_in_java(work):
    record(work, "alloc=64k", "Events allocate 100 0 100")

    assert {"long[]", "int[]"} <= by_label(work, "alloc", "class").keys()
    small = [stack for stack in work.stacks("out.jfr") if "Events.small" in stack]
    assert all(stack[-3:] == ("Events.main", "Events.allocate", "Events.small") for stack in small)
    assert small and all("JavaMain" in stack for stack in small)
    printed = work.printed("jdk.ObjectAllocationInNewTLAB")
    assert re.search(r"objectClass = long\[\].*\s+allocationSize = 32 bytes", printed)


def test_leaves_escape_analysis_on(work):
    record(work, "alloc=4k", "-Xbatch Events local")
    assert weight_in(work, "alloc", "Events.local") < 200_000_000 * 32 / 100


@from_release(11)
@pytest.mark.parametrize("collector", ["SerialGC", "G1GC", "ZGC"])
def test_a_leak_stands_out(work, collector):
    if (collector, RELEASE) == ("ZGC", 11):
        pytest.skip("it unloads no classes")
    truth = record(work, "live=16k", f"-XX:+Use{collector} Events hold")
    sites = held(work, "live")

    assert [site for site, row in sites.items() if row["likely_leak"]] == ["Events.leak"]
    for name, bytes_held in truth.items():
        assert sites[f"Events.{name}"]["bytes"] == approx(bytes_held, rel=0.15)
    assert sites["Events.handle"]["bytes"] == approx(1000 * 4096, rel=0.4)

    assert int(sites["Events.leak"]["oldest"]) >= 20 > 3 >= int(sites["Events.leak"]["youngest"])
    text = work.hotlens("report", "out.jfr").stdout
    assert re.search(r"likely .* byte\[\] +Events.leak", text)


@from_release(11)
def test_the_last_file_lists_objects_whose_class_thread_and_chunk_are_gone(work):
    truth = record(work, "live=16k,loop=100ms", "Events hold", file="part-%n.jfr")
    files = sorted(work.path.glob("part-*.jfr"), key=lambda path: int(path.stem[5:]))
    assert len(files) > 5

    for source in (files[-1].name, "."):
        stacks = work.stacks(source, "--event", "live")
        assert samples_in(stacks, "Events$Plugin.call") == approx(8 * MEGABYTE, rel=0.01)
        assert samples_in(stacks, "Events.leak") == approx(truth["leak"], rel=0.15)
        assert samples_in(stacks, "<unloaded>") == 0
    assert 'eventThread = "loader"' in work.printed("jdk.OldObjectSample", files[-1].name)


@from_release(11)
def test_a_full_table_keeps_the_estimate(work):
    truth = record(work, "live=4k,memlimit=8m", "Events hold")
    sites = held(work, "live")

    assert sum(row["samples"] for row in sites.values()) <= 1024
    assert work.counter("held samples merged") > 0
    assert sites["Events.leak"]["bytes"] == approx(truth["leak"], rel=0.2)


@from_release(11)
def test_objects_that_no_collection_has_seen_are_not_called_live(work):
    record(work, "live=64k", "-Xmn200m -XX:+UseSerialGC Events allocate 50 0 0")
    assert "no collection has looked at" in work.hotlens("check", "out.jfr", status=None).stdout


@pytest.mark.parametrize("threads", ["platform", pytest.param("virtual", marks=from_release(21))])
@pytest.mark.parametrize("walker", ["vmstructs", "jvmti"])
def test_times_the_waits_for_each_kind_of_lock(work, threads, walker):
    truth = record(work, f"lock,walker={walker}", f"Events contend {threads}")
    classes = by_label(work, "lock", "class")

    for name, waited_ns in truth.items():
        recorded_ns = sum(ns for key, ns in classes.items() if name in key)
        assert 0.19e9 < recorded_ns <= waited_ns, name
    assert not [key for key in classes if "Latch" in key or "Condition" in key]
    assert weight_in(work, "lock:monitor", "Events.onMonitor") > 0.19e9
    assert weight_in(work, "lock:park", "Events.onLock") > 3 * 0.19e9
    assert "monitorClass = Events$Gate" in work.printed("jdk.JavaMonitorEnter")


def test_waits_below_the_threshold_are_sampled_and_not_lost(work):
    truth = record(work, "lock=5ms", "Events often")

    assert work.counter("lock samples") < 1500
    assert weight_in(work, "lock", "Events.waitOften") == approx(truth["Semaphore"], rel=0.2)


def test_matches_frees_in_a_library_that_is_loaded_later(work):
    work.build_library("libevents.so", "events.c")
    record(work, "nativemem=64k", "Events native")
    allocated, unfreed = (work.stacks("out.jfr", "--event", e) for e in ("nativemem", "unfreed"))

    assert samples_in(allocated, "Events.freeBlocks") == approx(400e6, rel=0.05)
    assert samples_in(unfreed, "Events.freeBlocks") == 0
    assert samples_in(unfreed, "Events.leakBlocks") == approx(40e6, rel=0.05)
    assert samples_in(allocated, "Java_Events_growBlock") == 31 * MEGABYTE
    assert samples_in(unfreed, "Java_Events_growBlock") == 16 * MEGABYTE
    assert samples_in(unfreed, "Java_Events_leakHalfOfMapping") == 32 * MEGABYTE
    assert samples_in(unfreed, "leak_on_own_thread") == 4 * MEGABYTE
    assert samples_in(unfreed, "JNI_OnLoad") == 3 * MEGABYTE

    leak = ("Events.useNativeMemory", "Events.leakBlocks", "Java_Events_leakBlocks")
    assert any(stack[-3:] == leak for stack in unfreed)
    assert held(work, "unfreed")["Events.leakBlocks"]["likely_leak"]
    assert by_label(work, "unfreed", "allocator")["mmap"] >= 32 * MEGABYTE


def test_sees_the_jvm_allocate_under_a_preloaded_allocator(work):
    (work / "mapper.c").write_text(
        "#define _GNU_SOURCE\n#include <sys/mman.h>\n"
        "void* mmap64(void* at, size_t size, int protection, int flags, int file, off_t offset) {"
        " return mmap(at, size, protection, flags, file, offset); }"
    )
    work.build_library("libmapper.so", work / "mapper.c")
    preloaded = [sanitizer_environment(work.agent).get("LD_PRELOAD", ""), "./libmapper.so"]
    record(work, "nativemem", "Events buffers", env={"LD_PRELOAD": " ".join(preloaded)})

    assert weight_in(work, "unfreed", "java.nio.ByteBuffer.allocateDirect") >= 10 * MEGABYTE


def test_the_items_of_a_list_do_not_count_as_incomplete_samples(work):
    record(work, "nativemem,jstackdepth=2", "Events buffers")
    assert 0 < work.counter("incomplete: depth limit") <= work.counter("samples")


@pytest.mark.parametrize(
    "mode",
    ["converse 0", "converse 60000", pytest.param("converse-virtual", marks=from_release(21))],
)
def test_measures_sockets(work, mode):
    truth = record(work, "socket=20us", f"Events {mode}")

    assert 20 * 40e6 * 0.9 < weight_in(work, "socket", "Events.request") < truth["time"] * 1.05
    written = weight_in(work, "socket-bytes:write", "Events.request")
    assert written == approx(truth["bytes"], rel=0.05)
    assert f"127.0.0.1:{truth['port']}" in by_label(work, "socket", "peer")
    assert weight_in(work, "socket", "java.nio.file.Files.write") == 0
    assert "bytesWritten" in work.printed("jdk.SocketWrite")


def test_dumps_neither_lose_nor_double(work):
    with work.start(
        "-Xmn16m Events serve", f"start,event=cpu,wall,{EVERY_EVENT},file=out.jfr"
    ) as jvm:
        for _ in range(10):
            time.sleep(0.1)
            jvm.command("dump")
    check = work.json("check", "out.jfr")

    assert check["lost"] == 0
    for name in ("alloc", "lock", "nativemem", "socket"):
        records = sum(event["samples"] for event in check["events"] if event["name"] == name)
        assert records == work.counter(f"{name} samples") > 0, name


def hooked_words(jvm):
    """The words in the JVM's libraries, and the calls in libjvm.so, that lead to the agent."""
    maps = [line.split() for line in Path(f"/proc/{jvm.process.pid}/maps").read_text().splitlines()]
    spans = [(*(int(n, 16) for n in row[0].split("-")), row[1], row[-1]) for row in maps]
    agent = [range(s, e) for s, e, mode, path in spans if "libhotlens" in path and "x" in mode]
    count, code = 0, b""

    with open(f"/proc/{jvm.process.pid}/mem", "rb", buffering=0) as memory:
        for start, end, mode, path in spans:
            if re.search(r"lib(nio|net|java|jvm)\.so", path) and mode.startswith("r"):
                memory.seek(start)
                content = memory.read(end - start)
                if "x" in mode:
                    code += content
                elif "libjvm" not in path:
                    count += sum(word in agent[0] for word in memoryview(content).cast("Q"))
    return count, hash(code)


def test_many_starts_and_stops_leave_the_jvm_as_it_was(work):
    with work.start("-Xms64m -Xmx64m -XX:+AlwaysPreTouch -Xint Events serve") as jvm:
        jvm.command("start,file=out.jfr")
        jvm.command("stop")
        before = hooked_words(jvm)

        def cycle(count):
            for _ in range(count):
                jvm.command(f"start,{EVERY_EVENT},file=out.jfr")
                time.sleep(0.01)
                jvm.command("stop")

        cycle(10)
        megabytes, descriptors = jvm.resident_megabytes(), jvm.count("fd")
        cycle(40)
        assert jvm.count("fd") <= descriptors + 1
        assert jvm.resident_megabytes() < megabytes + 16

        # At a timeout the agent's own thread does the stopping.
        jvm.command(f"start,{EVERY_EVENT},timeout=1s,file=out.jfr")
        assert hooked_words(jvm) != before
        wait_for(lambda: jvm.command("status") == "not running")
        assert hooked_words(jvm) == before


def test_records_on_attach_with_thresholds(work):
    with work.start("Events serve") as jvm:
        events = "alloc=32k,lock=1ms,nativemem=32k,socket"
        work.hotlens(
            "record", "-p", jvm.process.pid, "-e", events, "--duration", "1", "-o", "out.jfr"
        )

    assert "alloc=32768,lock=1000000,nativemem=32768" in work.printed("hotlens.Recording")
    for event in ("alloc", "lock", "nativemem", "unfreed", "socket", "socket-bytes"):
        assert weight_in(work, event, "java.lang.Thread.run") > 0, event


@pytest.mark.skipif(RELEASE >= 11, reason="needs JDK 8")
def test_refuses_live_on_jdk_8(work):
    assert "needs JDK 11" in work.java("start,live,file=out.jfr", "-version", status=1).stderr
