"""Faults that other recorders have: refusals, limits, unfair sampling, and code that goes away."""

import json
import os
import re
import subprocess

import pytest
from recording import (
    BUILD_CHAIN,
    CHAIN,
    DATA,
    kernel_setting,
    needs_root,
    record,
    running,
    wait_for,
)

BUILD_BUSY = "gcc -O2 -g -pthread busy_and_idle.c -o busy"
BUILD_LOADER = """gcc -O2 -g -shared -fPIC -DWORK=work plugin.c -o libgone.so
                  gcc -O2 -g load_and_delete.c -o app -ldl"""

needs_default_paranoia = pytest.mark.skipif(
    kernel_setting("perf_event_paranoid") != 2, reason="tests what the default setting refuses"
)


@pytest.mark.parametrize(
    ("error", "message"),
    [("EACCES", "perf_event_paranoid"), ("EPERM", "seccomp"), ("ENOSYS", "CONFIG_PERF_EVENTS")],
)
def test_a_refusal_is_explained_and_the_command_does_not_run(anybody, error, message):
    inject = ["strace", "-o", "/dev/null", "-e", f"inject=perf_event_open:error={error}"]
    done = anybody.run(*inject, anybody.program, "record", "touch", "ran", status=1)

    assert message in done.stderr
    assert not (anybody / "ran").exists()
    assert not (anybody / DATA).exists()


@needs_default_paranoia
@pytest.mark.parametrize("event", ["cpu-clock:k", "context-switches"])
def test_a_refused_event_names_the_setting(nobody, event):
    done = record(nobody, "-e", event, "true", status=1)
    assert "sudo sysctl kernel.perf_event_paranoid=1" in done.stderr


def test_too_high_a_rate_names_the_setting(anybody):
    rate = kernel_setting("perf_event_max_sample_rate") + 1
    done = record(anybody, "-F", rate, "true", status=1)
    assert f"sudo sysctl kernel.perf_event_max_sample_rate={rate}" in done.stderr


@needs_root
def test_another_users_process_is_refused(nobody):
    assert "another user" in record(nobody, "-p", os.getpid(), status=1).stderr


def test_a_missing_process_is_named(work):
    assert "no process has the pid 99999999" in record(work, "-p", 99999999, status=1).stderr


@needs_default_paranoia
def test_without_locked_memory_the_buffers_shrink(nobody):
    nobody.shell(BUILD_CHAIN)
    done = nobody.run("prlimit", "--memlock=0", nobody.program, "record", "./app")

    assert "ulimit -l" in done.stderr
    assert "kernel.perf_event_mlock_kb=" in done.stderr
    assert nobody.stacks().share_ending(*CHAIN) > 0.9


def test_many_threads_of_a_command_need_no_descriptors(anybody):
    anybody.shell(BUILD_BUSY)
    limited = ["prlimit", f"--nofile={256 + 4 * os.cpu_count()}", anybody.program]

    assert "warning" not in anybody.run(*limited, "record", "./busy", 500, 200).stderr
    assert anybody.stacks().share_ending("left") > 0.25


def test_threads_beyond_the_descriptors_are_reported(anybody):
    anybody.shell(BUILD_BUSY)
    limit = 128 + 32 * os.cpu_count()

    with running(anybody, "./busy", 500, 600000) as busy:
        busy.stdout.readline()
        attach = [anybody.program, "record", "-p", busy.pid, "--duration", "300ms"]
        before = os.listdir(f"/proc/{busy.pid}/fd")
        limited = anybody.run("prlimit", f"--nofile={limit}", *attach).stderr
        assert anybody.stacks().share_ending("left") > 0.1

        # The soft limit is the recorder's own business.
        assert "warning" not in anybody.run("prlimit", f"--nofile={limit}:", *attach).stderr
        assert os.listdir(f"/proc/{busy.pid}/fd") == before

    assert re.search(r"4\d\d threads will not be recorded.*ulimit -n", limited)


def held_files(process):
    """One line for each descriptor. Some may be closed while they are listed."""
    listing = ["find", f"/proc/{process.pid}/fd", "-type", "l", "-printf", "%l\\n"]
    return subprocess.run(listing, capture_output=True, text=True, check=False).stdout.splitlines()


def test_descriptors_do_not_pile_up_over_many_processes(work):
    script = "echo; read line; for i in $(seq 450); do /bin/true; done; echo; read line"
    with running(work, work.program, "record", "sh", "-c", script) as recorder:
        recorder.stdout.readline()
        before = len(held_files(recorder))
        print(file=recorder.stdin, flush=True)
        recorder.stdout.readline()

        # It keeps one for each binary.
        wait_for(lambda: len(held_files(recorder)) < before + 10)
        assert recorder.poll() is None


@pytest.mark.parametrize("event", ["cpu-clock", "task-clock"])
def test_equal_threads_get_equal_shares_that_add_up(anybody, event):
    anybody.shell(BUILD_BUSY)
    summary = record(anybody, "-e", event, "-F", 1000, "./busy", 200, 500).stderr
    stacks = anybody.stacks()

    for function in ("left", "right"):
        samples = stacks.total() * stacks.share(lambda stack, name=function: name in stack)
        assert samples == pytest.approx(500, rel=0.12)

    rate = int(re.search(r"\(([\d,]+) per CPU second", summary)[1].replace(",", ""))
    assert 850 < rate <= 1010


def test_code_that_runs_at_once_on_another_cpu_has_names(anybody):
    anybody.shell(
        """gcc -O2 -g -shared -fPIC -DWORK=work plugin.c -o plugin.so
           gcc -O2 -g hop_and_load.c -o app -ldl"""
    )
    record(anybody, "-e", "cpu-clock:u", "-F", 4000, "./app")

    assert anybody.stacks().share_ending("main", "entry", "work") > 0.9
    assert "address outside code" not in anybody.json("check")["incomplete"]


def test_short_lived_processes_keep_their_names(anybody):
    anybody.shell(BUILD_BUSY)
    loop = "for i in $(seq 30); do cp busy copy$i; ./copy$i 0 5; rm copy$i; done; rm busy"
    record(anybody, "sh", "-c", loop)
    names = {row["name"] for row in anybody.json("report", "--by", "process")["rows"]}

    assert {f"copy{number}" for number in range(1, 31)} <= names
    assert anybody.stacks("--pid", "copy*").share_ending("start_thread", "left") > 0.2


def test_a_library_that_is_deleted_and_unloaded_keeps_its_names(anybody):
    anybody.shell(BUILD_LOADER)
    with running(anybody, anybody.program, "record", "./app") as recorder:
        # An ordinary user cannot reach a library through /proc once it is deleted.
        wait_for(lambda: any(path.endswith("libgone.so") for path in held_files(recorder)))
        recorder.communicate("go\n", timeout=60)
        assert recorder.returncode == 0

    assert anybody.stacks().share_ending("main", "entry", "work") > 0.9


@needs_root
def test_attaching_reaches_files_that_are_already_deleted(work):
    work.shell(BUILD_LOADER)

    with running(work, "./app", "ready") as app:
        app.stdout.readline()
        (work / "app").unlink()
        with running(work, work.program, "record", "-p", app.pid) as recorder:
            recorder.stderr.readline()
            app.communicate("go\n")
            assert recorder.wait(60) == 0

    assert work.stacks().share_ending("main", "entry", "work") > 0.9


@pytest.mark.parametrize("link", ["--build-id", "--build-id=none"])
def test_a_process_in_other_namespaces_resolves(anybody, link):
    anybody.shell(
        f"""mkdir -m 777 inside; gcc -O2 -g -Wl,{link} chain.c -o hidden; chmod 777 hidden
            gcc -O2 -g -Wl,{link} threads.c -pthread -o inside/app"""
    )
    script = "mount -t tmpfs none inside && mv hidden inside/app && inside/app"
    record(anybody, "unshare", "-rmpf", "--mount-proc", "sh", "-c", script)

    assert anybody.stacks().share_ending(*CHAIN) > 0.8


def test_a_perf_map_of_a_container_is_kept(anybody):
    anybody.shell("mkdir -m 777 private")
    code = "function spin() { let n = 0; for (let i = 0; i < 4e8; i++) n ^= i; return n }; spin()"
    node = "node --perf-basic-prof --no-logfile-per-isolate --logfile=/dev/null -e"
    script = f"mount --bind private /tmp && exec {node} '{code}'"
    record(anybody, "unshare", "-rmpf", "--mount-proc", "sh", "-c", script)
    (anybody / "private/perf-1.map").unlink()

    stacks = anybody.stacks()
    assert stacks.share(lambda stack: "spin" in stack[-1] and "node::Start" in stack) > 0.3


def test_the_perf_map_of_an_earlier_process_is_not_used(work):
    script = """map=/tmp/perf-$$.map; echo '0 ffffffffffffff impostor' >$map
        touch -d yesterday $map; echo $map
        exec node -e 'let n = 0; for (let i = 0; i < 2e8; i++) n ^= i'"""
    stale = record(work, "sh", "-c", script).stdout.strip()
    frames = work.stacks().frames()
    os.unlink(stale)

    assert "impostor" not in frames
    assert any(frame.startswith("[") for frame in frames)


def test_a_jitdump_is_kept(work):
    record(work, "node", "--perf-prof", "--no-logfile-per-isolate", "--logfile=/dev/null", "-e", "")
    (dump,) = work.path.glob("jit-*.dump")

    assert (work / f"{DATA}.files" / dump.name).read_bytes() == dump.read_bytes()


def test_the_vdso_is_kept_and_unwound(anybody):
    anybody.shell("gcc -O2 -g vdso.c -o app")
    record(anybody, "./app")

    assert (anybody / f"{DATA}.files/vdso").read_bytes().startswith(b"\x7fELF")
    assert anybody.stacks("--focus-module", "vdso").share(lambda stack: stack[0] == "_start") > 0.98
    assert "[vdso]" in json.dumps(anybody.json("report", "--by", "module"))


@needs_root
def test_the_kept_kernel_symbols_give_the_same_names(work):
    record(work, "-F", 4000, "dd", "if=/dev/zero", "of=/dev/null", "bs=4k", "count=300000")
    stacks = work.stacks()

    assert any("vfs_read" in stack for stack in stacks)
    assert stacks == work.stacks("--kallsyms", "/proc/kallsyms")
    assert f"{DATA}.files/kallsyms: used" in work.hotlens("check", "-v").stdout
