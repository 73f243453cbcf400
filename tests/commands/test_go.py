"""Go programs have names, lines and stacks from the tables of their runtime, even if stripped."""

import os
import struct

import perf_file as pf
import pytest
from listings import disassembly_of, extent_of, write_samples
from recording import DATA, record
from workspace import is_whole

GO = os.environ.get("HOTLENS_TEST_GO", "go")
WITH_BUILD_ID = "-ldflags=-B=0x0123456789abcdef"
FRAME_POINTER, STACK_POINTER, PROGRAM_COUNTER = 6, 7, 8


def build(work, options="", files="main.go", environment=""):
    """Leaves `full`, and the same code as `app`, stripped."""
    work.shell(f"""cd go; export GOCACHE=${{HOTLENS_TEST_GOCACHE:-$PWD/cache}} GOFLAGS=
        {environment} {GO} build {options} -o ../full {files}; strip ../full -o ../app""")


def functions_of(work, *prefixes):
    rows = [row.split(maxsplit=2) for row in work.shell("nm full").splitlines()]
    return [row[2] for row in rows if row[1] in "Tt" and row[2].startswith(prefixes)]


def places(work, binary):
    """The inline chain, with files and lines, of each instruction of some functions."""
    found = {}
    for name in functions_of(work, "main.", "runtime.mallocgc", "runtime.memmove"):
        write_samples(work, extent_of(work / "full", name)[0], binaries=[binary])
        annotation = work.json("annotate", "--no-source")
        found |= {row["address"]: row.get("scopes") for row in annotation["instructions"]}
    return found


@pytest.mark.parametrize("linking", [WITH_BUILD_ID, "-buildmode=pie -ldflags=-linkmode=external"])
def test_a_stripped_program_has_the_frames_and_lines_that_its_dwarf_gave(work, linking):
    build(work, linking)

    expected = places(work, "full")
    assert places(work, "app") == expected

    chains = {tuple(scope["function"] for scope in chain) for chain in expected.values() if chain}
    assert ("main.clone[...]", "main.twice", "main.mix") in chains


@pytest.fixture(scope="module")
def built(shared_work):
    build(shared_work, WITH_BUILD_ID)
    return shared_work


def test_names_that_look_like_parts_of_c_functions_stay_whole(built):
    names = ["main.cold", "runtime.clone.abi0"]
    write_samples(built, *(extent_of(built / "full", n)[0] for n in names), binaries=["full"])

    assert {row["name"] for row in built.json("report")["rows"]} >= {"main.cold", "runtime.clone"}


def test_sources_of_a_trimmed_build_are_asked_for(work):
    build(work, f"{WITH_BUILD_ID} -gcflags=-trimpath=$PWD")
    write_samples(work, extent_of(work / "full", "main.traceback")[0])
    (work / "go").rename(work / "moved")

    assert "these paths as --source-path" in work.hotlens("annotate").stdout
    assert "func traceback()" in work.hotlens("annotate", "--source-path", "moved").stdout


def test_growing_the_stack_is_no_loop(built):
    write_samples(built, extent_of(built / "full", "main.cold")[0])

    assert built.json("annotate")["loops"] == []


def sample_with_stack(perf, address, stack, frame_pointer, chain=()):
    state = pf.user_state([frame_pointer, 0x7000, address], pf.words(*stack))
    return perf.sample(address, *chain, user_state=state)


def write_with_stacks(work, *samples):
    fields = pf.USUAL_FIELDS | pf.CALLCHAIN | pf.REGS_USER | pf.STACK_USER
    mask = sum(1 << number for number in (FRAME_POINTER, STACK_POINTER, PROGRAM_COUNTER))
    perf = pf.PerfFile([pf.Event(fields=fields, register_mask=mask)])

    records = [sample_with_stack(perf, *sample) for sample in samples]
    (work / "perf.data").write_bytes(perf.file(perf.map_binary(work / "app"), *records))


def frame_sizes(work, name):
    """By address, from the .debug_frame that the linker wrote."""
    start, _ = extent_of(work / "full", name)
    table = work.shell(f"readelf -wF full | sed -n '/pc=0*{start:x}\\./,/^$/p'").splitlines()
    rows = {int(row.split()[0], 16): int(row.split()[1][4:]) for row in table[2:] if row}
    return {
        address: rows[max(row for row in rows if row <= address)]
        for address in disassembly_of(work / "full", name)
    }


def test_each_instruction_leads_to_its_caller(built):
    root = extent_of(built / "full", "runtime.goexit.abi0")[0] + 1
    sizes = frame_sizes(built, "main.traceback")
    write_with_stacks(built, *[(a, [1] * (size // 8 - 1) + [root], 0) for a, size in sizes.items()])

    assert len(set(sizes.values())) > 1
    assert built.stacks("--no-inlines") == {("runtime.goexit", "main.traceback"): len(sizes)}


def test_a_system_stack_is_joined_to_its_goroutine_only_by_a_chain_that_leads_there(built):
    def after_last_call(name):
        listing = disassembly_of(built / "full", name)
        call = max(a for a, text in listing.items() if text.startswith("call") and "*" in text)
        return min(address for address in listing if address > call)

    leaf = extent_of(built / "full", "main.cold")[0]
    switch, caller = after_last_call("runtime.nanotime1.abi0"), after_last_call("main.main")
    root = extent_of(built / "full", "runtime.goexit.abi0")[0] + 1

    write_with_stacks(built, (leaf, [switch], 0x100, (caller, root)), (leaf, [switch], 0x100))

    assert built.stacks("--no-inlines") == {
        ("runtime.goexit", "main.main", "runtime.nanotime1", "main.cold"): 1,
        ("[incomplete: stack not captured]", "runtime.nanotime1", "main.cold"): 1,
    }
    assert "Go runs C" in built.hotlens("check").stdout


def test_damaged_tables_give_no_name(built):
    binary = bytearray((built / "app").read_bytes())
    header = next(
        found
        for magic in (b"\xf0", b"\xf1")
        if (found := binary.find(magic + b"\xff\xff\xff\0\0\x01\x08")) > 0
    )
    struct.pack_into("<Q", binary, header + 8, 1 << 60)
    (built / "damaged").write_bytes(binary)
    start = extent_of(built / "full", "main.cold")[0]
    write_samples(built, start, binaries=["damaged"])

    assert built.json("report")["rows"][0]["name"] == f"damaged+{start:#x}"


def test_a_recording_has_the_stacks_of_goroutines_also_from_the_system_stack_and_from_c(work):
    build(work, files="main.go cgo.go", environment="CGO_CFLAGS='-O2 -fno-omit-frame-pointer'")
    record(work, "-e", "cpu-clock:u", "--", "./app")

    stacks = work.stacks(DATA, "--no-inlines")
    chain = ("main.main", "main.burn", "main.cold", "main.clone[...]")
    assert stacks.share_ending(*chain) > 0.1

    for switch, caller in [("systemstack", "main.traceback"), ("asmcgocall", "main.callC")]:
        switched = work.stacks(DATA, "--focus", switch)
        assert switched.share(lambda stack, caller=caller: caller in stack) > 0.5


def test_a_chain_of_frame_pointers_is_whole_where_go_keeps_them(built):
    def inside(name):
        listing = disassembly_of(built / "full", name)
        call = min(address for address, text in listing.items() if text.startswith("call"))
        return min(address for address in listing if address > call)

    root = extent_of(built / "full", "runtime.goexit.abi0")[0] + 1
    entry = extent_of(built / "full", "main.cold")[0]
    write_samples(built, (inside("main.cold"), inside("main.main"), root), (entry, root))

    assert {stack[-3:]: is_whole(stack) for stack in built.stacks("--no-inlines")} == {
        ("runtime.goexit", "main.main", "main.cold"): True,
        ("runtime.goexit", "[unknown]", "main.cold"): False,
    }
