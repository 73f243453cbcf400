"""A full disk, a closed pipe or a signal leaves what was there, and nothing else."""

import os
import signal
import tarfile
from pathlib import Path

import pytest
from conda_tools import find_duckdb
from recording import running, wait_for

SIGNALS = [signal.SIGINT, signal.SIGTERM]
OUTPUTS = ["a.folded", "a.pb.gz", "a.speedscope.json", "a.firefox.json", "a.svg", "a.html"]


@pytest.fixture
def stacks(work):
    (work / "stacks").write_text("".join(f"main;f{number} 1\n" for number in range(300)))
    return work


def on_a_full_disk(work, before, script):
    """Runs both in `small`, which is filled in between. Returns the run, and what is left there."""
    whole = f"""mkdir small left; mount -t tmpfs -o size=1m none small; cd small
        {before}
        cat /dev/zero > filling 2> /dev/null
        {script}
        rm filling; cp -a . ../left"""
    done = work.run("unshare", "-rm", "bash", "-c", whole, work.program)

    files = (path for path in (work / "left").rglob("*") if path.is_file())
    return done, {str(path.relative_to(work / "left")): path.read_bytes() for path in files}


def test_a_full_disk_leaves_every_export_and_pack_as_it_was(stacks):
    commands = [f"export ../stacks -o {name}" for name in [*OUTPUTS, "new"]]
    commands += ["pack ../stacks -o a.tar.zst", "pack ../stacks -o new.tar.zst"]
    names = [*OUTPUTS, "a.tar.zst"]

    done, left = on_a_full_disk(
        stacks,
        f"echo -n good | tee {' '.join(names)} > /dev/null",
        "\n".join(f'"$0" {command}; echo $?' for command in commands),
    )

    assert done.stdout.split() == ["1"] * len(commands)
    assert done.stderr.count("No space left on device") == len(commands)
    assert left == dict.fromkeys(names, b"good")


def test_a_full_disk_leaves_a_dataset_as_it_was(stacks):
    (stacks / "other").write_text("main;g 1\n")
    stacks.environment["HOTLENS_DUCKDB"] = find_duckdb()
    export = '"$0" export --format parquet -o set'

    done, left = on_a_full_disk(stacks, f"{export} ../other", f"{export} ../stacks; echo $?")

    assert done.stdout == "1\n"
    assert "No space left on device" in done.stderr
    assert sorted(Path(name).parts[1] for name in left) == [".lock", "frames", "samples", "stacks"]


def test_a_full_disk_does_not_push_the_last_recordings_aside(work):
    done, left = on_a_full_disk(
        work,
        "echo -n last > hotlens.data; echo -n older > hotlens.data.old",
        'for attempt in 1 2; do "$0" record touch ../ran; echo $?; done',
    )

    assert done.stdout.split() == ["1", "1"]
    assert "No space left on device" in done.stderr
    assert left == {"hotlens.data": b"last", "hotlens.data.old": b"older"}
    assert not (work / "ran").exists()


@pytest.mark.parametrize("command", ["report", "export", "pack -o -"])
def test_a_closed_pipe_ends_a_command_in_silence(stacks, command):
    reader, writer = os.pipe()
    os.close(reader)

    with os.fdopen(writer) as closed:
        done = stacks.hotlens(*command.split(), "stacks", stdout=closed, status=-signal.SIGPIPE)
    assert "hotlens:" not in done.stderr


@pytest.mark.parametrize("number", SIGNALS)
def test_an_interrupted_dataset_leaves_no_file_and_no_process(stacks, number):
    script = '[ "$1" = --version ] && exec echo v1.5.1; echo $$ > p; mv p pid; exec sleep 600'
    (stacks / "slow").write_text(f"#!/bin/sh\n{script}\n")
    (stacks / "slow").chmod(0o755)
    stacks.environment["HOTLENS_DUCKDB"] = "./slow"

    export = ["export", "stacks", "--format", "parquet", "-o", "set"]
    with running(stacks, stacks.program, *export) as process:
        wait_for((stacks / "pid").exists)
        process.send_signal(number)
        assert process.wait() == -number

    assert not Path("/proc", (stacks / "pid").read_text().strip()).exists()
    assert [path.name for path in (stacks / "set").rglob("*")] == [".lock"]
    assert not list(stacks.path.glob("hotlens-*"))


def interrupted_at(work, call, number, *arguments):
    """The signal comes with the second such system call."""
    inject = ["-o", "/dev/null", "-e", f"inject={call}:signal={number}:when=2"]
    work.run("strace", *inject, work.program, *arguments, status=-number)


@pytest.mark.parametrize("number", SIGNALS)
def test_a_pack_that_is_interrupted_while_it_is_opened_leaves_nothing(stacks, number):
    with tarfile.open(stacks / "plain", "w", format=tarfile.GNU_FORMAT) as archive:
        for name in ("format", "recording", "more"):
            archive.add(stacks / "stacks", f"hotlens-pack/{name}")

    interrupted_at(stacks, "write", number, "report", "plain")
    assert not list((stacks / "home/.cache/hotlens/packs").iterdir())


@pytest.mark.parametrize("number", SIGNALS)
@pytest.mark.parametrize("command", ["export", "pack"])
def test_a_signal_while_a_file_is_replaced_leaves_no_hidden_one(stacks, command, number):
    (stacks / "out").mkdir()
    (stacks / "out/old").write_text("earlier")

    interrupted_at(stacks, "linkat", number, command, "stacks", "-o", "out/old")
    assert os.listdir(stacks / "out") == ["old"]
    assert stacks.stacks("out/old") == stacks.stacks("stacks")
