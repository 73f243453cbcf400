"""Who is sampled, how often, and what the program notices of it."""

import os
import re
import signal
from pathlib import Path

import pytest
from running_jvm import samples_in

PARANOIA = Path("/proc/sys/kernel/perf_event_paranoid").read_text().strip()
DENY_PERF = ["strace", "-f", "--seccomp-bpf", "-o", "/dev/null", "-e", "perf_event_open"]
DENY_PERF += ["-e", "inject=perf_event_open:error=EACCES"]


@pytest.mark.parametrize("options", ["event=cpu", "event=ctimer", "walker=jvmti"])
def test_equal_threads_get_the_samples_that_their_time_is_due(work, options):
    stacks = work.profile("Scenarios twoAmongMany", f"{options},interval=1ms")

    assert samples_in(stacks, "Scenarios.first") == pytest.approx(500, rel=0.25)
    assert samples_in(stacks, "Scenarios.second") == pytest.approx(500, rel=0.25)
    is_biased = "safepointBiased = true" in work.printed("hotlens.Recording")
    assert is_biased == (options == "walker=jvmti")


def test_falls_back_to_timers_and_says_so(work):
    done = work.java("start,interval=1ms,file=out.jfr", "Scenarios spin", prefix=DENY_PERF)

    assert "perf_event_paranoid" in done.stderr
    assert 'cpuMechanism = "timer"' in work.printed("hotlens.Recording")
    assert samples_in(work.stacks("out.jfr"), "Scenarios.spin") == pytest.approx(500, rel=0.25)


@pytest.mark.skipif(PARANOIA != "2", reason="needs a kernel that allows only user code")
def test_samples_user_code_by_perf_events_without_privileges(work):
    prefix = ["setpriv", "--bounding-set=-perfmon,-sys_admin"] if os.getuid() == 0 else []
    stacks = work.profile("Scenarios spin", prefix=prefix)

    assert re.search(r'"perf".*userOnly = true', work.printed("hotlens.Recording"), re.DOTALL)
    assert samples_in(stacks, "Scenarios.spin") == pytest.approx(500, rel=0.25)


def test_samples_a_perf_event_by_name(work):
    stacks = work.profile("Scenarios touchPages", "event=page-faults")

    assert 'cpuEvent = "page-faults"' in work.printed("hotlens.Recording")
    assert samples_in(stacks, "java.nio.ByteBuffer.allocateDirect") >= 16


def test_includes_the_threads_of_the_collector_and_the_compilers(work):
    stacks = work.profile("-XX:+UseParallelGC ClassChurn", "interval=500us")

    assert samples_in(stacks, "CompileBroker::compiler_thread_loop") > 0
    assert samples_in(stacks, "VMThread::run") > 0


def test_weighs_a_crowd_of_idle_threads_right(work):
    with work.start("Scenarios crowd 1000") as jvm:
        jvm.command("start,wall=20ms,timeout=2s,file=out.jfr")
        while jvm.command("status") != "not running":
            pass

    idle = samples_in(work.stacks("out.jfr"), "Scenarios.idle")
    assert idle == pytest.approx(1000 * 100, rel=0.2)
    assert samples_in(work.stacks("out.jfr"), "[incomplete: bad unwind table]") < 10
    assert "STATE_SLEEPING" in work.printed("profiler.WallClockSample")


def test_the_wall_clock_leaves_blocking_calls_alone(jni_work):
    output = jni_work.java("start,wall=2ms,file=out.jfr", "Scenarios blockingCalls").stdout

    assert 395 <= int(re.search(r"accept_ms=(\d+)", output)[1]) < 1000
    # Each sleep meets about 15 ticks. Only one that finds the thread awake can interrupt it.
    assert int(re.search(r"interrupted=(\d+)", output)[1]) <= 3
    assert samples_in(jni_work.stacks("out.jfr"), "Scenarios.interruptedSleeps") > 80


@pytest.mark.parametrize(
    ("option", "number"),
    [
        ("jfr", signal.SIGPROF),
        ("jfr", signal.SIGVTALRM),
        ("jfr", signal.SIGSTKFLT),
        ("event=ctimer,wall=5ms", signal.SIGSTKFLT),
        ("signal=27", signal.SIGPROF),
    ],
)
def test_the_program_gets_its_own_signals_and_no_others(jni_work, option, number):
    options = f"start,{option},interval=1ms,file=out.jfr"

    assert "signals=50\n" in jni_work.java(options, f"Scenarios ownSignals {number:d}").stdout
    assert samples_in(jni_work.stacks("out.jfr"), "Scenarios.countOwnSignals") > 50


@pytest.mark.parametrize("allocator", ["", "libjemalloc.so.2", "libtcmalloc_minimal.so.4"])
def test_samples_short_native_threads_inside_malloc(jni_work, allocator):
    if allocator and "libasan" in jni_work.run("ldd", jni_work.agent).stdout:
        pytest.skip("AddressSanitizer brings its own allocator")

    options = "start,interval=100us,file=out.jfr"
    preload = {"LD_PRELOAD": allocator} if allocator else {}

    assert jni_work.java(options, "Scenarios malloc", env=preload).stderr == ""
    assert samples_in(jni_work.stacks("out.jfr"), "allocate_briefly") > 200
