"""Under a cap of 2 GB, input past a limit is refused and large input is read."""

import gzip
import lzma
import os
import struct
import subprocess
import tarfile
import zipfile

import jfr_file
import jitdump_file as jd
import perf_file as pf
import pytest
from perf_file import PID, ROUND, Event, PerfFile
from pprof_file import PprofFile, field

MIB = 2**20
DEEPEST = 1_000_000


def is_sanitized(work):
    return "san.so" in work.run("ldd", work.program).stdout


def capped(work, *arguments, cap=2 * 10**9, **options):
    """Sanitizers reserve terabytes, and so run without the cap."""
    limits = [] if is_sanitized(work) else ["prlimit", f"--as={cap}", "--cpu=30"]
    return work.run(*limits, work.program, *arguments, **options)


@pytest.fixture
def plain(work):
    if is_sanitized(work):
        pytest.skip("a sanitizer cannot run under a cap")
    return work


def zstd(data):
    return subprocess.run(["zstd", "-1"], input=data, capture_output=True, check=True).stdout


def zstd_records(stream):
    return [
        pf.record(81, stream[start : start + 60_000]) for start in range(0, len(stream), 60_000)
    ]


def zstd_run(byte, blocks):
    """A frame of one byte over and over, in which four bytes make 128 KiB."""
    block = (2**17 << 3 | 2).to_bytes(3, "little") + bytes([byte])
    return b"\x28\xb5\x2f\xfd\0\x38" + block * blocks + b"\1\0\0"


def gzip_bomb(start, filling):
    return gzip.compress(start) + gzip.compress(filling * (MIB // len(filling))) * 5000


def pack_bomb():
    entry = tarfile.TarInfo("hotlens-pack/recording")
    entry.size = 2**30
    return zstd(entry.tobuf(tarfile.GNU_FORMAT)) + zstd_run(0, 2**13 + 1)


def pack_of_size(size):
    entry = tarfile.TarInfo("hotlens-pack/recording")
    entry.size = size
    return entry.tobuf(tarfile.GNU_FORMAT) + bytes(1024)


def many_records():
    return PerfFile().pipe(*zstd_records(zstd(ROUND * 2**19) * 100))


def many_events():
    return PerfFile([Event()] * 10_001).file()


def huge_periods():
    perf = PerfFile()
    return perf.file(perf.sample(1, period=2**63) * 2)


def deep_pprof():
    pprof = PprofFile()
    pprof.samples.append(field(2, field(1, b"\1" * (DEEPEST + 1)) + field(2, b"\1\1")))
    return gzip.compress(bytes(pprof.sample(["f"], 1, 1).set(9, 1).set(10, 1)))


def long_jfr_names():
    chunk = jfr_file.Chunk()
    frames = [jfr_file.frame("A" * 60_000, f"m{number}") for number in range(1500)]
    return bytes(chunk.sample(frames))


def moves_of_a_long_name():
    moves = (jd.move(0x1000, 0x2000, 1, 2, 1) for _ in range(5000))
    return jd.jitdump(jd.load("f" * 100_000, 0x1000, b"\xc3", 1, 1), *moves)


SCRIPT_LINE = b"app 1 1.000000: 1 cpu-clock:\n"
GZIP = "gzip data unpacks to more than 500 times its size"
DEPTH = "a stack has more than 1,000,000 frames"
NAMES = "its names, counted at each use, come to more than 64 times its size"

REFUSED = {
    "gzip folded": (lambda: gzip_bomb(b"", b"a 1\n"), GZIP),
    "gzip JFR": (lambda: gzip_bomb(bytes(jfr_file.Chunk()), b"\0"), GZIP),
    "gzip perf.data": (lambda: gzip_bomb(PerfFile().pipe(), ROUND), GZIP),
    "zstd bytes": (lambda: PerfFile().file(*zstd_records(zstd_run(99, 10**5))), "10,000 times"),
    "zstd records": (many_records, "more than 10 records in each byte"),
    "zstd window": (
        lambda: PerfFile().file(pf.record(81, b"\x28\xb5\x2f\xfd\0\xa0\1\0\0")),
        "too much memory",
    ),
    "perf events": (many_events, "more than 10000 events"),
    "perf periods": (huge_periods, "more than 64 bits"),
    "pack bomb": (pack_bomb, "the pack unpacks to more than 10,000 times its size"),
    "pack size": (lambda: pack_of_size(201 * 10**9), "more than 200 GB"),
    "folded depth": (lambda: b"a;" * DEEPEST + b"a 1\n", DEPTH),
    "folded name": (lambda: b"main;" + b"a" * (MIB + 1) + b" 1\n", "a name is longer than"),
    "folded sum": (lambda: f"a;b {2**62}\n".encode() * 2, "the counts add up to more than"),
    "script depth": (lambda: SCRIPT_LINE + b"\t1 f (/a)\n" * (DEEPEST + 1), DEPTH),
    "script events": (
        lambda: b"".join(b"app 1 1.000000: 1 e%d:\n" % number for number in range(1001)),
        "more than 1000 events",
    ),
    "pprof depth": (deep_pprof, DEPTH),
    "pprof columns": (lambda: bytes(PprofFile([("a", "count")] * 1001)), "from 1 to 1000"),
    "JFR names": (long_jfr_names, NAMES),
    "jitdump names": (moves_of_a_long_name, NAMES),
}


@pytest.mark.parametrize("name", REFUSED)
def test_input_past_a_limit_is_refused_from_a_file_and_from_a_pipe(work, name):
    make, cause = REFUSED[name]
    content = make()
    (work / "input").write_bytes(content)

    assert cause in capped(work, "report", "input", status=1).stderr
    assert cause.encode() in capped(work, "report", "-", status=1, input=content, text=False).stderr
    assert not list(work.path.glob("home/.cache/hotlens/packs/*"))


def test_a_log_that_is_a_bomb_is_refused(work):
    perf = PerfFile()
    (work / "perf.data").write_bytes(perf.file(perf.sample(1)))
    (work / "log").write_bytes(gzip_bomb(b"", b"\n"))

    assert GZIP in capped(work, "report", "--asm-log", "log", status=1).stderr


def test_a_source_jar_that_is_a_bomb_is_refused(work):
    (work / "a.jfr").write_bytes(bytes(jfr_file.example_with_code()))
    with zipfile.ZipFile(work / "a.jar", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as jar:
        for number in range(5):
            jar.writestr(f"{number}/A.java", b"\n" * 14 * MIB)

    done = capped(work, "regions", "a.jfr", "--source-path", "a.jar", status=1)
    assert "a.jar: its source files unpack to more than 100 times its size" in done.stderr


def test_the_deepest_stack_can_be_reported_and_exported(work):
    (work / "deep").write_bytes(b"a;b;" * (DEEPEST // 2 - 1) + b"a;c 1\n")

    assert "c  " in capped(work, "report", "deep").stdout
    for output in ("a.svg", "a.pb.gz", "a.speedscope.json", "a.firefox.json"):
        capped(work, "export", "deep", "-o", output)
    assert work.stacks("a.pb.gz") == work.stacks("deep")


def sample_hot(work):
    """A recording with one sample in the function `hot` of `app`."""
    perf = PerfFile()
    mapping = perf.map_binary(work / "app")
    (work / "perf.data").write_bytes(
        perf.file(mapping, perf.sample(pf.symbols_of(work / "app")["hot"]))
    )


def test_a_section_that_claims_to_be_huge_counts_as_damaged(work):
    work.shell("gcc -O2 -g -gz -no-pie chain.c -o app")
    sample_hot(work)
    row = next(row for row in pf.tool_rows("readelf", "-SW", work / "app") if ".debug_info" in row)

    with (work / "app").open("r+b") as app:
        app.seek(int(row[row.index(".debug_info") + 3], 16) + 8)
        app.write(struct.pack("<Q", 2**40))
    assert "hot" in capped(work, "report").stdout


@pytest.mark.parametrize(("padding", "is_used"), [(0, True), (20 * MIB, False)])
def test_mini_debug_info_is_used_unless_it_is_a_bomb(work, padding, is_used):
    work.shell("gcc -O2 -no-pie chain.c -o app; objcopy --only-keep-debug app mini")
    sample_hot(work)

    # Noise makes the section so large that reserving by its size would pass the cap.
    image = (work / "mini").read_bytes() + (bytes(padding) or os.urandom(MIB))
    (work / "mini.xz").write_bytes(lzma.compress(image, preset=0))
    work.shell("strip app; objcopy --add-section .gnu_debugdata=mini.xz app")

    assert (" hot " in capped(work, "report", cap=500 * 10**6).stdout) == is_used


@pytest.mark.parametrize("shape", [PerfFile.file, PerfFile.pipe])
def test_a_recording_larger_than_the_cap_is_read_whole(plain, shape):
    perf = PerfFile()
    gap = 2 * MIB
    count = 150

    # Trace data is skipped by its size, so it can be holes in the file.
    steps = [
        perf.sample(1, time=time) + ROUND + pf.record(71, pf.words(gap) + bytes(32))
        for time in range(1, count + 1)
    ]
    start = bytearray(shape(perf))
    if shape is PerfFile.file:
        struct.pack_into("<Q", start, 48, count * (len(steps[0]) + gap))
        start[72:104] = bytes(32)
        del start[struct.unpack_from("<Q", start, 40)[0] :]

    with (plain / "perf.data").open("wb") as file:
        file.write(start)
        for step in steps:
            file.write(step)
            file.seek(gap, os.SEEK_CUR)
        file.truncate()

    done = capped(plain, "export", "--jobs", 2, cap=250 * 10**6)
    assert done.stdout.endswith(f" {count}\n")
    assert "cut short" not in done.stderr


def test_what_does_not_fit_names_the_cap(plain):
    perf = PerfFile()
    (plain / "perf.data").write_bytes(
        perf.file(perf.mmap(0x1000, 0x1000, "//anon"), perf.sample(0x1001))
    )
    plain.run("truncate", "--size=5G", f"perf-{PID}.map")

    done = capped(plain, "report", "--debug-dir", ".", status=1)
    assert "out of memory: this input needs more than the 2.00 GB that `ulimit -v`" in done.stderr


def test_a_binary_that_does_not_fit_is_not_called_missing(plain):
    plain.shell("gcc -O2 -no-pie chain.c -o app")
    sample_hot(plain)
    plain.run("truncate", "--size=3G", "app")

    assert "out of memory" in capped(plain, "report", status=1).stderr


def test_many_workers_fit_under_the_cap(plain):
    perf = PerfFile()
    samples = (perf.sample(1 + time % 5000, time=time) for time in range(1, 40_001))
    (plain / "perf.data").write_bytes(perf.file(*samples))

    assert capped(plain, "export", "--jobs", 16, cap=500 * 10**6).stdout.endswith(" 40000\n")
