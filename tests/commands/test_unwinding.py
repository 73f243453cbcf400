"""Stacks are right, and those that are not whole say so."""

import struct

import perf_file as pf
import pytest
from workspace import is_whole

CHAIN = ("main", "outer", "middle", "hot")
NO_TABLES = "-fno-asynchronous-unwind-tables -fno-unwind-tables"


def test_cut_stacks_are_grouped_and_the_option_that_helps_is_named(work):
    work.shell("gcc -O2 -DLOCALS=4096 recursion.c -o app")
    work.perf_record("--call-graph dwarf,8192")

    stacks = work.stacks()
    assert stacks.share(lambda stack: stack[0] == "[incomplete: stack copy too small]") > 0.9
    assert not any(is_whole(stack) and stack[-1] == "hot" for stack in stacks)

    worst = work.json("check")["incomplete_details"][0]
    assert (worst["modules"][0]["module"], "dwarf,65528" in worst["fix"]) == ("app", True)
    assert "of stacks are incomplete (stack copy too small)" in work.hotlens("report").stderr


def test_the_largest_copy_is_not_advised_where_it_was_used(work):
    work.shell("gcc -O2 -DLOCALS=4096 recursion.c -o app")
    work.perf_record("--call-graph dwarf,65528 -F 99")

    worst = work.json("check")["incomplete_details"][0]
    assert worst["fix"].startswith("The kernel copies no more than this.")


@pytest.mark.parametrize("compression", ["none", "zlib", "zstd"])
def test_debug_frame_in_a_separate_file_fills_the_gaps_of_eh_frame(work, compression):
    work.shell(f"""gcc -O2 -g {NO_TABLES} -c lto_part.c; gcc -O2 -g lto_main.c lto_part.o -o app
        objcopy --only-keep-debug --compress-debug-sections={compression} app app.debug
        strip app; objcopy --add-gnu-debuglink=app.debug app""")
    work.perf_record()

    assert work.stacks().share_ending("main", "outer", "across", "hot") > 0.9


def test_eh_frame_works_without_its_header(work):
    work.shell("gcc -O2 -Wl,--no-eh-frame-hdr chain.c -o app")
    work.perf_record()

    assert work.stacks().share_ending(*CHAIN) > 0.9


@pytest.mark.parametrize("options", ["", "-z"])
def test_stacks_lead_out_of_the_vdso(work, options):
    work.shell("gcc -O2 vdso.c -o app")
    work.perf_record(options)

    stacks = work.stacks("--focus-module", "vdso")
    assert stacks.total() > 20
    assert stacks.share(lambda stack: is_whole(stack) and "poll_clock" in stack) == 1


def test_the_local_vdso_is_not_used_for_another_kernel(work):
    perf = pf.PerfFile(build_ids={"[vdso]": "ab" * 20})
    start = 0x7FFF_0000_0000
    samples = [perf.sample(start + offset) for offset in range(0, 0x2000, 16)]
    (work / "perf.data").write_bytes(perf.file(perf.mmap(start, 0x2000, "[vdso]"), *samples))

    assert all(stack[-1].startswith("[vdso]+0x") for stack in work.stacks())


@pytest.mark.parametrize("link", ["", "-static"])
def test_a_walk_passes_from_a_signal_handler_to_what_it_interrupted(work, link):
    work.shell(f"gcc -O2 {link} signal.c -o app")
    work.perf_record()

    assert (
        work.stacks().share_ending(
            "main", "outer", "interrupted", "__restore_rt", "on_signal", "hot"
        )
        > 0.9
    )


def test_frames_that_hang_on_other_registers_or_expressions_are_unwound(work):
    work.shell("gcc -O2 odd_frames.c -o app")
    work.perf_record()

    stacks = work.stacks()
    assert stacks.share_ending("main", "framed_by_rbx", "clobbers_rbx", "hot") > 0.2
    assert stacks.share_ending("main", "enters_stub", "stub", "hot") > 0.2
    assert stacks.share_ending("main", "realigned", "hot") > 0.2


def test_a_frame_pointer_chain_that_skips_a_caller_is_marked(work):
    work.shell(
        "gcc -O2 -fomit-frame-pointer -ffixed-rbp -c lto_part.c;"
        "gcc -O2 -fno-omit-frame-pointer lto_main.c lto_part.o -o app"
    )
    work.perf_record("--call-graph fp")

    assert work.stacks().share(lambda stack: stack[0] == "[incomplete: no frame pointer]") > 0.9
    assert "no frame pointer" in work.hotlens("report").stderr
    assert work.stacks().most_common(1)[0][0][-3:] == ("main", "[unknown]", "hot")
    assert work.json("check")["incomplete_details"][0]["modules"][0]["module"] == "app"


LIBRARY_BELOW_FRAME_POINTERS = """gcc -O2 -shared -fPIC {} -DWORK=work plugin.c -o plugin.so
    gcc -O2 -fno-omit-frame-pointer hop_and_load.c -o app"""


def test_a_chain_through_a_missing_binary_is_not_called_whole(work):
    work.shell(LIBRARY_BELOW_FRAME_POINTERS.format(""))
    work.perf_record("--call-graph fp")
    (work / "plugin.so").unlink()

    worst = work.json("check")["incomplete_details"][0]
    assert (worst["reason"], worst["modules"][0]["module"]) == ("binary missing", "plugin.so")


def test_a_guess_in_stripped_code_without_tables_is_not_called_whole(work):
    work.shell(LIBRARY_BELOW_FRAME_POINTERS.format(f"-s {NO_TABLES}"))
    work.perf_record()

    assert work.stacks().share(lambda stack: stack[0] == "[incomplete: no unwind table]") > 0.9


def test_a_frame_pointer_chain_that_reaches_main_is_whole(work):
    work.shell("gcc -O0 -fno-omit-frame-pointer chain.c -o app")
    work.perf_record("--call-graph fp")

    assert work.stacks().share_ending(*CHAIN) > 0.9
    assert work.hotlens("report").stderr == ""


def test_a_function_with_neither_table_nor_frame_pointer_is_traced_to_its_true_caller(work):
    work.shell(
        f"gcc -O2 {NO_TABLES} -c lto_part.c;"
        "gcc -O2 -fno-omit-frame-pointer lto_main.c lto_part.o -o app"
    )
    work.perf_record()

    assert work.stacks().share_ending("main", "outer", "across", "hot") > 0.9


def test_samples_without_a_call_graph_do_not_pass_for_roots(work):
    work.shell("gcc -O2 chain.c -o app")
    work.run("perf", "record", "-N", "-o", "perf.data", "-e", "cpu-clock:u", "./app")

    assert work.stacks().most_common(1)[0][0] == ("[incomplete: no call graph]", "hot")
    assert "total" not in work.json("report")["rows"][0]


@pytest.mark.parametrize(
    "options",
    [
        "",
        "-mbranch-protection=standard",
        "-mbranch-protection=pac-ret+b-key -fomit-frame-pointer",
        f"-mbranch-protection=standard {NO_TABLES}",
    ],
)
def test_aarch64_stacks_are_unwound_with_signed_return_addresses(work, options):
    work.shell(f"aarch64-linux-gnu-gcc -O2 -static -Wl,--build-id {options} dump_aarch64.c -o app")
    dump = work.run("qemu-aarch64", "-seed", "1", "-cpu", "max", "./app", text=False).stdout
    registers, stack = struct.unpack_from("<33Q", dump), dump[33 * 8 :]

    signed = [
        word
        for (word,) in struct.iter_unpack("<Q", stack)
        if word >> 48 and word & 0xFFFF_FFF0_0000 == 0x40_0000
    ]
    assert bool(signed) == bool(options)

    fields = pf.USUAL_FIELDS | pf.REGS_USER | pf.STACK_USER
    perf = pf.PerfFile([pf.Event(fields=fields, register_mask=2**33 - 1)], architecture="aarch64")
    sample = perf.sample(registers[32], user_state=pf.user_state(registers, stack))
    (work / "perf.data").write_bytes(perf.file(perf.map_binary(work / "app"), sample))

    assert (
        work.stacks().share_ending("__libc_start_call_main", "main", "outer", "inner", "capture")
        == 1
    )
