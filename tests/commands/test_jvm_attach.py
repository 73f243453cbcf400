"""`hotlens record -p PID` on JVMs, and on processes that must come to no harm."""

import os
import shlex
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from java_workspace import (
    JAVA,
    is_flushed,
    read_until,
    running,
    sampled_pids,
    spinning,
    wait_for,
    wait_until_ready,
)


def attach(work, pid, *options, **run_options):
    return work.hotlens("record", "-p", pid, "--duration", 0.3, *options, **run_options)


def finish(jvm):
    """The JVM ends well, and was never made to dump its threads."""
    output = jvm.communicate(timeout=30)[0]
    assert jvm.returncode == 0
    assert "Full thread dump" not in output


def leftovers(pid, own_pid=None):
    names = [f".hotlens_pid{own_pid or pid}", f".attach_pid{own_pid or pid}"]
    return [name for name in names if Path(f"/proc/{pid}/root/tmp", name).exists()]


def agents_in(pid):
    lines = Path(f"/proc/{pid}/maps").read_text().splitlines()
    return {line.split()[4] for line in lines if "libhotlens.so" in line}


def in_container(command, mount_options="rw"):
    """With its own pids and /tmp. It starts in a folder that it can still reach."""
    # The agent is hidden first, since its folder may lie under /tmp.
    setup = f"mount -t tmpfs none $HIDDEN && mount -t tmpfs -o {mount_options} none /tmp"
    inner = f"{setup} && exec {shlex.join(map(str, command))}"
    return ["unshare", "-rmpf", "--mount-proc", "sh", "-c", inner]


@pytest.fixture
def open_classes(classes):
    """The classes, outside /tmp and readable by all."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        os.chmod(folder, 0o755)
        for path in classes.glob("*.class"):
            os.chmod(shutil.copy(path, folder), 0o644)
        yield folder


@pytest.fixture
def contained(work, open_classes):
    def start(mount_options="rw"):
        command = in_container([JAVA, "-cp", open_classes, "Busy", "serve"], mount_options)
        environment = work.environment | {"HIDDEN": str(work.program.parent)}
        return running(work, command, cwd=open_classes, env=environment)

    return start


def only_child(pid):
    return int(Path(f"/proc/{pid}/task/{pid}/children").read_text())


@pytest.mark.parametrize("options", [[], ["-Xrs"]])
def test_attaches_many_times_and_leaves_nothing(work, busy, options):
    with running(work, busy("serve", options=options)) as jvm:
        wait_until_ready(jvm)
        for event in ("cpu", "wall", "cpu"):
            attach(work, jvm.pid, "-e", event, "-F", 500)
            assert 5 < spinning(work, "-e", event) < 500
            assert leftovers(jvm.pid) == []
        finish(jvm)


def test_a_jvm_that_was_just_launched_survives(work, busy):
    for _ in range(3):
        with running(work, busy("serve")) as jvm:
            wait_for(lambda: "libjli.so" in Path(f"/proc/{jvm.pid}/maps").read_text())
            attach(work, jvm.pid)
            assert work.json("check", "hotlens.jfr")["samples"] > 0
            finish(jvm)


def test_a_process_that_is_no_jvm_is_never_signalled(work):
    with running(work, ["sleep", "60"]) as sleeper:
        attach(work, sleeper.pid)
        assert "no JVM" in attach(work, sleeper.pid, "-e", "wall", status=1).stderr
        assert sleeper.poll() is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-Xrs", "-XX:+DisableAttachMechanism"], "DisableAttachMechanism"),
        (["-XX:+DisableAttachMechanism"], "DisableAttachMechanism"),
        (["-XX:Flags=flags"], "SIGQUIT"),
    ],
)
def test_a_jvm_that_refuses_tools_is_left_alone(work, busy, options, cause):
    (work / "flags").write_text("+ReduceSignalUsage\n+DisableAttachMechanism\n")
    (work / "hotlens.jfr").write_text("an older recording")

    with running(work, busy("serve", options=options)) as jvm:
        wait_until_ready(jvm)
        assert cause in attach(work, jvm.pid, status=1).stderr
        finish(jvm)
    assert (work / "hotlens.jfr").read_text() == "an older recording"


def test_the_agents_error_reaches_the_user(work, busy):
    with running(work, busy("serve")) as jvm:
        wait_until_ready(jvm)
        assert "nonsense" in attach(work, jvm.pid, "-e", "nonsense", status=1).stderr
        assert leftovers(jvm.pid) == []
        finish(jvm)


def test_child_jvms_are_attached_too(work, busy):
    with running(work, busy("child", "serve")) as jvm:
        child = wait_until_ready(jvm)
        attach(work, jvm.pid)
        assert sampled_pids(work, "hotlens.jfr") == sorted([jvm.pid, child])
        finish(jvm)


@pytest.mark.parametrize("ending", ["interrupt", "exit"])
def test_without_a_duration_it_ends_with_ctrl_c_or_the_jvm(work, busy, ending):
    with running(work, busy("serve")) as jvm:
        wait_until_ready(jvm)
        with running(work, [work.program, "record", "-p", jvm.pid]) as recorder:
            read_until(recorder, "Ctrl-C")
            assert "another hotlens" in attach(work, jvm.pid, "-o", "second", status=1).stderr

            live = f"/tmp/.hotlens_pid{jvm.pid}/recording.jfr"
            wait_for(lambda: is_flushed(work, live))
            if ending == "interrupt":
                recorder.send_signal(signal.SIGINT)
            else:
                finish(jvm)
            assert recorder.wait() == 0
    assert spinning(work) > 20


def test_takes_over_from_a_hotlens_that_was_killed(work, busy):
    with running(work, busy("serve")) as jvm:
        wait_until_ready(jvm)
        with running(work, [work.program, "record", "-p", jvm.pid]) as recorder:
            read_until(recorder, "Ctrl-C")

        attach(work, jvm.pid)
        assert spinning(work) > 10
        finish(jvm)


def test_attaches_into_a_container_that_cannot_see_the_agent(work, contained):
    with contained() as container:
        assert wait_until_ready(container) == 1
        pid = only_child(container.pid)

        for _ in range(2):
            attach(work, pid)
            assert spinning(work) > 10
            assert leftovers(pid, 1) == []
        assert len(agents_in(pid)) == 1
        finish(container)


def test_a_failed_load_names_its_cause(work, contained):
    with contained("noexec") as container:
        wait_until_ready(container)
        error = attach(work, only_child(container.pid), status=1).stderr

        assert "could not load" in error
        assert "noexec" in error
        finish(container)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can start another user's JVM")
def test_root_attaches_to_another_users_jvm(work, open_classes):
    nobody = {"user": 65534, "group": 65534, "extra_groups": []}
    command = [JAVA, "-cp", open_classes, "Busy", "serve"]

    with running(work, command, cwd=open_classes, **nobody) as jvm:
        wait_until_ready(jvm)
        attach(work, jvm.pid)

        assert spinning(work) > 10
        assert (work / "hotlens.jfr").stat().st_uid == 0
        assert leftovers(jvm.pid) == []
        finish(jvm)
