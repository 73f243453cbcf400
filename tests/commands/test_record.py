"""`hotlens record`: commands, running processes, the file that it writes, and what it says."""

import os
import pty
import re
import signal
import stat
import time

import pytest
from recording import (
    BUILD_CHAIN,
    CHAIN,
    DATA,
    needs_root,
    perf_sample_count,
    record,
    running,
    wait_for,
    with_tracefs,
)

BUILD_BUSY = "gcc -O2 -g -pthread busy_and_idle.c -o busy"


def record_on_one_cpu(work, *arguments):
    """The host of a virtual machine cannot hold up the recorder while the program runs on."""
    cpu = min(os.sched_getaffinity(0))
    return work.run("taskset", "--cpu-list", cpu, work.program, "record", *arguments)


def test_one_command_records_and_sums_up(anybody):
    anybody.shell(BUILD_CHAIN)
    summary = record_on_one_cpu(anybody, "--", "./app").stderr
    check = anybody.json("check")

    assert f"{check['samples']:,} samples of " in summary
    assert "no sample was lost" in summary
    assert re.search(r"^ ?(9\d|100)\.\d%  hot +app$", summary, re.M)
    assert summary.endswith("Next: hotlens report\n")
    assert anybody.stacks().share_ending(*CHAIN) > 0.9


@pytest.mark.parametrize("options", [[], ["--no-compress"], ["-e", "cpu-clock,page-faults"]])
def test_perf_reads_the_same_samples(work, options):
    work.shell("gcc -O2 -g -Wl,--build-id=none chain.c -o app")
    record(work, *options, "./app")
    script = work.run("perf", "script", "-i", DATA, "-F", "ip,sym", "--no-inline").stdout

    assert perf_sample_count(work) == work.json("check")["samples"] > 100
    assert re.search(r" hot\n.* middle\n.* outer\n.* main\n", script)
    assert " hot" in work.run("perf", "report", "-i", DATA, "--stdio").stdout


def test_the_file_is_a_hundredth_of_perfs(work):
    work.shell(BUILD_CHAIN)
    record(work, "-F", "999", "./app")
    work.perf_record()

    assert (work / DATA).stat().st_size * 100 < (work / "perf.data").stat().st_size


def test_a_recording_is_private_and_holds_no_memory(work):
    work.shell("gcc -O2 -g secret_on_stack.c -o app")
    record(work, "--no-compress", "./app", env={"SECRET": "open-sesame"})

    assert work.stacks().share_ending("main", "hot") > 0.9
    assert stat.S_IMODE((work / DATA).stat().st_mode) == 0o600
    assert stat.S_IMODE((work / f"{DATA}.files").stat().st_mode) == 0o700
    for path in [work / DATA, *(work / f"{DATA}.files").iterdir()]:
        assert b"sesame" not in path.read_bytes()


def test_the_file_keeps_why_a_walk_ended(work):
    work.shell("gcc -O2 -g -DLOCALS=2048 recursion.c -o app")
    summary = record(work, "./app").stderr
    check = work.json("check")

    assert "mostly: stack copy too small" in summary
    assert check["incomplete"]["stack copy too small"] > 0.9 * check["samples"]
    assert "at most 64 KB" in work.hotlens("check").stdout


def test_streams_arguments_and_status_pass_through(work):
    script = 'cat; echo "$1 $2" >&2; ls /proc/$$/fd; exit 7'
    done = record(work, "-q", "sh", "-c", script, "sh", "-o", "--", input="in\n", status=7)

    assert done.stdout.split() == ["in", "0", "1", "2"]
    assert done.stderr == "-o --\n"


def test_the_command_gets_the_limits_and_signal_state_of_the_caller(work):
    setting = ["prlimit", "--nofile=200:4000", "nohup"]
    show = ["grep", "-hE", "^Sig(Blk|Ign)|open files", "/proc/self/status", "/proc/self/limits"]

    recorded = work.run(*setting, work.program, "record", "--", *show)
    assert recorded.stdout == work.run(*setting, *show).stdout


def test_death_by_a_signal_is_reported_as_a_shell_would(work):
    record(work, "sh", "-c", "kill -SEGV $$", status=128 + signal.SIGSEGV)


@pytest.mark.parametrize("name", ["TERM", "INT", "HUP", "USR1"])
def test_a_signal_to_the_recorder_goes_to_the_command(work, name):
    script = f"trap 'exit 9' {name}; echo ready; while :; do :; done"

    with running(
        work, "env", "--default-signal", work.program, "record", "sh", "-c", script
    ) as run:
        run.stdout.readline()
        run.send_signal(signal.Signals["SIG" + name])
        assert run.wait(60) == 9

    assert work.hotlens("check").stderr == ""


def test_ctrl_c_reaches_the_command_once(work):
    script = (
        "n=0; trap 'n=$((n+1))' INT; echo ready; while [ $n = 0 ]; do :; done; sleep 0.3; exit $n"
    )
    terminal, device = pty.openpty()
    command = ["env", "--default-signal", work.program, "record", "sh", "-c", script]

    # Opening a terminal makes it that of the session.
    with running(work, "bash", "-c", 'exec "$@" <>"$0"', os.ttyname(device), *command) as run:
        run.stdout.readline()
        os.write(terminal, b"\x03")
        assert run.wait(60) == 1
        assert "Recorded " in run.stderr.read()

    os.close(terminal)
    os.close(device)


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [("no-such-program", 127, "command not found"), ("./chain.c", 126, "Permission denied")],
)
def test_a_mistyped_command_leaves_the_last_recording(work, command, status, message):
    (work / DATA).write_text("the last one")

    assert message in record(work, command, status=status).stderr
    assert (work / DATA).read_text() == "the last one"


def test_the_last_recording_is_kept_with_its_side_folder(work):
    work.shell(BUILD_CHAIN)
    record(work, "true")
    record(work, "./app")
    before = work.stacks()
    record(work, "true")

    assert work.stacks(f"{DATA}.old") == before
    assert work.hotlens("check", f"{DATA}.old").stderr == ""


def test_names_that_are_not_the_recorders_are_left_alone(work):
    work.shell("mkdir out.files; echo mine > out.files/notes; mkfifo pipe")

    assert "needs this name" in record(work, "-o", "out", "true", status=1).stderr
    assert "regular file" in record(work, "-o", "pipe", "true", status=1).stderr
    assert "No such file" in record(work, "-o", "no/out", "touch", "ran", status=1).stderr
    assert (work / "out.files/notes").exists()
    assert (work / "pipe").is_fifo()
    assert not (work / "ran").exists()


def test_a_side_folder_of_another_recording_is_not_used(work):
    record(work, "-o", "one", "true")
    record(work, "-o", "two", "true")
    work.shell("cp one two; sed -i s/folder\\ 1/folder\\ 2/ one.files/format")

    assert "belongs to another recording" in work.hotlens("check", "two").stderr
    assert "later version" in work.hotlens("check", "one").stderr


def test_without_a_file_the_latest_recording_is_read(work):
    work.shell(BUILD_CHAIN)
    assert "hotlens record" in work.hotlens("report", status=1).stderr

    record(work, "./app")
    work.perf_record()
    assert work.hotlens("report").stdout.startswith("perf.data")

    record(work, "./app")
    assert work.hotlens("report").stdout.startswith(DATA)


def test_the_duration_ends_a_command_and_the_delay_skips_its_start(work):
    work.shell(f"{BUILD_CHAIN}; {BUILD_BUSY}")
    script = "./app; exec ./busy 0 600000"

    started = time.monotonic()
    work.run("./app")
    delay = 1 + 2 * (time.monotonic() - started)
    record_on_one_cpu(work, "--delay", f"{delay:.2f}", "--duration", "300ms", "sh", "-c", script)

    stacks = work.stacks()
    assert stacks.share(lambda stack: "left" in stack or "right" in stack) == 1
    assert stacks.total() < 400


def test_attaching_covers_old_and_new_threads(anybody):
    anybody.shell(BUILD_BUSY)

    with running(anybody, "./busy", 300, 600000, "churn") as busy:
        busy.stdout.readline()
        summary = record(anybody, "-p", busy.pid, "-e", "cpu-clock", "--duration", 1).stderr
        assert busy.poll() is None

    stacks = anybody.stacks()
    for function in ("left", "right", "brief"):
        assert stacks.share_ending("start_thread", function) > 0.05
    assert {row["name"] for row in anybody.json("report", "--by", "thread")["rows"]} == {"busy"}
    assert "warning" not in summary


def test_attaching_covers_existing_children_on_request(work):
    work.shell(BUILD_BUSY)

    with running(work, "sh", "-c", "sh -c './busy 0 600000; :'; :") as parent:
        parent.stdout.readline()
        alone = record(work, "-p", parent.pid, "--duration", 0.1).stderr
        family = record(work, "-p", parent.pid, "--children", "-e", "cpu-clock:u", "--duration", 1)

    assert "children that already exist (2) will not be recorded" in alone
    assert "warning" not in family.stderr
    assert work.stacks().share_ending("start_thread", "left") > 0.05


def test_frame_pointers_continue_a_stack_beyond_its_copy(work):
    work.shell("""sed -i 's/ping(75)/ping(20)/' recursion.c
        gcc -O0 -DLOCALS=4096 recursion.c -o app""")
    record(work, "-e", "cpu-clock:u", "./app")

    assert work.stacks().share_ending("main", *["ping", "pong"] * 20, "hot") > 0.9


@needs_root
def test_generated_code_without_a_frame_keeps_its_caller(work):
    work.shell("gcc -O2 -fno-omit-frame-pointer generated.c -o app")

    with running(work, "./app") as app:
        app.stdout.readline()
        with running(work, work.program, "record", "-e", "cpu-clock:u", "-p", app.pid) as recorder:
            recorder.stderr.readline()
            wait_for(lambda: work.json("check")["samples"] > 300)
            recorder.send_signal(signal.SIGINT)
            assert recorder.wait(60) == 0

    stacks = work.stacks("--focus-module", "jit")
    assert stacks.share(lambda stack: stack[-3:-1] == ("main", "calls_early")) > 0
    assert stacks.share(lambda stack: stack[-4:-2] == ("main", "calls_trampoline")) > 0
    assert stacks.share(lambda stack: "calls_early" in stack or "calls_trampoline" in stack) > 0.9


def test_threads_that_start_while_attaching_are_sampled_once(work):
    work.shell("gcc -O2 -g -pthread spawn_slowly.c -o app")
    slow = ["strace", "-o", "/dev/null", "-e", "inject=perf_event_open:delay_exit=2000"]
    # Only that call may stop the recorder: the tracer has to compete with 40 threads.
    slow += ["-f", "--seccomp-bpf", "-e", "trace=perf_event_open"]
    slow += ["-E", "ASAN_OPTIONS=detect_leaks=0"]  # The leak check cannot run under a tracer.

    with running(work, "./app") as app:
        app.stdout.readline()
        attach = [work.program, "record", "-e", "cpu-clock", "-F", 1000, "-p", app.pid]
        with running(work, *slow, *attach) as recorder:
            recorder.stderr.readline()
            app.communicate("go\n")
            assert recorder.wait(120) == 0

    assert work.stacks("--focus", "hot").total() == pytest.approx(40 * 20, rel=0.15)


@pytest.mark.parametrize("ending", ["interrupt", "exit"])
def test_attaching_ends_at_ctrl_c_or_with_the_process(work, ending):
    work.shell(BUILD_BUSY)

    with running(work, "./busy", 0, 600000) as busy:
        busy.stdout.readline()
        with running(work, work.program, "record", "-p", busy.pid) as recorder:
            assert "Ctrl-C" in recorder.stderr.readline()
            wait_for(lambda: work.json("check")["samples"] > 0)
            (recorder if ending == "interrupt" else busy).send_signal(
                signal.SIGINT if ending == "interrupt" else signal.SIGKILL
            )
            assert recorder.wait(60) == 0

    assert work.hotlens("check").stderr == ""


def test_a_killed_recorder_leaves_a_file_that_both_tools_read(work):
    def is_copy_of_app(path):
        return path.read_bytes() == (work / "app").read_bytes()

    work.shell(BUILD_CHAIN)
    with running(work, work.program, "record", "sh", "-c", "./app; echo done; read line") as run:
        run.stdout.readline()
        wait_for(lambda: work.json("check")["samples"] > 200)
        wait_for(lambda: any(is_copy_of_app(path) for path in (work / "home/.cache").rglob("elf")))
    (work / "app").unlink()

    assert "unfinished" in work.hotlens("check").stderr
    assert work.stacks().share_ending(*CHAIN) > 0.9
    assert perf_sample_count(work) == work.json("check")["samples"]


@needs_root
def test_a_full_disk_leaves_a_readable_file_and_the_command_running(work):
    work.shell(f"{BUILD_BUSY}; mkdir small")
    script = f"""mount -t tmpfs -o size=200k none small
        {work.program} record --no-compress -o small/out sh -c './busy 0 1500; exit 3'
        echo "status $?"; cp small/out {DATA}"""
    done = work.run("unshare", "--mount", "sh", "-c", script)

    assert "status 3" in done.stdout
    assert "No space left on device. The recording stopped there" in done.stderr
    assert perf_sample_count(work) == work.json("check")["samples"] > 50


def test_lost_samples_are_counted(work):
    work.shell(BUILD_BUSY)
    script = "kill -STOP $PPID; ./busy 0 500; kill -CONT $PPID"
    summary = record(work, "-e", "cpu-clock", "sh", "-c", script).stderr
    check = work.json("check")

    assert f"{check['lost']:,} samples lost" in summary
    assert check["lost"] > 500
    assert check["lost"] + check["samples"] == pytest.approx(1000, rel=0.15)


def test_several_events_have_their_own_stacks_and_periods(anybody):
    anybody.shell("gcc -O2 -g events.c -o app")
    record(anybody, "-e", "task-clock/freq=500/,faults/period=8,name=misses/u", "./app")
    faults = anybody.json("report", "-e", "misses")["events"][0]

    assert anybody.stacks("-e", "task-clock").share_ending("main", "hot") > 0.5
    assert anybody.stacks("-e", "misses").share_ending("main", "touch") > 0.5
    assert faults["weight"] == 8 * faults["samples"]


@needs_root
def test_a_tracepoint_keeps_its_fields_for_perf(work):
    work.shell("gcc -O2 -g -pthread waits.c -o app")
    work.run(*with_tracefs(work.program, "record", "-e", "timer:hrtimer_start,cpu-clock", "./app"))

    assert work.stacks("-e", "timer:hrtimer_start").share(lambda stack: "nap" in stack) > 0
    assert "expires=" in work.run("perf", "script", "-i", DATA, "-G").stdout
    assert perf_sample_count(work) == work.json("check")["samples"]

    listed = work.run(*with_tracefs(work.program, "list", "sched:*")).stdout
    assert "sched:sched_switch" in listed
    assert "timer:" not in listed
    unknown = work.run(*with_tracefs(work.program, "record", "-e", "sched:nap", "true"), status=2)
    assert "no tracepoint is called" in unknown.stderr


def test_every_listed_event_can_be_recorded(anybody):
    lines = anybody.hotlens("list").stdout.split("\n\n")[0].splitlines()[1:]
    names = [line.split()[0] for line in lines]
    default = [line.split()[0] for line in lines if "default" in line]

    assert {"cpu-clock", "page-faults"} <= set(names)
    assert f"of {default[0]}" in record(anybody, "true").stderr
    for name in names:
        record(anybody, "-e", name, "true")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to record"),
        (["-p", "1x"], "number of a process"),
        (["-p", "99999999", "true"], "neither a command"),
        (["-e", "cylces", "true"], "hotlens list"),
        (["-e", "cpu-clock:x", "true"], "modifiers"),
        (["-e", "cpu-clock/period=0/", "true"], "period=N"),
        (["--duration", "soon", "true"], "--duration takes"),
        (["-F", "0", "true"], "frequency"),
    ],
)
def test_wrong_usage_records_nothing(work, arguments, message):
    assert message in record(work, *arguments, status=2).stderr
    assert not (work / DATA).exists()
