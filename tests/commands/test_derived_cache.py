"""What is slow to derive from a build is kept for later commands, and never changes an answer."""

import random
import struct
from pathlib import Path

import pytest
from perf_file import CONTEXT_KERNEL, KERNEL, PerfFile, symbols_of


def kept_files(work):
    return [path for path in (work / "home/.cache/hotlens/derived").rglob("*") if path.is_file()]


@pytest.fixture
def large_section(work):
    """A recording of a program with a packed section of 5 MB."""
    work.shell("gcc -O2 -g -no-pie inline.c -o app; objcopy --dump-section .debug_str=strings app")
    with (work / "strings").open("ab") as strings:
        strings.write(random.Random(1).randbytes(5_000_000) + bytes(100_000))
    work.shell(
        "objcopy --update-section .debug_str=strings app; objcopy --compress-debug-sections app"
    )

    perf = PerfFile()
    records = perf.map_binary(work / "app"), perf.sample(symbols_of(work / "app")["hot"] + 0x20)
    (work / "perf.data").write_bytes(perf.file(*records))


def inlines_mix(work, **options):
    return [stack[-2:] for stack in work.stacks(**options)] == [("hot", "mix")]


def test_an_unpacked_section_is_kept_and_a_damaged_one_replaced(work, large_section):
    assert inlines_mix(work)
    (kept,) = kept_files(work)
    content, inode = kept.read_bytes(), kept.stat().st_ino
    assert (work / "home/.cache/hotlens").stat().st_mode & 0o077 == 0

    assert inlines_mix(work)
    assert kept.stat().st_ino == inode

    for damaged in (content.replace(b"mix\0", b"max\0"), content[:1000], b""):
        kept.write_bytes(damaged)
        assert inlines_mix(work)
        assert kept.read_bytes() == content


def test_another_file_of_the_same_build_id_has_its_own_entry(work, large_section):
    assert inlines_mix(work)
    work.shell("cp -p app copy; mv copy app")

    assert inlines_mix(work)
    assert len(kept_files(work)) == 2


def test_a_cache_without_room_or_place_costs_only_time(work, large_section):
    assert inlines_mix(work, env={"HOTLENS_CACHE_MB": "10"})
    assert not kept_files(work)
    assert inlines_mix(work, env={"XDG_CACHE_HOME": str(work / "perf.data")})


def running_kernel():
    """Its build id, and the addresses of its functions."""
    notes = Path("/sys/kernel/notes").read_bytes() if Path("/sys/kernel/notes").exists() else b""
    _, found, rest = notes.partition(struct.pack("<III", 4, 20, 3) + b"GNU\0")
    rows = map(str.split, Path("/proc/kallsyms").read_text().splitlines())
    addresses = {row[2]: int(row[0], 16) for row in rows if row[1] == "T"}

    if not found or not addresses.get("_stext"):
        pytest.skip("the kernel's build id or addresses are hidden")
    return rest[:20].hex(), addresses


def test_the_kernels_symbols_are_kept_for_any_of_its_boots(work):
    build_id, addresses = running_kernel()

    for boot, shift in enumerate((0, 0x2000000)):
        perf = PerfFile(build_ids={"[kernel.kallsyms]": build_id})
        text = addresses["_stext"] - shift
        mapping = perf.mmap(text, 1 << 26, "[kernel.kallsyms]_stext", text, pid=-1, misc=KERNEL)
        sample = perf.sample(CONTEXT_KERNEL, addresses["vfs_read"] - shift + 1)
        (work / "perf.data").write_bytes(perf.file(mapping, sample))

        source = kept_files(work)[0] if boot else "/proc/kallsyms"
        assert f"{source}: used" in work.hotlens("check", "-v").stdout
        assert list(work.stacks()) == [("vfs_read",)]

    without_cache = work.hotlens("check", "-v", env={"HOTLENS_CACHE_MB": "0"})
    assert "/proc/kallsyms: used" in without_cache.stdout
