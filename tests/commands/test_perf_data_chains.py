"""Call chains and build ids that come apart from their samples."""

import struct

import perf_file as pf
import pytest
from perf_file import PID, RAW, ROUND, USER_DEFERRED, Event, PerfFile, record, words

IN_KERNEL = 0xFFFF_FFFF_8100_0000
CHAIN = ("main", "outer", "middle", "hot")
NOT_CAPTURED = "[incomplete: stack not captured]"


@pytest.fixture(scope="module")
def built(shared_work):
    shared_work.shell("gcc -O2 -fno-omit-frame-pointer -no-pie chain.c -o app")
    return shared_work


@pytest.fixture(scope="module")
def chain(built):
    """From the leaf on. Each address lies behind a prologue."""
    symbols = pf.symbols_of(built / "app")
    return [symbols[name] + 5 for name in reversed(CHAIN)]


def stacks_of(work, content, *options):
    """Without the marks, and with `K` for a kernel frame."""
    (work / "perf.data").write_bytes(content)
    stacks = {}
    for stack, count in work.stacks(*options).items():
        frames = ["K" if name.startswith("[kernel") else name for name in stack]
        key = tuple(name for name in frames if name in (*CHAIN, "K", NOT_CAPTURED))
        stacks[key] = stacks.get(key, 0) + count
    return stacks


def in_kernel(perf, cookie, **options):
    return perf.sample(pf.CONTEXT_KERNEL, IN_KERNEL, USER_DEFERRED, cookie, **options)


def test_a_deferred_chain_goes_to_each_sample_with_its_cookie(built, chain):
    perf = PerfFile()
    in_user = words(1, chain[0]) + struct.pack("<II", PID, PID)
    in_user += words(30, 0, 1_000_000, 2, USER_DEFERRED, 9)

    content = perf.file(
        perf.map_binary(built / "app"),
        *[in_kernel(perf, 7, time=1 + number) + ROUND for number in range(3)],
        in_kernel(perf, 7, time=5, tid=PID + 1),
        perf.deferred_chain(7, *chain, time=10),
        in_kernel(perf, 7, time=11),
        in_kernel(perf, 8, time=20),
        record(9, in_user, pf.USER),
        perf.deferred_chain(9, chain[0] + 1, *chain[2:], time=31),
    )

    assert stacks_of(built, content) == {
        (*CHAIN, "K"): 4,
        (NOT_CAPTURED, "K"): 2,
        ("main", "outer", "hot"): 1,
    }
    assert built.json("check")["samples"] == 7


def test_a_damaged_deferred_chain_is_reported(work):
    perf = PerfFile()
    (work / "perf.data").write_bytes(perf.file(perf.side_band(22, words(1, 2**40))))

    assert "damaged call chain record" in work.hotlens("report", status=1).stderr


@pytest.mark.parametrize("is_raw", [False, True], ids=["perf 6.0", "perf 6.16"])
def test_the_waits_of_perf_record_off_cpu_count_by_their_time(built, chain, is_raw):
    fields = pf.USUAL_FIELDS | (RAW if is_raw else pf.CALLCHAIN)
    perf = PerfFile([Event(), Event("offcpu-time", config=10, fields=fields, period=1)])
    at_the_end = 2**64 - 2**32

    def wait(frames, nanoseconds):
        if is_raw:
            return perf.raw_wait(*frames, nanoseconds=nanoseconds, event=1, time=at_the_end)
        return perf.sample(*frames, period=nanoseconds, event=1, time=at_the_end)

    running = [perf.sample(*chain, time=time) for time in (10**9, 3 * 10**9)]
    waits = [wait(chain, 5000), wait(chain[2:], 70)]
    content = perf.file(perf.map_binary(built / "app"), *running, *waits)

    assert stacks_of(built, content, "-e", "offcpu-time") == {CHAIN: 5000, CHAIN[:2]: 70}
    assert built.stacks("-e", "offcpu-time", "--time", "..3s").total() == 5070


@pytest.mark.parametrize("jobs", [1, 4])
def test_a_build_id_in_a_pipe_may_come_long_after_its_mapping(built, chain, jobs):
    perf = PerfFile()
    offset, address, size = pf.code_segment_of(built / "app")
    records = [perf.mmap(address, size, "/gone/other-name", offset)]
    records += [perf.sample(1, time=time) + ROUND for time in range(1, 6)]

    build_id = pf.build_id_of(built / "app")
    late = PerfFile(build_ids={"/gone/other-name": build_id}).build_id_records(67)
    records += [*late, perf.sample(*chain, time=9)]

    folder = f"debug/.build-id/{build_id[:2]}"
    built.shell(f"mkdir -p {folder}; cp app {folder}/{build_id[2:]}")
    stacks = stacks_of(built, perf.pipe(*records), "--debug-dir", "debug", "--jobs", jobs)

    assert stacks == {(): 5, CHAIN: 1}
    assert "binary missing" not in built.json("check", "--debug-dir", "debug")["incomplete"]


def test_a_list_of_mappings_that_perf_gave_up_on_is_mentioned(work):
    perf = PerfFile()
    body = struct.pack("<ii", PID, PID) + words(0x1000, 0x1000, 0) + bytes(32) + pf.padded("/a")
    timed_out = perf.side_band(10, body, pf.USER | 1 << 12)
    (work / "perf.data").write_bytes(perf.file(timed_out, perf.sample(1)))

    assert "--proc-map-timeout" in work.hotlens("report").stderr
