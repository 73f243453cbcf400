"""The forms of perf.data: from the installed perf where it can write them, else made by hand."""

import struct

import perf_file as pf
import pytest
from perf_file import CONTEXT_KERNEL, PID, ROUND, Event, PerfFile, record, words

PLAIN = "gcc -O2 -g chain.c -o app"
CHAIN = ("main", "outer", "middle", "hot")


def read(work, data, *arguments):
    (work / "perf.data").write_bytes(data)
    return work.stacks(*arguments)


def leaves(stacks):
    """Sample counts by leaf."""
    return {
        leaf: round(stacks.share(lambda s, n=leaf: s[-1] == n) * stacks.total())
        for *_, leaf in stacks
    }


def perf_sample_count(work, name="perf.data"):
    return len(work.run("perf", "script", "-i", name, "-G", "-F", "event").stdout.split())


def test_a_compressed_recording_has_all_its_samples(work):
    work.shell(PLAIN)
    work.perf_record("-z -F 9999")

    stacks = work.stacks()
    assert stacks.total() == perf_sample_count(work)
    assert stacks.share_ending(*CHAIN) > 0.9


@pytest.mark.parametrize("is_aligned", [False, True])
def test_records_may_span_compressed_records_and_rounds(work, is_aligned):
    perf = PerfFile()
    samples = [perf.sample(0x1000 + time % 7, time=time) for time in range(1, 30_001)]
    data = b"".join([perf.mmap(0x1000, 0x1000, "/lib"), *samples])
    chunks = [chunk + ROUND for chunk in pf.compressed(data, 1001, is_aligned)]

    assert read(work, perf.file(*chunks)) == read(work, perf.file(data))
    assert work.json("check")["samples"] == 30_000


def test_a_recording_without_samples_says_so(work):
    (work / "perf.data").write_bytes(PerfFile().file(ROUND))

    assert "holds no samples" in work.hotlens("report", status=1).stderr
    assert work.json("check")["samples"] == 0


@pytest.mark.parametrize("options", ["-o -", "-z -o -", "-o perf.data"])
def test_a_pipe_gives_what_the_file_gives(work, options):
    work.shell(PLAIN)
    with (work / "stream").open("wb") as stream:
        work.perf_record(options, stdout=stream)
    name = "stream" if options.endswith("-") else "perf.data"

    piped = work.shell(f"cat {name} | {work.program} export -")
    assert piped == work.hotlens("export", name).stdout
    assert work.stacks(name).share_ending(*CHAIN) > 0.9


@pytest.mark.parametrize("options", ["--threads", "--threads -z"])
def test_a_directory_larger_than_the_memory_budget_is_read_whole(work, options):
    work.shell("gcc -O2 -g -pthread threads.c -o app")
    work.perf_record(f"{options} -F 20000 --call-graph dwarf,65528 -m 64M")

    stacks = work.stacks("--jobs", "1")
    assert stacks.total() == work.json("check", "perf.data/data")["samples"] > 1200
    assert stacks.share(lambda stack: stack[-1] == "hot") > 0.9


@pytest.mark.parametrize("shape", [PerfFile.file, PerfFile.pipe])
def test_unknown_parts_are_skipped_and_mentioned_once(work, shape):
    perf = PerfFile([Event(size=256)])
    unknown = [record(kind, bytes(40)) for kind in (40, 120, 120, 120)]
    (work / "perf.data").write_bytes(shape(perf, perf.sample(1), *unknown, perf.sample(2)))

    check = work.json("check")
    assert check["samples"] == 2
    assert check["oddities"] == {
        "records of unknown type 40, skipped": 1,
        "records of unknown type 120, skipped": 3,
    }


def test_data_that_follows_a_record_is_not_taken_for_records(work):
    perf = PerfFile()
    decoy = perf.sample(3)
    tracing = record(66, struct.pack("<II", len(decoy), 0)) + decoy
    auxtrace = record(71, words(len(decoy), 0, 0, 0, 0)) + decoy

    assert read(work, perf.pipe(tracing, perf.sample(1), auxtrace, perf.sample(2))).total() == 2


@pytest.mark.parametrize(
    ("branch_type", "expected"),
    [
        (pf.BRANCH_CALL_STACK | pf.BRANCH_HW_INDEX, ("lib+0x30", "lib+0x20", "lib+0x10")),
        (pf.BRANCH_ANY | pf.BRANCH_HW_INDEX, ("lib+0x50", "lib+0x10")),
    ],
)
def test_branches_are_a_stack_only_in_call_stack_mode(work, branch_type, expected):
    fields = pf.USUAL_FIELDS | pf.CALLCHAIN | pf.BRANCH_STACK
    perf = PerfFile([Event(fields=fields, branch_type=branch_type)])
    branches = words(2, 99, 0x1020, 0x1000, 0, 0x1030, 0x1018, 0)
    sample = perf.sample(0x1010, 0x1051, branches=branches)

    (stack,) = read(work, perf.file(perf.mmap(0x1000, 0x1000, "/lib"), sample))
    assert stack == ("[incomplete: binary missing]", *expected)


def test_a_group_costs_each_event_its_change_since_the_last_read(work):
    shared = {"fields": pf.USUAL_FIELDS | pf.READ | pf.CALLCHAIN, "read_format": 4 | 8, "kind": 0}
    perf = PerfFile(
        [Event("cycles", **shared), Event("instructions", config=1, period=0, **shared)]
    )
    records = [perf.mmap(0x1000, 0x1000, "/lib")]
    cycles = instructions = 0
    for time in range(1, 41):
        cycles += 1000
        instructions += 2500 if time % 2 else 500
        counters = words(2, instructions, 2, cycles, 1)
        records.append(perf.sample(0x1000 + time % 2, time=time, counters=counters))

    assert leaves(read(work, perf.file(*records), "-e", "instructions")) == {
        "lib+0x0": 10_000,
        "lib+0x1": 50_000,
    }
    assert {row["name"]: row["ratios"] for row in work.json("report")["rows"]} == {
        "lib+0x0": [0.5],
        "lib+0x1": [2.5],
    }
    assert "IPC" in work.hotlens("report").stdout
    assert work.json("check")["samples"] == 40


def test_a_real_group_gives_both_events_the_same_time(work):
    work.shell(PLAIN)
    work.perf_record("-e '{cpu-clock,task-clock}:Su'")

    leader, member = work.json("report")["events"]
    assert member["weight"] == pytest.approx(leader["weight"], rel=0.05)
    assert member["weight"] > 200e6


def test_events_are_found_by_their_plain_names_on_every_kind_of_core(work):
    names = ["dummy:HG", "cpu_core/cycles:ppp/", "cpu_atom/cycles:ppp/", "cpu-clock:u"]
    perf = PerfFile([Event(name, kind=0) for name in names])
    data = perf.file(*(perf.sample(1, event=event) for event in (1, 1, 2, 3)))

    assert read(work, data).total() == 3
    assert read(work, data, "-e", "cycles").total() == 3
    assert read(work, data, "-e", "cpu_atom").total() == 1
    assert read(work, data, "-e", "cpu-clock").total() == 1
    assert [event["samples"] for event in work.json("check")["events"]] == [0, 2, 1, 1]
    assert "cpu-clock:u (1 sample)" in work.hotlens("report", "-e", "cpu-clock:k", status=1).stderr


def test_shares_go_by_period(work):
    perf = PerfFile()
    samples = [perf.sample(0x1000, period=100)] * 3 + [perf.sample(0x1001, period=900)]
    data = perf.file(perf.mmap(0x1000, 0x1000, "/lib"), *samples)

    assert leaves(read(work, data, "--weights")) == {"lib+0x0": 300, "lib+0x1": 900}
    assert work.json("report")["rows"][0]["self"] == [{"samples": 1, "weight": 900, "share": 0.75}]


def test_an_event_sampled_at_a_rate_is_exported_by_its_periods(work):
    work.shell("gcc -O2 events.c -o app")
    work.perf_record("-e page-faults:u")

    assert work.stacks().total() == work.json("report")["events"][0]["weight"]


def test_a_clock_recorded_without_periods_still_gives_time(work):
    work.shell(PLAIN)
    work.perf_record("--no-period")

    assert work.json("report")["events"][0]["weight"] == pytest.approx(250e6, rel=0.3)


def test_a_mapping_stored_a_round_after_its_sample_still_applies(work):
    perf = PerfFile()
    data = perf.file(
        *(perf.mmap(0x1000, 0x1000, "/old", time=1), perf.sample(0x1000, time=5), ROUND),
        *(perf.sample(0x1000, time=20), ROUND),
        *(perf.mmap(0x1000, 0x1000, "/new", time=10), perf.sample(0x1000, time=8), ROUND),
    )

    assert leaves(read(work, data)) == {"old+0x0": 2, "new+0x0": 1}


def test_code_loaded_on_one_cpu_and_run_on_another_is_named(work):
    work.shell(
        "gcc -O2 -shared -fPIC -DWORK=loaded plugin.c -o plugin.so; gcc -O2 hop_and_load.c -o app"
    )
    work.perf_record()

    assert work.stacks().share_ending("main", "entry", "loaded") > 0.9


def test_a_mapping_replaces_only_the_part_that_it_covers(work):
    perf = PerfFile()
    data = perf.file(
        perf.mmap(0x1000, 0x4000, "/big", offset=0x10000),
        perf.mmap(0x2000, 0x1000, "/small"),
        perf.mmap(0x4000, 0x1000, "/data", misc=pf.USER | 1 << 13),
        *(perf.sample(address) for address in (0x1008, 0x2008, 0x3008, 0x4008)),
    )

    assert set(leaves(read(work, data))) == {"big+0x10008", "small+0x8", "big+0x12008", "[unknown]"}


def test_mappings_follow_fork_and_exec_and_outlive_the_main_thread(work):
    work.shell(
        "gcc -O2 -no-pie -pthread life_cycle.c -o app;"
        "gcc -O2 -no-pie -DWORK=after_exec exec.c -o next"
    )
    work.perf_record()

    stacks = work.stacks()
    for frames in (
        ("survivor", "after_main_ended"),
        ("survivor", "in_child"),
        ("main", "after_exec"),
    ):
        assert stacks.share_ending(*frames) > 0.2
    assert sorted(row["name"] for row in work.json("report", "--by", "process")["rows"]) == [
        "app",
        "app",
        "next",
    ]


def test_a_reused_pid_is_another_process(work):
    perf = PerfFile()
    data = perf.file(
        *(perf.comm("first"), perf.mmap(0x1000, 0x1000, "/first"), perf.sample(0x1000, time=1)),
        perf.task(4, PID, PID, 1, time=2),
        perf.sample(0x1000, time=3),
        *(
            perf.comm("parent", pid=7),
            perf.task(7, PID, PID, 7, time=4),
            perf.sample(0x1000, time=5),
        ),
    )

    assert leaves(read(work, data)) == {"first+0x0": 2, "[unknown]": 1}
    assert [row["name"] for row in work.json("report", "--by", "process")["rows"]] == [
        "first",
        "parent",
    ]


def test_losses_are_counted_once(work):
    perf = PerfFile()
    lost_in_buffer = perf.side_band(2, words(1, 30), time=5)
    lost_by_hardware = perf.side_band(13, words(4), time=6)
    final_total = perf.side_band(13, words(32))
    throttle = perf.side_band(5, words(7, 1, 1), time=7)
    data = perf.file(perf.sample(1), lost_in_buffer, lost_by_hardware, throttle, final_total)
    (work / "perf.data").write_bytes(data)

    check = work.json("check")
    assert (check["lost"], check["throttles"]) == (36, 1)
    assert "97.3% of samples were lost" in work.hotlens("report").stderr


def test_a_kernel_thread_is_whole_without_user_frames(work):
    perf = PerfFile()
    (stack,) = read(
        work, perf.file(perf.sample(CONTEXT_KERNEL, 0xFFFF0010, 0xFFFF0021, pid=0, tid=0))
    )

    assert stack == ("[kernel]+0xffff0020", "[kernel]+0xffff0010")


def test_build_ids_in_mapping_records_identify_the_binary(work):
    work.shell(PLAIN)
    work.perf_record("--buildid-mmap -z")
    work.shell("mkdir moved; mv app moved/; gcc -O1 chain.c -o app")

    assert "hot" not in work.stacks().frames()
    assert work.stacks("--debug-dir", "moved").share_ending(*CHAIN) > 0.9


def test_hundreds_of_processes_share_one_module_and_one_warning(work):
    recording = PerfFile()
    pids = range(PID, PID + 500)
    records = [recording.mmap(0x1000, 0x1000, "/absent/compiler", pid=pid) for pid in pids]
    records += [recording.sample(0x1100, pid=pid) for pid in pids]
    (work / "perf.data").write_bytes(recording.file(*records))

    assert [module["path"] for module in work.json("check")["modules"]] == ["/absent/compiler"]
    assert len(work.hotlens("report").stderr.splitlines()) == 1
