"""Reading JFR, on files that are written here to hold exactly one thing each."""

import gzip
import random
from collections import Counter

import pytest
from jfr_file import ASYNC_PROFILER, HOTLENS, JAVA_PROFILER, Chunk, example_with_code, frame, native

CPU = "jdk.ExecutionSample"


def write(work, *parts):
    (work / "a.jfr").write_bytes(b"".join(map(bytes, parts)))


def folded(work, *options):
    return {";".join(stack): count for stack, count in work.stacks("a.jfr", *options).items()}


def random_chunk(seed, **options):
    """Returns the chunk, and its stacks."""
    choices = random.Random(seed)
    names = ["a.B.run", "a.B$C.<init>", "é.Größe.größer", "日本.語.名", "X.\U0001d400"]
    chunk = Chunk(seed=seed, **options).setting(CPU, "period", "10 ms")
    stacks = Counter()

    for index in range(40):
        stack = tuple(choices.choices(names, k=choices.randint(1, 12)))
        kinds = ["Interpreted", "JIT compiled", "Inlined"]
        frames = [frame(*name.rsplit(".", 1), kind=choices.choice(kinds)) for name in stack]

        chunk.sample(frames, at_s=choices.uniform(0, 10))
        stacks[stack] += 1
        if index % 8 == 7:
            chunk.flush()
    return chunk, stacks


@pytest.mark.parametrize("seed", range(8))
def test_joined_chunks_add_up_whatever_their_ids_keys_and_strings(work, seed):
    parts = [random_chunk(seed * 10 + index) for index in range(1 + seed)]
    write(work, *(chunk for chunk, _ in parts))

    assert work.stacks("a.jfr") == sum((stacks for _, stacks in parts), Counter())
    outputs = {work.hotlens("report", "a.jfr", "--jobs", jobs).stdout for jobs in (1, 2, 5)}
    assert len(outputs) == 1


def test_frame_types_whose_keys_differ_only_in_their_high_bits(work):
    (work / "a.jfr").write_bytes(bytes(example_with_code()))

    rows = work.json("report", "a.jfr", "--no-inlines")["rows"]
    assert {row["name"] for row in rows} == {"A.outer", "copy"}


def test_each_chunk_has_its_own_clock(work):
    early = Chunk(seed=1, frequency=3 * 10**9).sample(["A.first"]).sample(["A.second"], at_s=4)
    late = Chunk(JAVA_PROFILER, seed=2, start_s=1020, frequency=10**6)
    write(work, late.sample(["B.third"], "datadog.ExecutionSample", at_s=5), early)

    assert folded(work) == {"A.first": 1, "A.second": 1, "B.third": 1}
    assert folded(work, "--time", "3.9s..4.1s") == {"A.second": 1}
    assert folded(work, "--time", "24.9s..25.1s") == {"B.third": 1}


def test_a_large_chunk_is_the_same_with_any_number_of_workers(work):
    chunk = Chunk()
    parts = []
    for index in range(70_000):
        chunk.sample([f"A.m{index % 200}", f"B.m{index // 200}"])
        parts.append(chunk.body)
        chunk.body = b""
    chunk.body = b"".join(parts)
    write(work, chunk)

    expected = {f"A.m{a};B.m{b}": 1 for a in range(200) for b in range(350)}
    assert folded(work, "--jobs", 1) == folded(work, "--jobs", 4) == expected


def test_a_cut_anywhere_keeps_the_whole_chunks_and_invents_nothing(work):
    (first, kept), (last, rest) = random_chunk(1), random_chunk(2)
    first, last = bytes(first), bytes(last)
    totals = []

    for size in [1, 4, 67, 68, *range(69, len(last), len(last) // 25), len(last) - 1]:
        write(work, first, last[:size])
        assert "cut short" in work.hotlens("report", "a.jfr").stderr

        stacks = work.stacks("a.jfr")
        assert kept <= stacks <= kept + rest
        totals.append(stacks.total())

    assert totals == sorted(totals)
    assert (totals[0], totals[-1]) == (40, 80)


def test_a_cut_chunk_counts_the_samples_whose_stacks_are_gone(work):
    chunk = Chunk().sample(["A.kept"]).flush().sample(["A.gone"]).sample(["A.kept"])
    write(work, bytes(chunk)[:-1])

    assert folded(work) == {"A.kept": 2}
    assert work.json("check", "a.jfr")["lost"] == 1


@pytest.mark.parametrize("damage", ["cut", "stray bytes", "bad event"])
def test_chunks_after_a_damaged_one_are_read(work, damage):
    broken = bytes(Chunk().sample(["A.first"]))
    broken = {
        "cut": broken[:100],
        "stray bytes": broken + b"the start of a flush",
        "bad event": broken[:68] + bytes(4) + broken[72:],
    }[damage]
    write(work, broken, Chunk().sample(["A.second"]))

    assert folded(work)["A.second"] == 1
    assert ("A.first" in folded(work)) == (damage == "stray bytes")
    assert len(work.json("check", "a.jfr")["warnings"]) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"FLR\0", "cut short"),
        (b"FLR\0\0\0\0\x09" + bytes(100), "version 0.9"),
        (bytes(Chunk().sample(["A.b"]))[:200], "no metadata"),
        (bytes(Chunk().sample(["A.b"]))[:-5], "ends before the stacks"),
        (bytes(Chunk()), "holds no samples"),
        (gzip.compress(bytes(Chunk()))[:12], "cut short"),
        (gzip.compress(bytes(Chunk()))[:-8] + bytes(8), "damaged gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_the_cause(work, content, cause):
    write(work, content)
    error = work.hotlens("report", "a.jfr", status=1).stderr
    assert "a.jfr" in error
    assert cause in error


def test_random_damage_never_crashes(work):
    choices = random.Random(1)
    whole = bytes(random_chunk(3)[0])

    for _ in range(60):
        content = bytearray(whole)
        for _ in range(choices.randint(1, 4)):
            content[choices.randrange(len(content))] = choices.randrange(256)
        write(work, content)
        assert work.hotlens("report", "a.jfr", "--by", "line", status=None).returncode in (0, 1)


def test_gzip_is_read_in_members_from_a_pipe_and_when_cut(work):
    (first, some), (last, more) = random_chunk(1), random_chunk(2)
    packed = gzip.compress(bytes(first)) + gzip.compress(bytes(last))

    piped = work.hotlens("export", "-", input=packed, text=False).stdout
    write(work, packed)
    assert work.stacks("a.jfr") == some + more
    assert piped.decode() == work.hotlens("export", "a.jfr").stdout

    write(work, packed[:-300])
    assert some <= work.stacks("a.jfr") < some + more
    assert "gzip data is cut short" in work.hotlens("report", "a.jfr").stderr


def test_gzip_is_read_around_perf_data_too(work):
    work.perf_record("-e page-faults/period=5/u", "true")
    (work / "packed").write_bytes(gzip.compress((work / "perf.data").read_bytes()))
    assert work.stacks("packed") == work.stacks("perf.data")


def test_the_jdk_events_have_their_weights(work):
    chunk = Chunk(frequency=2 * 10**9).setting(CPU, "period", "9 ms").sample(["A.cpu"])
    chunk.sample(["A.small"], "jdk.ObjectAllocationInNewTLAB", allocationSize=24, tlabSize=5000)
    chunk.sample(["A.large"], "jdk.ObjectAllocationOutsideTLAB", allocationSize=70_000)
    chunk.sample(["A.again"], "jdk.ObjectAllocationSample", weight=75_000)
    chunk.sample(["A.monitor"], "jdk.JavaMonitorEnter", duration=600)
    for name, holder in [("lock", "ReentrantLock$NonfairSync"), ("idle", "Condition")]:
        parked = "java/util/concurrent/locks/" + holder
        chunk.sample([f"A.{name}"], "jdk.ThreadPark", duration=80, parkedClass=parked)
    write(work, chunk)

    assert folded(work, "--weights") == {"A.cpu": 9_000_000}
    assert folded(work, "-e", "alloc") == {"A.small": 5000, "A.large": 70_000}
    assert folded(work, "-e", "other-alloc") == {"A.again": 75_000}
    assert folded(work, "-e", "lock") == {"A.monitor": 300, "A.lock": 40}
    assert folded(work, "-e", "lock:park") == {"A.lock": 40}
    assert folded(work, "-e", "park") == {"A.idle": 40}


def test_cpu_time_samples_outrank_execution_samples(work):
    chunk = Chunk().sample(["A.old"]).sample(["A.new"], "jdk.CPUTimeSample", samplingPeriod=123)
    write(work, chunk.event("jdk.CPUTimeSamplesLost", lostSamples=3))

    assert folded(work, "--weights") == {"A.new": 123}
    assert work.json("check", "a.jfr")["lost"] == 3


def test_async_profiler_events_have_their_weights(work):
    chunk = Chunk(ASYNC_PROFILER).setting(CPU, "interval", "1000").setting(CPU, "wall", "5000")
    chunk.setting("profiler.Malloc", "nativemem", "4096")
    chunk.sample(["A.cpu"], state="STATE_DEFAULT").sample(["A.runs"])
    chunk.sample(["A.sleeps"], "profiler.WallClockSample", state="STATE_SLEEPING", samples=7)
    chunk.sample(["A.few"], "profiler.Malloc", size=8).sample(
        ["A.many"], "profiler.Malloc", size=9000
    )
    write(work, chunk)

    assert folded(work, "--weights") == {"A.cpu": 1000}
    assert folded(work, "-e", "wall") == {"A.runs": 1, "A.sleeps": 7}
    assert folded(work, "-e", "wall:sleeping", "--weights") == {"A.sleeps": 35_000}
    assert folded(work, "-e", "nativemem") == {"A.few": 4096, "A.many": 9000}
    assert work.json("check", "a.jfr")["samples"] == 5


def test_java_profiler_events_have_their_weights_and_count_once(work):
    chunk = Chunk(JAVA_PROFILER).setting("datadog.MethodSample", "interval", "100")
    chunk.sample(["A.cpu"], "datadog.ExecutionSample", weight=2)
    chunk.sample(["A.wall"], "datadog.MethodSample", state="PARKED", weight=3)
    chunk.sample(["A.alloc"], "datadog.ObjectSample", size=24, weight=2.5)
    write(work, Chunk().event("jdk.JVMInformation", pid=42).sample(["A.jdk"]), chunk)

    assert folded(work, "--pid", 42) == {"A.cpu": 2}
    assert folded(work, "-e", "other-cpu") == {"A.jdk": 1}
    assert folded(work, "-e", "wall:sleeping", "--weights") == {"A.wall": 300}
    assert folded(work, "-e", "alloc") == {"A.alloc": 60}


def test_a_run_of_wall_samples_is_spread_over_its_time(work):
    chunk = Chunk(ASYNC_PROFILER)
    run = {"samples": 4_000_000_000, "timeSpan": chunk.ticks(10)}
    write(work, chunk.sample(["A.sleeps"], "profiler.WallClockSample", **run))

    assert folded(work) == {"A.sleeps": 4_000_000_000}
    assert folded(work, "--time", "2s..5s")["A.sleeps"] == pytest.approx(1.2e9, rel=0.03)


def test_only_the_last_list_of_live_objects_counts(work):
    def listing(size):
        return Chunk(ASYNC_PROFILER).sample(["A.keep"], "profiler.LiveObject", allocationSize=size)

    write(work, listing(100), listing(300))
    assert folded(work) == {"A.keep": 300}


def test_stacks_that_do_not_reach_the_entry_say_why(work):
    chunk = Chunk(ASYNC_PROFILER).sample(["A.deep"], truncated=True).sample([])
    chunk.sample([native("break_interpreted"), "A.broken"]).sample([native("GC_active")])
    chunk.sample([native("malloc", "libc.so.6")])
    chunk.sample([native("clone3", "libc.so.6"), native("stale_jmethodID")])
    chunk.sample([native("unknown"), native("_start", "java")])
    write(work, chunk)

    assert folded(work) == {
        "[incomplete: depth limit];A.deep": 1,
        "[incomplete: stack not captured];[unknown]": 2,
        "[incomplete: bad Java frame];A.broken": 1,
        "[incomplete: call chain ended];malloc": 1,
        "clone3;<unloaded>": 1,
        "_start": 1,
    }
    text = work.hotlens("check", "a.jfr").stdout
    assert "jstackdepth" in text
    assert "perf record" not in text


def test_java_frames_have_lines_files_parameters_and_inlining(work):
    outer = frame("com/acme/Shop$Till", "add", 12, descriptor="(I[[Ljava/lang/String;J)V")
    write(work, Chunk().sample([outer, frame("java/util/HashMap", "get", 556, "Inlined")]))

    assert "HashMap.java:556" in work.hotlens("report", "a.jfr", "--by", "line").stdout
    by_file = work.hotlens("report", "a.jfr", "--by", "file", "--sort", "total").stdout
    assert "com/acme/Shop.java" in by_file
    assert folded(work, "--no-inlines", "--full-names") == {
        "com.acme.Shop$Till.add(int, java.lang.String[][], long)": 1
    }


def test_the_agents_native_frames_use_the_build_that_ran_or_else_the_recorded_name(work):
    (work / "a.c").write_text("""
        static inline __attribute__((always_inline)) int inner(volatile int* p) { return *p; }
        int outer(int* p) { return inner(p); }""")
    work.shell("gcc -O2 -g -fcf-protection=none -shared -Wl,--build-id=0xabcdef01 a.c -o liba.so")
    address = int(work.shell("nm liba.so | grep ' outer'").split()[0], 16)

    def stacks_with(build_id):
        chunk = Chunk(HOTLENS).event("hotlens.Recording", pid=1, cpuEvent="cpu", cpuInterval=10)
        module = {"path": str(work / "liba.so"), "buildId": build_id}
        chunk.sample(["A.b", chunk.code("recorded", "native", module=module, address=address)])
        chunk.sample([chunk.code("[incomplete: continuation]", "incomplete"), "A.c"], truncated=1)
        write(work, chunk.event("hotlens.Counter", name="lost: storage full", value=5))
        return folded(work)

    assert stacks_with("abcdef01") == {"A.b;outer;inner": 1, "[incomplete: continuation];A.c": 1}
    assert stacks_with("12345678")["A.b;recorded"] == 1

    text = work.hotlens("check", "a.jfr").stdout
    assert "lost: storage full: 5" in text
    assert "Lost: 5 samples" in text


def test_no_java_file_is_claimed_beside_another_language(work):
    write(work, Chunk().sample([frame("scala/Option", "map"), frame("acme/Shop", "add", 12)]))
    assert "Shop:12" in work.hotlens("report", "a.jfr", "--by", "line").stdout


@pytest.mark.parametrize("is_attached", [False, True])
def test_code_from_before_an_attach_is_said_to_have_coarse_lines(work, is_attached):
    chunk = Chunk(HOTLENS).event("hotlens.Recording", cpuInterval=1000, attached=is_attached)
    (work / "a.jfr").write_bytes(bytes(chunk.sample(["A.b"])))

    assert ("DebugNonSafepoints" in work.hotlens("check", "a.jfr").stdout) == is_attached


def test_odd_characters_in_names_stay_text(work):
    write(work, Chunk().sample([frame("A", 'b\\"<T>;\x01\x1b[2J\udcff')]))

    assert folded(work) == {'A.b\\"<T>:\\x01\\x1b[2J\\xff': 1}
    assert "\x1b" not in work.hotlens("report", "a.jfr").stdout
    assert work.json("report", "a.jfr")


def test_chunks_share_a_method_only_if_all_of_it_agrees(work):
    def chunk_with(path="/absent/liba.so", address=9, name="f", holder="A", descriptor="()V"):
        chunk = Chunk(HOTLENS).event("hotlens.Recording", pid=1, cpuEvent="cpu", cpuInterval=1000)
        leaf = chunk.code(name, "native", module={"path": path}, address=address)
        return chunk.sample([frame(holder, "run", descriptor=descriptor), leaf])

    changes = [{"path": "/absent/libb.so"}, {"address": 99, "name": "g"}, {"holder": "B"}]
    changes += [{"descriptor": "(I)V"}, {}]
    write(work, chunk_with(), *(chunk_with(**change) for change in changes))

    rows = work.json("report", "a.jfr", "--jobs", "1")["rows"]
    assert {(row["full_name"], row["module"]): row["total"][0]["samples"] for row in rows} == {
        ("A.run()", "[java]"): 4,
        ("A.run(int)", "[java]"): 1,
        ("B.run()", "[java]"): 1,
        ("f", "liba.so"): 4,
        ("f", "libb.so"): 1,
        ("g", "liba.so"): 1,
    }
