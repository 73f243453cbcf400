"""Waiting time, from hotlens's own recordings and from perf's."""

import struct
import time

import perf_file
import pytest
from recording import (
    kernel_setting,
    needs_root,
    perf_sample_count,
    record,
    running,
    with_tracefs,
)

BUILD = "gcc -O2 -g -pthread waits.c -o app"
MILLISECOND = 1_000_000
NO_STACK = "[incomplete: no stack at the switch]"


def milliseconds(stacks, function=None):
    return sum(ns for stack, ns in stacks.items() if function in (None, *stack)) / MILLISECOND


@needs_root
def test_waits_have_the_stack_that_waited(work):
    work.shell(BUILD)
    nap_ms = float(record(work, "--off-cpu", "./app", "compete").stdout)
    sleeping = work.stacks("-e", "off-cpu:sleeping")
    preempted = work.stacks("-e", "off-cpu:preempted")

    assert 400 <= milliseconds(sleeping, "nap") < nap_ms + 1
    assert milliseconds(sleeping, "hot") < 20
    assert milliseconds(preempted, "hot") > 400
    assert perf_sample_count(work) == work.json("check")["samples"]


def test_on_and_off_the_cpu_add_up_to_the_time_that_passed(anybody):
    anybody.shell(BUILD)
    record(anybody, "--off-cpu", "./app")
    on_cpu = anybody.json("report", "-e", "cpu-clock")["events"][0]["weight"]
    off_cpu = anybody.stacks("-e", "off-cpu").total()
    heading = anybody.hotlens("report").stdout

    assert on_cpu == pytest.approx(300 * MILLISECOND, rel=0.15)
    assert off_cpu >= 400 * MILLISECOND
    assert anybody.stacks("-e", "wall").total() == on_cpu + off_cpu
    assert "off-cpu: " in heading
    assert "sleeping" in heading


@pytest.mark.skipif(kernel_setting("perf_event_paranoid") != 2, reason="stacks are allowed")
def test_an_ordinary_user_gets_times_and_no_guessed_stack(nobody):
    nobody.shell(BUILD)
    said = record(nobody, "--off-cpu", "./app", "compete").stderr

    assert set(nobody.stacks("-e", "off-cpu")) == {
        (NO_STACK, "[sleeping]"),
        (NO_STACK, "[preempted]"),
    }
    assert "kernel.perf_event_paranoid=1" in said
    assert "kernel.perf_event_paranoid=1" in nobody.hotlens("check").stdout


def test_a_span_of_time_gets_its_part_of_a_long_wait(work):
    record(work, "--off-cpu", "sleep", "1")
    assert milliseconds(work.stacks("-e", "off-cpu", "--time", "0.4s..0.6s")) == pytest.approx(
        200, abs=11
    )


def test_a_thread_that_sleeps_throughout_is_counted(anybody):
    with running(anybody, "sh", "-c", "echo ready; read line") as sleeper:
        sleeper.stdout.readline()
        started = time.monotonic()
        record(anybody, "--off-cpu", "-p", sleeper.pid, "--duration", "500ms")
        elapsed_ms = 1000 * (time.monotonic() - started)

    assert 480 < milliseconds(anybody.stacks("-e", "off-cpu")) < elapsed_ms


def test_perfs_switch_records_give_times(work):
    work.shell(BUILD)
    nap_ms = float(work.perf_record("--switch-events").stdout)

    assert 400 <= milliseconds(work.stacks("-e", "off-cpu:sleeping"), "[sleeping]") < nap_ms + 300


def perf_sched_switch(work, *options):
    command = ["perf", "record", "-N", "--no-bpf-event", "-e", "sched:sched_switch", *options]
    return work.run(*with_tracefs(*command, "--call-graph", "dwarf", "-o", "perf.data", "./app"))


@needs_root
def test_perfs_sched_switch_gives_stacks(work):
    work.shell(BUILD)
    nap_ms = float(perf_sched_switch(work, "--switch-events").stdout)

    assert 400 <= milliseconds(work.stacks("-e", "off-cpu:sleeping"), "nap") < nap_ms + 1
    assert "-e cpu-clock" in work.hotlens("report", "-e", "wall", status=1).stderr


@needs_root
def test_sched_switch_of_one_process_gives_no_made_up_times(work):
    work.shell(BUILD)
    perf_sched_switch(work)

    assert [event["name"] for event in work.json("check")["events"]] == ["sched:sched_switch"]
    assert "--switch-events" in work.hotlens("check").stdout


def test_sched_switch_of_the_whole_system_gives_times_and_stacks(work):
    raw_field = 1 << 10
    event = perf_file.Event("sched:sched_switch", kind=2, period=1)
    event.fields |= raw_field
    perf = perf_file.PerfFile([event])

    def switch(time, previous, state, following):
        fields = struct.pack("<24xiiq16xii4x", previous, 120, state, following, 120)
        raw = struct.pack("<I", len(fields)) + fields
        return perf.sample(0x1000, time=time * MILLISECOND, tid=previous, branches=raw)

    sleeps, is_preempted = 1, 0x100
    records = [
        switch(1, 11, sleeps, 12),
        switch(4, 12, is_preempted, 11),
        switch(9, 11, sleeps, 12),
    ]
    (work / "perf.data").write_bytes(perf.file(*records))

    assert milliseconds(work.stacks("-e", "off-cpu:sleeping", "--thread", "11")) == 3
    assert milliseconds(work.stacks("-e", "off-cpu:preempted", "--thread", "12")) == 5
    assert milliseconds(work.stacks("-e", "off-cpu")) == 8
    assert NO_STACK not in work.stacks("-e", "off-cpu").frames()
