"""Continuous recording: the files, their limits, and a disk that fails."""

import fcntl
import resource
import shutil

import pytest
from running_jvm import wait_for


def names(work, pattern="*"):
    return {path.name for path in (work / "out").glob(pattern)}


@pytest.mark.parametrize("pattern", ["app-%n.jfr", "app-%t.jfr"])
def test_each_file_stands_alone_and_together_they_hold_every_sample(work, pattern):
    with work.start("Scenarios serve", f"start,interval=1ms,loop=100ms,file=out/{pattern}") as jvm:
        jvm.wait_for_more("rotations", 3)
        jvm.command("dump")
        jvm.wait_for_more("rotations", 2)
        jvm.command(f"stop,file=out/{pattern}")
        totals = jvm.counters()

    files = [f"out/{name}" for name in names(work)]
    assert len(files) == totals["rotations"] + 1
    assert (
        sum(work.json("check", file, "--no-inlines")["samples"] for file in files)
        == totals["samples"]
    )
    assert work.stacks("out", "--no-inlines").total() == totals["samples"]

    last = max(files)
    printed = work.printed("jdk.ExecutionSample", last)
    assert printed.count("jdk.ExecutionSample {") == work.json("check", last)["samples"]


def test_a_second_run_overwrites_nothing(work):
    for _ in range(2):
        work.java("start,loop=1h,file=out/app-%n.jfr", "-version")
    assert names(work) == {"app-0.jfr", "app-1.jfr"}


def test_only_the_files_that_the_pattern_wrote_are_deleted(work):
    for pattern in ("app-%n.jfr", "app-%n.jfr", "app-%n.jfr", "app-1%n.jfr"):
        work.java(f"start,loop=1h,file=out/{pattern}", "-version")
    work.java("start,file=out/app-3.jfr", "-version")

    out = work / "out"
    shutil.copy(out / "app-0.jfr", out / "app-4.jfr")
    (out / "app-1.jfr").rename(work / "app-1.jfr")
    (out / "app-1.jfr").symlink_to(work / "app-1.jfr")
    (out / "app-5.jfr").write_text("notes on /app-%n.jfr/app-5.jfr/")
    spared = names(work) - {"app-0.jfr"}

    # As another JVM would, which is still writing it.
    with open(out / "app-2.jfr") as busy:
        fcntl.flock(busy, fcntl.LOCK_EX)
        with work.start("Scenarios serve", "start,loop=50ms,maxage=1ms,file=out/app-%n.jfr") as jvm:
            jvm.wait_for_more("rotations", 15)

    assert "app-0.jfr" not in names(work)
    assert names(work) >= spared

    # The file before the last one stays only if the end came within 1 ms of a rotation.
    times = [(out / name).stat().st_mtime_ns for name in names(work) - spared]
    assert max(times, default=0) - min(times, default=0) <= 1_000_000


def test_stays_within_the_size_limit(work):
    with work.start("Scenarios serve", "start,loop=10ms,maxsize=1m,file=out/%n.jfr") as jvm:
        wait_for(lambda: "0.jfr" not in names(work))
        jvm.wait_for_more("rotations", 10)

    sizes = [path.stat().st_size for path in (work / "out").iterdir()]
    assert 1 << 19 < sum(sizes) <= 1 << 20
    numbers = sorted(int(name.removesuffix(".jfr")) for name in names(work))
    assert numbers == list(range(numbers[0], numbers[-1] + 1))


def test_another_spelling_of_the_pattern_overwrites_no_file(work):
    with work.start("Scenarios serve", "start,interval=1ms,loop=1h,file=out/%n.jfr") as jvm:
        assert "%n numbers only" in jvm.command("stop,file=./out/%n.jfr", expect="error")
        jvm.command("stop,file=out/%n.jfr")


def test_a_removed_folder_comes_back_with_the_open_file(work):
    with work.start("Scenarios serve", "start,interval=1ms,loop=1h,file=out/%n.jfr") as jvm:
        jvm.wait_for_more("samples", 50)
        shutil.rmtree(work / "out")
        jvm.command("stop")
        totals = jvm.counters()

    assert totals["files restored"] == 1
    assert work.stacks("out/0.jfr", "--no-inlines").total() == totals["samples"]


def test_counts_what_is_lost_while_the_folder_cannot_be_made(work):
    (work / "real").mkdir()
    (work / "out").symlink_to("real")

    with work.start("Scenarios serve", "start,interval=1ms,loop=100ms,file=out/%n.jfr") as jvm:
        (work / "real").rename(work / "away")
        jvm.wait_for_more("lost: write failed", 1)
        assert "cannot create out/" in jvm.command("status")

        (work / "away").rename(work / "real")
        jvm.wait_for_more("rotations", 2)
        jvm.command("stop")
        totals = jvm.counters()

    check = work.json("check", "out", "--no-inlines")
    assert check["counters"] == totals
    assert (check["samples"], check["lost"]) == (totals["samples"], totals["lost: write failed"])


def test_a_full_disk_leaves_no_empty_files_and_is_recovered_from(work):
    def limit_files(jvm, size):
        resource.prlimit(jvm.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with work.start("Scenarios serve", "start,interval=1ms,loop=50ms,file=out/%n.jfr") as jvm:
        limit_files(jvm, 1000)
        jvm.wait_for_more("lost: write failed", 1)
        jvm.wait_for_more("rotations", 3)
        limit_files(jvm, resource.RLIM_INFINITY)
        jvm.wait_for_more("rotations", 2)
        jvm.command("stop")
        totals = jvm.counters()

    assert all(path.stat().st_size > 0 for path in (work / "out").iterdir())
    check = work.json("check", "out", "--no-inlines")
    assert (check["samples"], check["lost"]) == (totals["samples"], totals["lost: write failed"])
