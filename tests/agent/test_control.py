"""Starting, stopping and ending, and the files that they leave."""

import re
import resource
import signal
import time

import pytest
from running_jvm import samples_in, wait_for


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("start,interval=soon", "bad option 'interval=soon'"),
        ("start,event=cycels", "unknown event 'cycels'"),
        ("start,file=missing/out.jfr", "cannot create missing/out.jfr: No such file"),
        ("start,flamegraph", "hotlens export out.jfr --format html"),
    ],
)
def test_a_bad_launch_stops_the_jvm_with_the_cause(work, options, message):
    assert message in work.java(options, "-version", status=1).stderr


def test_answers_an_attacher(work):
    with work.start("Scenarios serve") as jvm:
        assert re.fullmatch(r"\d+\.\d+\.\d+", jvm.command("version"))
        assert jvm.command("status") == "not running"
        assert "no recording" in jvm.command("stop", expect="error")
        assert "unknown option" in jvm.command("start,nonsense", expect="error")

        jvm.command("start,interval=1ms")
        assert "already running" in jvm.command("start", expect="error")
        wait_for(lambda: re.search(r"running .* cpu, \d{3,} samples", jvm.command("status")))

        assert "add file=PATH" in jvm.command("stop", expect="error")
        jvm.command("dump,file=early.jfr")
        assert "cannot create" in jvm.command("stop,file=missing/out.jfr", expect="error")
        jvm.command("stop,file=out.jfr")

    early, late = (samples_in(work.stacks(f), "Scenarios.burn") for f in ("early.jfr", "out.jfr"))
    assert 0 < early <= late
    assert "attached = true" in work.printed("hotlens.Recording")
    assert 'sampledThread = "busy \U0001f600"' in work.printed("jdk.ExecutionSample")


def test_stops_at_the_timeout_and_can_start_again(work):
    with work.start("Scenarios serve", "start,interval=1ms,timeout=500ms,file=%p.jfr") as jvm:
        wait_for(lambda: jvm.command("status") == "not running")
        assert work.json("check", f"{jvm.process.pid}.jfr")["samples"] > 0
        jvm.command("start,file=%p.jfr")


def test_an_answer_does_not_overwrite_a_recording(work):
    work.java("start,file=out.jfr", "-version")
    recorded = (work / "out.jfr").read_bytes()

    assert "would overwrite" in work.java("status,file=out.jfr", "-version", status=1).stderr
    assert (work / "out.jfr").read_bytes() == recorded


def test_a_start_that_fails_leaves_the_files_as_they_were(work):
    (work / "old.jfr").write_text("precious")

    for file in ("old.jfr", "new.jfr"):
        work.java(f"start,nativemem,walker=jvmti,file={file}", "-version", status=1)

    assert (work / "old.jfr").read_text() == "precious"
    assert not (work / "new.jfr").exists()


def test_refuses_a_file_that_another_jvm_records_to(work):
    with work.start("Scenarios crowd 0", "start,file=out.jfr"):
        assert "put %p" in work.java("start,file=out.jfr", "-version", status=1).stderr


def test_releases_everything_on_stop(work):
    with work.start("-XX:+UseSerialGC -Xint Scenarios crowd 8") as jvm:

        def cycle(times):
            for _ in range(times):
                jvm.command("start,event=cpu,wall=1ms,file=out.jfr")
                jvm.command("stop")

        cycle(2)
        before = {what: jvm.count(what) for what in ("fd", "task")}
        cycle(100)

        # The JVM may not yet have closed the last connection.
        wait_for(lambda: all(jvm.count(what) <= count for what, count in before.items()))


def test_leaves_the_program_its_descriptors(work):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    with work.start("Scenarios crowd 500", "start,file=out.jfr", preexec_fn=limit) as jvm:
        assert jvm.count("fd") < 100

    if '"perf"' in work.printed("hotlens.Recording"):
        assert work.counter("threads on timers") > 400


@pytest.mark.parametrize("ending", ["exit", "halt"])
def test_closes_the_chunk_however_the_program_exits(work, ending):
    stacks = work.profile(f"Scenarios {ending}", status=7)
    assert samples_in(stacks, "Scenarios.spin") > 450


def test_a_killed_jvm_leaves_a_file_that_the_jdk_reads(work):
    def announced_part():
        """A flush ends by writing the chunk's size into its header."""
        content = (work / "out.jfr").read_bytes()
        return content[: int.from_bytes(content[8:16], "big")]

    with work.start("Scenarios serve", "start,interval=1ms,file=out.jfr") as jvm:
        wait_for(lambda: b"burn" in announced_part())
        jvm.process.send_signal(signal.SIGKILL)
        jvm.process.wait()

    assert "Scenarios.burn(long, int)" in work.printed("jdk.ExecutionSample")


def test_the_jdk_reads_a_recording_without_samples(work):
    work.java("start,wall=1000s,file=out.jfr", "-version")
    assert re.search(r"ExecutionSample +0 ", work.run("jfr", "summary", "out.jfr").stdout)
    assert "wallInterval = 1000000000000" in work.printed("hotlens.Recording")


def test_counts_add_up_over_many_chunks(work):
    stacks = work.profile("Javac", "interval=1ms,memlimit=4m")
    summary = work.run("jfr", "summary", "out.jfr").stdout

    assert int(re.search(r"Chunks: (\d+)", summary)[1]) > 2
    assert int(re.search(r"ExecutionSample +(\d+)", summary)[1]) == stacks.total()
    assert work.counter("samples") == stacks.total()


def test_counts_what_a_full_disk_loses_and_goes_on(work):
    def limit_files(jvm, size):
        resource.prlimit(jvm.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with work.start("Scenarios serve", "start,interval=1ms,file=out.jfr") as jvm:
        limit_files(jvm, (work / "out.jfr").stat().st_size + 500)
        time.sleep(0.2)
        assert "File too large" in jvm.command("dump", expect="error")
        limit_files(jvm, resource.RLIM_INFINITY)
        time.sleep(0.2)

    assert work.counter("lost: write failed") > 0
    assert work.counter("samples") == work.stacks("out.jfr").total() > 0


def test_past_recordings_leave_no_memory_behind(work):
    if "libasan" in work.run("ldd", work.agent).stdout:
        pytest.skip("AddressSanitizer keeps what is freed")

    megabytes = []
    with work.start("-Xms16m -XX:+AlwaysPreTouch -Xint Scenarios crowd 2") as jvm:
        for _ in range(8):
            jvm.command("start,interval=100us,wall=2ms,file=out.jfr")
            time.sleep(1.1)  # The background thread writes too.
            jvm.command("stop")
            megabytes.append(jvm.resident_megabytes())

    assert megabytes[-1] - megabytes[0] <= 5
