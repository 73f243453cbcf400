"""Recordings that outlive their binaries: the cache, and packs."""

import io
import random
import shutil
import stat
import tarfile

import pytest
from perf_file import PerfFile, symbols_of
from recording import BUILD_CHAIN, CHAIN, DATA, record
from workspace import Workspace

INLINED = ("main", "outer", "relay", "hot", "mix")
DETACH = """objcopy --only-keep-debug app app.debug; strip app
            objcopy --add-gnu-debuglink=app.debug app"""
BUILDS = {
    "build id": "gcc -O2 -g {} -o app",
    "no build id": "gcc -O2 -g -Wl,--build-id=none {} -o app",
    "debug link": f"gcc -O2 -g {{}} -o app; {DETACH}",
    "debug link, no build id": f"gcc -O2 -g -Wl,--build-id=none {{}} -o app; {DETACH}",
}


def cached_files(work):
    return list((work / "home/.cache/hotlens").glob(".build-id/*/*/*"))


def elsewhere(work, tmp_path_factory, pack):
    """Another folder and cache, with nothing left of the first but the pack."""
    other = Workspace(work.program, tmp_path_factory.mktemp("elsewhere"))
    shutil.move(work / pack, other / "sent")
    shutil.rmtree(work.path)
    return other


@pytest.mark.parametrize("build", BUILDS)
def test_a_recording_outlives_a_rebuild(work, build):
    work.shell(BUILDS[build].format("inline.c"))
    record(work, "./app")
    work.shell(BUILDS[build].format("chain.c"))
    record(work, "./app")

    assert work.stacks(f"{DATA}.old").share_ending(*INLINED) > 0.5
    assert work.stacks().share_ending(*CHAIN) > 0.9


def test_a_rebuilt_binary_without_a_build_id_is_refused(work):
    work.shell(BUILDS["no build id"].format("inline.c"))
    record(work, "./app")
    work.shell(BUILDS["no build id"].format("chain.c"))
    shutil.rmtree(work / "home/.cache")

    assert not work.stacks().frames() & {"hot", "middle", "outer"}
    assert "its code differs" in work.hotlens("check").stdout


def test_the_cache_drops_the_least_recent_at_its_limit(work):
    for number in range(5):
        work.shell(f"gcc -O2 -static -DMARK={number} chain.c -o app")
        record(work, "-o", f"{number}.data", "./app", env={"HOTLENS_CACHE_MB": "2"})
    (work / "app").unlink()

    assert sum(path.stat().st_size for path in cached_files(work)) <= 2_000_000
    assert "hot" in work.stacks("4.data").frames()
    assert "hot" not in work.stacks("0.data").frames()


def test_an_unwritable_cache_costs_only_a_warning(work):
    work.shell(BUILD_CHAIN)
    done = record(work, "./app", env={"XDG_CACHE_HOME": str(work / "chain.c")})

    assert "cannot write to this cache" in done.stderr
    assert work.stacks().share_ending(*CHAIN) > 0.9


@pytest.mark.parametrize("build", BUILDS)
def test_a_pack_reads_the_same_elsewhere(work, tmp_path_factory, build):
    work.shell(BUILDS[build].format("inline.c"))
    record(work, "./app")
    stacks = work.stacks()
    work.hotlens("pack", DATA, "-o", "out")
    assert stat.S_IMODE((work / "out").stat().st_mode) == 0o600

    other = elsewhere(work, tmp_path_factory, "out")
    assert stacks.share_ending(*INLINED) > 0.5
    assert other.stacks("sent") == stacks
    assert "inline.h:" in other.hotlens("report", "sent", "--by", "line").stdout
    with (other / "sent").open("rb") as stream:
        assert other.stacks("-", stdin=stream) == stacks


@pytest.mark.parametrize("options", ["", "-z", "--threads"])
def test_perfs_recordings_can_be_packed(work, tmp_path_factory, options):
    work.shell("gcc -O2 -g inline.c -o app")
    work.perf_record(options)
    work.hotlens("pack")

    other = elsewhere(work, tmp_path_factory, "perf.data.tar.zst")
    assert other.stacks("sent").share_ending(*INLINED) > 0.5


def test_libraries_with_one_build_id_keep_their_own_names(work, tmp_path_factory):
    work.shell(
        """for name in a b; do
             gcc -O2 -shared -fPIC -Wl,--build-id=0x12345678 -DWORK=work_$name \
               plugin.c -o lib$name.so
           done; gcc -O2 loader.c -o app -ldl"""
    )
    record(work, "./app")
    stacks = work.stacks()
    work.hotlens("pack", "-o", "out")

    assert stacks.share_ending("first", "entry", "work_a") > 0.4
    assert stacks.share_ending("second", "entry", "work_b") > 0.4
    assert elsewhere(work, tmp_path_factory, "out").stacks("sent") == stacks


def test_a_binary_that_is_stripped_later_keeps_its_names(work):
    work.shell("gcc -O2 chain.c -o app")
    record(work, "./app")
    work.shell("strip app")

    assert work.stacks().share_ending(*CHAIN) > 0.9


def test_a_missing_binary_is_named_when_packing(work):
    work.shell(BUILD_CHAIN)
    work.perf_record()
    (work / "app").unlink()

    assert "/app: not packed" in work.hotlens("pack").stderr
    assert "its own recording" in work.hotlens("pack", "-o", "./perf.data", status=2).stderr


def write_pack(path, *entries):
    first = [{"name": "hotlens-pack/format"}, {"name": "hotlens-pack/recording"}]

    with tarfile.open(path, "w", format=tarfile.GNU_FORMAT) as archive:
        for fields in [*first, *entries]:
            entry = tarfile.TarInfo()
            content = b"" if "type" in fields else b"hotlens pack 1\n"
            for name, value in {"size": len(content), **fields}.items():
                setattr(entry, name, value)
            archive.addfile(entry, io.BytesIO(content))


@pytest.mark.parametrize(
    "entries",
    [
        [{"name": "hotlens-pack/../../../../../escaped"}],
        [{"name": "{work}/escaped"}],
        [{"name": "hotlens-pack/{work}/escaped"}],
        [
            {"name": "hotlens-pack/link", "type": tarfile.SYMTYPE, "linkname": "{work}"},
            {"name": "hotlens-pack/link/escaped"},
        ],
        [{"name": "hotlens-pack/hard", "type": tarfile.LNKTYPE, "linkname": "{work}/chain.c"}],
        [{"name": "hotlens-pack/pipe", "type": tarfile.FIFOTYPE}],
    ],
)
def test_no_path_in_a_pack_escapes(work, entries):
    def fill_in(value):
        return value.format(work=work.path) if isinstance(value, str) else value

    write_pack(work / "bad", *({k: fill_in(v) for k, v in entry.items()} for entry in entries))

    assert "bad: refused" in work.hotlens("report", "bad", status=1).stderr
    assert not list(work.path.rglob("escaped"))
    assert not list((work / "home/.cache/hotlens/packs").iterdir())


def test_a_damaged_pack_is_refused(work):
    work.shell(BUILD_CHAIN)
    record(work, "./app")
    work.hotlens("pack", "-o", "whole")
    content = (work / "whole").read_bytes()

    for size in (10, len(content) // 2, len(content) - 100):
        (work / "cut").write_bytes(content[:size])
        assert "cut: " in work.hotlens("report", "cut", status=1).stderr


def test_a_changed_byte_in_a_pack_is_noticed(work):
    noise = random.Random(1).randbytes(50_000).hex()
    (work / "stacks").write_text(f"main;{noise} 1\n")
    work.hotlens("pack", "stacks", "-o", "sent")
    content = bytearray((work / "sent").read_bytes())

    content[len(content) // 2] ^= 1
    (work / "sent").write_bytes(content)
    assert "sent: " in work.hotlens("report", "sent", status=1).stderr


@pytest.mark.parametrize(
    "build",
    [
        "gcc {0} -c inline.c -o app.o; gcc -no-pie app.o -o app",
        "mkdir sub; cd sub; gcc {0} -c ../inline.c -o ../app.o; gcc -no-pie ../app.o -o ../app",
        "clang {0} -c inline.c -o $PWD/app.o; gcc -no-pie -gz app.o -o app",
        f"gcc {{0}} -c inline.c -o $PWD/app.o; gcc -no-pie app.o -o app; cp app whole; {DETACH}",
    ],
    ids=["relative", "upwards", "absolute", "debug link"],
)
def test_a_pack_holds_the_split_dwarf_of_sampled_code(work, tmp_path_factory, build):
    work.shell(build.format("-O2 -g -gsplit-dwarf"))
    symbols = symbols_of(work / ("whole" if "whole" in build else "app"))

    perf = PerfFile()
    mapping = perf.map_binary(work / "app")
    samples = [perf.sample(symbols["hot"] + offset) for offset in range(40)]
    (work / "perf.data").write_bytes(perf.file(mapping, *samples))
    stacks = work.stacks()
    work.hotlens("pack", "-o", "out")

    (work / "app.dwo").unlink()
    assert work.stacks() != stacks
    assert "app.dwo: not packed" in work.hotlens("pack", "-o", "less").stderr
    assert elsewhere(work, tmp_path_factory, "out").stacks("sent") == stacks


def test_libarchive_is_not_loaded_at_the_start(work):
    assert "libarchive" not in work.run("ldd", work.program).stdout
