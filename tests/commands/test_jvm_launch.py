"""`hotlens record -- java ...`, and commands that start JVMs."""

import os
import shlex
import shutil
import signal

import pytest
from java_workspace import (
    JAVA,
    JAVA_HOME,
    is_flushed,
    running,
    sampled_pids,
    spinning,
    wait_for,
    wait_until_ready,
)


def script(*commands):
    return ["sh", "-c", "; ".join(shlex.join(map(str, command)) for command in commands)]


def printed_by_jdk(work):
    options = ["--stack-depth", 2048, "--events", "ExecutionSample"]
    return work.run(JAVA_HOME / "bin/jfr", "print", *options, "a.jfr").stdout


@pytest.mark.parametrize("ending", ["exit", "halt"])
def test_a_jvm_becomes_one_jfr_file_and_keeps_its_status(work, busy, ending):
    done = work.hotlens("record", "--", *busy("spin", 0.4, ending, 3), status=3)

    assert "Busy.spin" in done.stderr
    assert spinning(work) > 20
    assert not (work / "hotlens.jfr.files").exists()

    check = work.json("check", "--no-inlines")
    assert check["counters"]["samples"] == check["samples"]
    assert check["warnings"] == []


def test_native_frames_get_lines_from_their_binaries(work, busy):
    work.hotlens("record", "--", *busy("spin", 0.3))

    rows = work.json("report", "--by", "line", "--sort", "total")["rows"]
    assert any(row["name"].startswith("pthread_create.c:") for row in rows)
    assert any(row["name"].startswith("Busy.java:") for row in rows)


def test_a_library_without_a_build_id_is_used_until_it_is_replaced(work, busy):
    (work / "slow.c").write_text("""
        static inline __attribute__((always_inline)) void inner(void) {
          for (volatile long i = 0; i < 300000000; i++) {}
        }
        int Agent_OnLoad(void) { return 0; }
        static void* outer(void* unused) { for (;;) inner(); }
        #include <pthread.h>
        static pthread_t thread;
        __attribute__((constructor)) void start(void) { pthread_create(&thread, 0, outer, 0); }
        """)
    work.shell("gcc -O2 -g -shared -fPIC -Wl,--build-id=none slow.c -o libslow.so")
    work.hotlens("record", "--", *busy("spin", 0.3, options=[f"-agentpath:{work / 'libslow.so'}"]))
    assert {"outer", "inner"} <= work.stacks().frames()

    work.shell("cp libslow.so new && mv new libslow.so")
    assert {"outer", "inner"} & work.stacks().frames() == {"outer"}


def test_child_jvms_are_appended_and_the_jdk_reads_the_file(work, busy):
    work.hotlens("record", "-o", "a.jfr", "--", *busy("child", "spin", 0.4))

    assert len(sampled_pids(work, "a.jfr")) == 2
    printed = printed_by_jdk(work)
    assert printed.count("jdk.ExecutionSample {") == work.json("check", "a.jfr")["samples"]
    assert printed.count("Busy.spin(") == pytest.approx(spinning(work, "a.jfr"), rel=0.1)


def test_the_jdk_keeps_apart_the_constants_of_successive_chunks(work):
    library = work.program.with_name("libhotlens.so")
    option = f"-J-agentpath:{library}=start,interval=200us,memlimit=1m,file=a.jfr"
    work.run(JAVA_HOME / "bin/javac", option, "-d", ".", "Busy.java")
    assert (work / "a.jfr").read_bytes().count(b"FLR\0") > 1

    printed = printed_by_jdk(work)
    stacks = work.stacks("a.jfr", "--focus", "com.sun.tools.javac.Main.main")
    assert printed.count("com.sun.tools.javac.Main.main(") == stacks.total()


@pytest.mark.parametrize("wrapper", [[], ["unshare", "-rpf", "--mount-proc"]])
def test_a_script_and_its_jvms_are_one_profile_that_counts_nothing_twice(work, busy, wrapper):
    loop = ["sh", "-c", "i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done"]
    command = script(loop, *[wrapper + busy("spin", 1, options=["-XX:-UsePerfData"])] * 2)
    work.hotlens("record", "-e", "cpu", "--", *command)

    rows = work.json("report", "--by", "process", "--no-inlines")["rows"]
    assert [row["name"] for row in rows].count("java") == 2
    assert "sh" in [row["name"] for row in rows]
    assert spinning(work) > 50

    # perf alone has sampled everything once.
    merged = work.stacks("--no-inlines").total()
    shutil.rmtree(work / "hotlens.data.files")
    assert merged == pytest.approx(work.stacks("--no-inlines").total(), rel=0.1)


def test_an_event_of_the_agent_makes_a_script_jfr_too(work, busy):
    work.hotlens("record", "-e", "cpu,wall", "-F", 200, "--", *script(busy("spin", 0.5), ["true"]))

    assert spinning(work, "hotlens.jfr", "-e", "cpu") > 5
    assert spinning(work, "hotlens.jfr", "-e", "wall:running") > 5
    # The JVM's own code below it may wait, as for the lock of the compiler's queue.
    sleeping = work.stacks("hotlens.jfr", "-e", "wall:sleeping", "--no-inlines")
    assert sleeping.share(lambda stack: stack[-1] == "Busy.spin") == 0


def test_no_agent_records_native_code(work, busy):
    done = work.hotlens("record", "--no-agent", "--", *busy("spin", 0.2))

    assert "JAVA_TOOL_OPTIONS" not in done.stderr
    assert (work / "hotlens.data").read_bytes().startswith(b"PERFILE2")
    assert spinning(work) == 0
    work.hotlens("record", "--no-agent", "-e", "wall", "--", JAVA, status=2)


def test_odd_paths_and_the_users_own_options_survive(work, busy):
    name = """a b,'c' "d" %p=.jfr"""
    command = busy("spin", 0.3, options=["-XshowSettings:properties"])
    done = work.hotlens("record", "-o", name, "--", *command, env={"JAVA_TOOL_OPTIONS": "-Dmine=1"})

    assert "mine = 1" in done.stderr
    assert spinning(work, name) > 10


def test_a_bad_event_is_named_before_the_program_runs(work, busy):
    done = work.hotlens("record", "-e", "nonsense", "--", *busy("serve"), status=1)

    assert "nonsense" in done.stderr
    assert "ready" not in done.stdout


def test_a_duration_ends_the_jvm_and_a_delay_skips_its_start(work, busy):
    work.hotlens("record", "--delay", 1, "--duration", 0.5, "--", *busy("spin", 60))

    assert spinning(work) > 20
    assert "Threads::create_vm" not in work.stacks("--no-inlines").frames()


@pytest.mark.parametrize("victim", ["jvm", "both"])
def test_a_kill_leaves_what_was_flushed(work, busy, victim):
    with running(work, [work.program, "record", "--", *busy("serve")]) as recorder:
        pid = wait_until_ready(recorder)
        wait_for(lambda: is_flushed(work, "hotlens.jfr"))

        if victim == "both":
            recorder.kill()
        os.kill(pid, signal.SIGKILL)
        assert recorder.wait() == {"jvm": 137, "both": -9}[victim]

    assert spinning(work) > 20


def test_a_daemon_is_released_and_its_later_children_still_start(work, busy):
    daemon = shlex.join(map(str, busy("serve")))
    command = ["sh", "-c", f"echo $JAVA_TOOL_OPTIONS; exec 3<&0; {daemon} <&3 & sleep 1.5"]

    with running(work, [work.program, "record", "-e", "wall", "--", *command]) as recorder:
        options = recorder.stdout.readline().strip()
        pid = wait_until_ready(recorder)
        assert recorder.wait() == 0

        assert spinning(work) > 0
        open_files = work.run("ls", "-l", f"/proc/{pid}/fd", status=None).stdout
        assert "pipe:" in open_files
        assert ".jfr" not in open_files

    work.run(*busy("exit", 4), env={"JAVA_TOOL_OPTIONS": options}, status=4)


def test_the_agent_is_found_where_it_is_installed(work, busy):
    (work / "bin").mkdir()
    program = shutil.copy(work.program, work / "bin")

    assert "lib/hotlens/libhotlens.so" in work.run(program, "record", JAVA, status=1).stderr
    work.run(program, "record", "true")

    (work / "lib/hotlens").mkdir(parents=True)
    shutil.copy(work.program.with_name("libhotlens.so"), work / "lib/hotlens")
    work.run(program, "record", *busy("spin", 0.3))
    assert spinning(work) > 10


def test_a_safepoint_biased_profile_says_so(work, busy):
    library = work.program.with_name("libhotlens.so")
    option = f"-agentpath:{library}=start,walker=jvmti,file=a.jfr"
    work.run(*busy("spin", 0.3, options=[option]))

    assert work.json("check", "a.jfr")["safepoint_biased"]
    assert "safepoint-biased" in work.hotlens("report", "a.jfr").stderr


def test_the_jdks_own_recording_has_its_count_even_after_a_kill(work, busy):
    record = "-XX:StartFlightRecording=settings=profile,filename=a.jfr"
    work.run(*busy("spin", 0.7, options=[record]))

    printed = printed_by_jdk(work)
    assert work.stacks("a.jfr", "-e", "cpu").total() == printed.count("jdk.ExecutionSample {") > 0

    options = [record, "-XX:FlightRecorderOptions:repository=chunks"]
    with running(work, busy("serve", options=options)) as jvm:
        wait_until_ready(jvm)
        wait_for(lambda: any(is_flushed(work, path) for path in work.path.glob("chunks/*/*.jfr")))
    assert spinning(work, next(work.path.glob("chunks/*/*.jfr"))) > 0
