"""`hotlens record --loop`."""

import os
import shutil
import signal

import pytest
from java_workspace import running, spinning, wait_for, wait_until_ready


def files_in(folder):
    return {path.name for path in folder.glob("*.jfr")}


def test_a_launched_jvm_and_its_child_fill_a_folder(work, busy):
    done = work.hotlens(
        "record", "--loop", "200ms", "-o", "out/", "--", *busy("child", "spin", 0.7)
    )

    assert "Next: hotlens report out" in done.stderr
    assert len({name.split("-")[1] for name in files_in(work / "out")}) == 2
    assert len(files_in(work / "out")) > 4
    assert not (work / "out.files").exists()

    check = work.json("check", "out", "--no-inlines")
    assert check["counters"]["samples"] == check["samples"]
    assert spinning(work, "out") > 20


def test_an_attached_jvm_keeps_to_the_limit_and_survives_a_removed_folder(work, busy):
    folder = work / "hotlens.loop"

    with running(work, busy("serve")) as jvm:
        wait_until_ready(jvm)
        command = [work.program, "record", "-p", jvm.pid, "--loop", "300ms", "--max-age", "2s"]
        with running(work, command) as recorder:
            wait_for(lambda: files_in(folder))
            folder.rename(work / "away")
            first = min(wait_for(lambda: files_in(folder)))

            shutil.copy(folder / first, folder / "jvm-keep.jfr")
            wait_for(lambda: first not in files_in(folder))
            recorder.send_signal(signal.SIGINT)
            assert recorder.wait() == 0

        assert not os.path.exists(f"/tmp/.hotlens_pid{jvm.pid}")
    assert "jvm-keep.jfr" in files_in(folder)
    assert spinning(work, folder) > 20


def test_the_next_run_collects_what_a_killed_one_left(work, busy):
    with running(work, [work.program, "record", "--loop", "1h", "--", *busy("serve")]) as recorder:
        wait_until_ready(recorder)
        second = work.hotlens("record", "--loop", "1h", "--", *busy("exit", 0), status=1)
        assert "another hotlens" in second.stderr
    left = files_in(work / "hotlens.loop.files")

    work.hotlens("record", "--loop", "1h", "--", *busy("exit", 0))
    assert files_in(work / "hotlens.loop") > left > set()


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--max-size", "1g"], 2, "need --loop"),
        (["--loop", "often"], 2, "not `often`"),
        (["--loop", "1s", "--max-size", "3 apples"], 2, "not `3 apples`"),
        (["--loop", "1s", "--no-agent"], 2, "only the JVM agent"),
        (["--loop", "1s", "--max-size", "1.5GB", "-o", "Busy.java"], 1, "needs a folder"),
    ],
)
def test_says_what_is_wrong_before_the_program_runs(work, busy, options, status, message):
    done = work.hotlens("record", *options, "--", *busy("serve"), status=status)
    assert message in done.stderr
    assert done.stdout == ""
