"""Damaged recordings and binaries: what is whole is kept, and the rest gets a clear message."""

import os
import random
import re
import signal
import struct

import perf_file as pf
import pytest
from perf_file import PerfFile, record
from recording import running

MESSAGE = re.compile(r"hotlens: perf\.data: at offset \d+: .+\n")


def data_offset(data):
    return struct.unpack_from("<Q", data, 40)[0]


@pytest.fixture(scope="module")
def recorded(shared_work):
    shared_work.shell("gcc -O2 -g inline.c -o app; cp app whole-app")
    shared_work.perf_record("-o whole.data -F 199 --call-graph dwarf,512")
    shared_work.perf_record("-o packed.data -z")
    return shared_work


@pytest.mark.parametrize("shape", [PerfFile.file, PerfFile.pipe])
def test_a_cut_file_gives_its_whole_samples_and_the_offset(work, shape):
    perf = PerfFile()
    sample = perf.sample(1)
    whole = shape(perf, *[sample] * 10)
    start = whole.index(sample)

    for kept, extra in ((3, 1), (3, 8), (9, len(sample) - 1)):
        (work / "perf.data").write_bytes(whole[: start + kept * len(sample) + extra])
        done = work.hotlens("export")

        assert done.stdout.endswith(f" {kept}\n")
        assert (
            f"cut short; using the whole records before offset {start + kept * len(sample)}"
            in done.stderr
        )


def test_a_file_cut_in_its_closing_sections_keeps_all_samples(recorded):
    (recorded / "perf.data").write_bytes((recorded / "whole.data").read_bytes()[:-2000])

    assert recorded.stacks() == recorded.stacks("whole.data")
    assert "cut short" in recorded.hotlens("report").stderr


def test_a_cut_compressed_file_gives_the_samples_before_the_cut(work):
    perf = PerfFile()
    data = b"".join(perf.sample(time, time=time) for time in range(1, 20_001))
    whole = perf.file(*pf.compressed(data, 60_000, is_aligned=False))
    (work / "perf.data").write_bytes(whole[:30_000])

    assert 1000 < work.json("check")["samples"] < 20_000
    assert "cut short" in work.hotlens("report").stderr


def test_a_killed_perf_leaves_named_stacks_and_a_warning(work):
    work.shell("gcc -O2 -g chain.c -o app")
    work.perf_record(command="sh -c './app; kill -KILL $PPID'", status=-9)

    assert work.stacks().share_ending("main", "outer", "middle", "hot") > 0.9
    assert "the recording is unfinished" in work.hotlens("report").stderr


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (struct.pack("<IHH", 9, 0, 0), "claims a size of 0 bytes"),
        (struct.pack("<IHH", 9, 0, 60_000), "runs past the end"),
        (record(9, bytes(8)), "damaged sample record"),
        (record(9, pf.words(1, 1, 1, 1, 1, 1, 2**61)), "damaged sample record"),
        (record(10, bytes(32)), "damaged mapping record"),
        (record(81, b"not zstd"), "damaged compressed data"),
        (record(83, pf.words(2**40)), "damaged compressed record"),
    ],
)
def test_damage_is_reported_with_its_offset_and_cause(work, damage, cause):
    perf = PerfFile()
    data = perf.file(perf.sample(1), damage, perf.sample(1))
    (work / "perf.data").write_bytes(data)

    done = work.hotlens("report", status=1)
    assert f"perf.data: at offset {data_offset(data) + len(perf.sample(1))}: " in done.stderr
    assert cause in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"\x7fELF" + bytes(100), "not a recording"),
        (b"2ELIFREP" + bytes(100), "not a little-endian perf.data"),
        (b"PERFILE2" + pf.words(104, 144), "ends inside its header"),
    ],
)
def test_other_files_are_refused(work, content, cause):
    (work / "perf.data").write_bytes(content)

    assert cause in work.hotlens("report", status=1).stderr


def mutate(data, generator):
    mutant = bytearray(data)
    for _ in range(generator.randint(1, 8)):
        position = generator.choice([generator.randrange(600), generator.randrange(len(data) - 8)])
        value = generator.choice([b"\xff" * 8, bytes(2), generator.randbytes(1), b"\xff\x7f"])
        mutant[position : position + len(value)] = value
    return mutant


@pytest.mark.parametrize("name", ["whole.data", "packed.data"])
def test_a_mutated_recording_gives_a_result_or_a_message(recorded, name):
    whole, generator = (recorded / name).read_bytes(), random.Random(1)

    for _ in range(60):
        (recorded / "perf.data").write_bytes(mutate(whole, generator))
        done = recorded.hotlens("check", "--no-inlines", status=None)

        assert done.returncode == 0 or (done.returncode == 1 and MESSAGE.fullmatch(done.stderr))


def test_a_mutated_binary_never_stops_the_reading(recorded):
    whole, generator = (recorded / "whole-app").read_bytes(), random.Random(1)
    samples = recorded.json("check", "whole.data")["samples"]

    try:
        for _ in range(60):
            (recorded / "app").write_bytes(mutate(whole, generator))
            report = recorded.json("report", "whole.data", "--by", "line")
            assert report["events"][0]["samples"] == samples
    finally:
        (recorded / "app").write_bytes(whole)


def test_a_recorded_path_that_is_now_a_pipe_does_not_block(work):
    os.mkfifo(work / "fifo")
    perf = PerfFile(build_ids={str(work / "fifo"): "ab" * 20})
    (work / "perf.data").write_bytes(
        perf.file(perf.mmap(0x1000, 0x1000, work / "fifo"), perf.sample(0x1001))
    )

    assert list(work.stacks()) == [("[incomplete: binary missing]", "fifo+0x1")]


def test_a_recording_that_shrinks_while_it_is_read_gives_a_message(work):
    perf = PerfFile()
    (work / "perf.data").write_bytes(perf.file(perf.sample(1) * 10_000))
    stop_once_mapped = ["strace", "-D", "-P", "perf.data", "-e", "inject=mmap:signal=STOP:when=1"]
    stop_once_mapped += ["-e", "trace=mmap"]

    with running(work, *stop_once_mapped, work.program, "report", "--jobs", 1) as reader:
        assert any("stopped by SIGSTOP" in line for line in reader.stderr)
        os.truncate(work / "perf.data", 4096)
        reader.send_signal(signal.SIGCONT)

        assert "shrank" in reader.stderr.read()
        assert reader.wait() == 1


def test_a_failed_export_leaves_the_old_file(recorded):
    (recorded / "out").write_text("old")
    recorded.hotlens("export", "whole.data", "-o", "out", "--focus", "absent", status=1)
    recorded.hotlens("export", "whole.data", "-o", "whole.data", status=2)

    assert (recorded / "out").read_text() == "old"
    assert (
        "No space left"
        in recorded.hotlens("export", "whole.data", "-o", "/dev/full", status=1).stderr
    )
