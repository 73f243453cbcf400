"""The instructions that annotate shows: their ranges, costs, loops and targets."""

import re
import struct
from pathlib import Path

import pytest
from listings import (
    FOLD_LEAF,
    address_of,
    by_address,
    disassembly_of,
    extent_of,
    return_address_of,
    self_samples,
    write_samples,
)
from perf_file import CONTEXT_KERNEL, KERNEL, PID, Event, PerfFile, build_id_of, words

BENCH = Path(__file__).parents[2] / "bench"
SHAPES = "gcc -O2 -g shapes.c -o app"


@pytest.mark.parametrize(
    "build",
    ["clang -fuse-ld=lld -fPIE -pie", "clang -fno-pie -no-pie", "gcc -fuse-ld=mold", "gcc -static"],
)
def test_the_range_is_that_of_nm_and_objdump(work, build):
    work.shell(f"{build} -O2 -g -Wl,--build-id wrapper.c -o app")
    work.perf_record()

    annotation = work.json("annotate", "hot", env={"PATH": "/nowhere"})

    assert (annotation["start"], annotation["size"]) == extent_of(work / "app", "hot")
    assert list(by_address(annotation)) == list(disassembly_of(work / "app", "hot"))
    assert "ranges" not in annotation
    assert self_samples(annotation) > 50


def test_counts_and_boundaries_agree_with_perf_and_objdump(work):
    work.shell("gcc -O2 -g sort_many.c -o app")
    work.perf_record()

    work.run(BENCH / "compare-annotate", "--hotlens", work.program, "--counts", 3, "perf.data")
    work.shell("gcc -O3 -march=skylake-avx512 -mprefer-vector-width=512 -static shapes.c -o wide")
    lister = work.program.parent / "tests/list_instructions"
    work.run(BENCH / "compare-objdump", "--lister", lister, work / "wide")


def test_an_inlined_function_is_shown_inside_each_function_that_holds_it(work):
    work.shell(SHAPES)
    first, second = (address_of(work / "app", f, "imul") for f in ("first_user", "second_user"))
    write_samples(work, first, second, second)

    annotation = work.json("annotate", "scramble")

    hosts = [place["scopes"][0]["function"] for place in annotation["places"]]
    assert hosts == ["second_user", "first_user"]
    assert [place["self_costs"][0]["samples"] for place in annotation["places"]] == [2, 1]
    for place, host in zip(annotation["places"], hosts, strict=True):
        start, size = extent_of(work / "app", host)
        assert all(start <= r["start"] <= start + size - r["size"] for r in place["ranges"])

    text = work.hotlens("annotate", "scramble").stdout
    assert "inlined at 2 places" in text
    assert re.search(r"Inside second_user.*imul.*Inside first_user.*imul", text, re.DOTALL)


def test_all_finds_the_inlined_copies_that_have_no_samples(work):
    work.shell(SHAPES)
    write_samples(work, address_of(work / "app", "first_user", "imul"))

    assert len(work.json("annotate", "scramble")["places"]) == 1
    assert len(work.json("annotate", "scramble", "--all")["places"]) == 2


def test_a_function_that_is_also_inlined_says_so(work):
    work.shell("clang -O2 -g wrapper.c -o app")
    write_samples(
        work, *(address_of(work / "app", f, "dec") for f in ("hot", "wrapper", "wrapper"))
    )

    assert "66.7% of cpu-clock is in inlined copies" in work.hotlens("annotate", "hot").stdout
    assert self_samples(work.json("annotate", "hot")) == 1
    assert self_samples(work.json("annotate", "hot", "--inlined")) == 2


def test_a_static_cxx_function_and_its_inlined_copies_are_no_rivals(work):
    work.shell("sed 's/^void hot/static void hot/' wrapper.c > app.cpp; g++ -O2 -g app.cpp -o app")
    write_samples(work, *(address_of(work / "app", f, "dec") for f in ("_ZL3hotv", "_Z7wrapperv")))

    assert work.json("annotate", "hot")["symbol"] == "_ZL3hotv"
    assert self_samples(work.json("annotate", "hot", "--inlined")) == 1


def test_inlined_instructions_keep_their_cost_file_and_line(work):
    work.shell("gcc -O2 -g inline.c -o app")
    work.perf_record()

    annotation = work.json("annotate")
    hottest = max(annotation["instructions"], key=lambda row: row["self"])

    assert annotation["function"] == "hot"
    assert self_samples(annotation) == sum(n for s, n in work.stacks().items() if "hot" in s)
    assert [(s["function"], Path(s["file"]).name) for s in hottest["scopes"]] == [
        ("hot", "inline.c"),
        ("mix", "inline.h"),
    ]
    assert re.search(r"inline\.h:7 +SPIN\(250\); +in mix ← hot:6", work.hotlens("annotate").stdout)

    source = work.hotlens("annotate", "--source").stdout
    assert re.search(r"inline\.c\n.*^ +[\d.]+% +6 +mix\(\);", source, re.DOTALL | re.MULTILINE)
    assert re.search(r"inline\.h\n.*% +\d+ +7 +SPIN\(250\);", source, re.DOTALL)


def test_a_split_function_is_one_function_with_several_ranges(work):
    work.shell("gcc -O2 -g cold.c -o app")
    write_samples(work, address_of(work / "app", "split.cold", "dec"))

    annotation = work.json("annotate", "split")

    assert [(r["symbol"], r["start"], r["size"]) for r in annotation["ranges"]] == [
        (name, *extent_of(work / "app", name)) for name in ("split", "split.cold")
    ]
    assert self_samples(annotation) == 1
    assert work.json("annotate", "split.cold")["start"] == annotation["start"]
    assert re.search(r" split \[0x.* split\.cold \[0x", work.hotlens("annotate").stdout, re.DOTALL)


def test_static_namesakes_keep_their_own_cold_parts(work):
    work.shell("""sed 's/^FRAME/static FRAME/' cold.c > one.c
        gcc -O2 -c one.c; gcc -O2 -Dmain=other -c one.c -o two.o; gcc one.o two.o -o app""")
    rows = [row.split() for row in work.shell("nm -n app").splitlines()]
    mains, colds = ([int(r[0], 16) for r in rows if r[2:] == [n]] for n in ("split", "split.cold"))

    for main, cold in zip(mains, colds, strict=True):
        for sampled in (main, cold):
            write_samples(work, sampled)
            assert [r["start"] for r in work.json("annotate", "split")["ranges"]] == [main, cold]


def test_stripped_code_gets_its_bounds_from_the_unwind_table(work):
    work.shell(f"{SHAPES}; cp app whole; strip app")
    start, size = extent_of(work / "whole", "nested")
    write_samples(work, address_of(work / "whole", "nested", "call"))

    annotation = work.json("annotate")

    assert annotation["function"] == f"app+{start:#x}"
    assert (annotation["start"], annotation["size"]) == (start, size)


def test_code_without_any_bounds_is_left_to_regions(work):
    work.shell("gcc -O2 -fno-asynchronous-unwind-tables shapes.c -o app; cp app whole; strip app")
    write_samples(work, address_of(work / "whole", "leaf", "imul"))

    assert "hotlens regions" in work.hotlens("annotate", status=1).stderr
    assert work.json("regions")["regions"][0]["instructions"][0]["text"].startswith("imul")


def test_calls_and_loops_show_what_they_called(work):
    work.shell(SHAPES)
    app = work / "app"
    call, back = address_of(app, "nested", "call.*leaf"), return_address_of(app, "nested", "leaf")
    in_leaf = (extent_of(app, "leaf")[0], back)
    write_samples(work, in_leaf, in_leaf, back, extent_of(app, "nested")[0])

    annotation = work.json("annotate", "nested")
    rows = by_address(annotation)

    assert (rows[call]["self"], rows[call]["called"], rows[back]["called"]) == (0, 2, 0)
    assert [loop["parent"] for loop in annotation["loops"]] == [None, 0]
    assert [loop["total_costs"][0]["samples"] for loop in annotation["loops"]] == [3, 3]
    assert by_address(work.json("annotate", "nested", *FOLD_LEAF))[call]["self"] == 2

    text = work.hotlens("annotate", "nested", "--all").stdout
    assert re.search(r"loop 2: 75\.0% in total, \d+ instructions, in loop 1", text)
    assert re.search(rf"50\.0% .*{call:x} +call +leaf\n", text)
    assert re.search(r"╭─*▸.*╰─+ +[0-9a-f]+ +j", text, re.DOTALL)


def test_recursion_counts_a_sample_once(work):
    work.shell("gcc -O1 -g shapes.c -o app")
    back = return_address_of(work / "app", "recurse", "recurse")
    write_samples(work, (extent_of(work / "app", "recurse")[0], back, back, back))

    annotation = work.json("annotate", "recurse")

    assert max(row["called"] for row in annotation["instructions"]) == 1
    assert annotation["total_costs"][0]["samples"] == 1


@pytest.mark.parametrize("build", ["gcc", "gcc -fno-pie -no-pie", "clang"])
def test_a_loop_takes_in_the_cases_of_its_switch(work, build):
    work.shell(f"{build} -O2 -g shapes.c -o app")
    case = address_of(work / "app", "interpret", "0x5151")
    write_samples(work, case)

    annotation = work.json("annotate", "interpret")

    assert "loop" in by_address(annotation)[case]
    assert not any("loop" in r for r in annotation["instructions"] if r["text"] == "ret")


@pytest.mark.parametrize(
    ("flags", "callee"),
    [("", "printf@plt"), ("-fno-pie -no-pie", "printf@plt"), ("-fno-plt", "printf@got")],
)
def test_targets_have_names(work, flags, callee):
    work.shell(f"{SHAPES} {flags}")
    write_samples(work, extent_of(work / "app", "nested")[0])

    def names_in(function):
        return {row.get("target_name") for row in work.json("annotate", function)["instructions"]}

    assert names_in("nested") == {None, "leaf", callee, r'"sum: %d\n"'}
    assert names_in("leaf") == {None, "counters+0xc"}


def test_floating_point_constants_show_their_value(work):
    work.shell("gcc -O2 -x c - -o app <<< 'int main(int n) { return (float)(n * 0.3) / 7.0f; }'")
    write_samples(work, extent_of(work / "app", "main")[0])

    names = [row.get("target_name") for row in work.json("annotate")["instructions"]]
    assert [name for name in names if name] == ["0.3", "7.0f"]


def test_a_java_method_says_that_it_has_no_code(work):
    source = "class Spin { public static void main(String[] words) {"
    source += " for (long end = System.nanoTime() + 300_000_000; System.nanoTime() < end;) {"
    source += " words = new String[1000]; } } }"
    (work / "Spin.java").write_text(source)
    work.run("java", "-XX:StartFlightRecording=filename=out.jfr,settings=profile", "Spin.java")

    assert "none of their machine code" in work.hotlens("annotate", "out.jfr", status=1).stderr
    regions = work.json("regions", "out.jfr")["regions"]
    assert sum(region["share"] for region in regions) == pytest.approx(1)
    assert {region["start"] for region in regions} == {None}


def test_cold_stretches_fold_away_with_their_cost(work):
    work.shell("gcc -O0 -g shapes.c -o app")
    listing = list(disassembly_of(work / "app", "interpret"))
    write_samples(work, *[listing[0]] * 99, listing[-1])

    folded = work.hotlens("annotate", "--min-percent", 5).stdout
    assert re.search(rf"1\.0% +1 .*⋯ {len(listing) - 5} instructions", folded)
    assert "⋯" not in work.hotlens("annotate", "--all").stdout


def test_each_event_has_its_columns_and_skid_is_mentioned(work):
    work.shell("gcc -O2 -g events.c -o app")
    work.perf_record("-e cpu-clock:u -e page-faults/period=8/u")

    text = work.hotlens("annotate", "touch").stdout
    assert re.search(r"cpu-clock:u +page-.*\n +Self +Samples +Self +Samples", text)
    assert "skid: cpu-clock:u is not precise" in text
    assert "skid" not in work.hotlens("annotate", "touch", "-e", "page-faults").stdout


def test_aarch64_code_has_its_jumps_and_targets(work):
    work.shell(f"aarch64-linux-gnu-{SHAPES}")
    objdump = "aarch64-linux-gnu-objdump"
    write_samples(
        work, address_of(work / "app", "nested", "bl.*leaf", objdump), architecture="aarch64"
    )

    annotation = work.json("annotate", env={"PATH": "/nowhere"})
    rows = by_address(annotation)

    for address, text in disassembly_of(work / "app", "nested", objdump).items():
        branch = re.match(r"(b|bl|b\.\w+|[ct]bn?z) .*?([0-9a-f]+) <", text)
        assert rows[address].get("target") == (int(branch[2], 16) if branch else None)
    assert {"leaf", "printf@plt", r'"sum: %d\n"'} <= {r.get("target_name") for r in rows.values()}
    assert len(annotation["loops"]) == 2
    assert "▸" in work.hotlens("annotate").stdout


def test_another_cpu_is_refused_by_name(work):
    work.shell(
        "clang --target=riscv64-linux-gnu -mno-relax -ffreestanding -nostdlib -fuse-ld=lld "
        "-Wl,--build-id -x c - -o app <<< 'int _start(int x) { return x + 1; }'"
    )
    write_samples(work, extent_of(work / "app", "_start")[0])

    assert "only x86-64 and AArch64" in work.hotlens("annotate", status=1).stderr


def test_the_vdso_has_code(work):
    work.shell("gcc -O2 -g vdso.c -o app")
    work.perf_record()

    annotation = work.json("annotate", "--module", "vdso")

    assert annotation["module"] == "[vdso]"
    assert self_samples(annotation) > 10
    assert not any(row["text"].startswith(".byte") for row in annotation["instructions"])


KERNEL_START = 0xFFFFFFFF81000000


def write_kernel_sample(work, address, **options):
    perf = PerfFile(**options)
    name = "[kernel.kallsyms]_text"
    mapping = perf.mmap(KERNEL_START, 1 << 24, name, KERNEL_START, pid=-1, misc=KERNEL)
    (work / "perf.data").write_bytes(perf.file(mapping, perf.sample(CONTEXT_KERNEL, address)))


def test_without_a_name_a_kernel_that_is_not_at_hand_is_passed_over(work):
    work.shell("gcc -O2 chain.c -o app")
    perf = PerfFile()
    kernel = perf.mmap(KERNEL_START, 1 << 24, "[kernel.kallsyms]", KERNEL_START, -1, misc=KERNEL)
    samples = [perf.sample(CONTEXT_KERNEL, KERNEL_START + 1)] * 2
    samples += [perf.sample(address_of(work / "app", "hot", "dec"))]
    (work / "perf.data").write_bytes(perf.file(kernel, perf.map_binary(work / "app"), *samples))

    done = work.hotlens("annotate")

    assert done.stdout.startswith("hot in app")
    assert "is in the kernel, whose code is not at hand" in done.stderr


def test_kernel_code_comes_from_a_vmlinux(work):
    work.shell("gcc -O2 -g -no-pie -Wl,--defsym=_text=0x400000 inline.c -o vmlinux")
    hot, build_id = address_of(work / "vmlinux", "hot", "dec"), build_id_of(work / "vmlinux")
    write_kernel_sample(
        work, KERNEL_START + hot - 0x400000, build_ids={"[kernel.kallsyms]": build_id}
    )

    assert by_address(work.json("annotate", "hot", "--debug-dir", "."))[hot]["self"] == 1
    assert build_id in work.hotlens("annotate", status=1).stderr


@pytest.mark.parametrize("moved_by", [0, 0x200000])
def test_kernel_code_comes_from_a_kcore_of_the_same_boot(work, moved_by):
    start = KERNEL_START + moved_by
    symbols = [(0, "_text"), (0x10, "spin"), (0x15, "after"), (0x20, "_etext")]
    (work / "kallsyms").write_text("".join(f"{start + at:x} T {name}\n" for at, name in symbols))

    header = b"\x7fELF\2\1\1".ljust(16, b"\0") + struct.pack("<HHI", 4, 62, 1) + words(0, 64, 0)
    header += struct.pack("<IHHHHHH", 0, 64, 56, 1, 0, 0, 0)
    segment = struct.pack("<II", 1, 7) + words(120, start, 0, 0x20, 0x20, 0)
    (work / "kcore").write_bytes(
        header + segment + bytes(16) + bytes.fromhex("f390ebfcc3") + bytes(11)
    )
    write_kernel_sample(work, KERNEL_START + 0x12)

    if moved_by:
        refusal = work.hotlens("annotate", "--kallsyms", "kallsyms", status=1).stderr
        assert "does not show this code where it ran" in refusal
    else:
        rows = work.json("annotate", "--kallsyms", "kallsyms")["instructions"]
        assert [(r["text"].split()[0], r["self"]) for r in rows] == [
            ("pause", 0),
            ("jmp", 1),
            ("ret", 0),
        ]


def test_a_missing_binary_is_named_with_its_build_id_and_the_places_tried(work):
    work.shell(SHAPES)
    build_id = build_id_of(work / "app")
    write_samples(work, extent_of(work / "app", "leaf")[0])
    work.shell("gcc -O1 shapes.c -o app")

    for command in (["annotate"], ["annotate", "leaf"], ["regions"]):
        done = work.hotlens(*command, status=1)
        assert done.stdout == ""
        assert build_id in done.stderr
        assert f"{work / 'app'}: " in done.stderr


def test_generated_code_without_bytes_says_so(work):
    perf = PerfFile([Event()])
    (work / "tmp").mkdir()
    (work / f"tmp/perf-{PID}.map").write_text("7000 100 compiled_loop\n")
    samples = [perf.sample(address) for address in (0x7010, 0x7014, 0x7800)]
    (work / "perf.data").write_bytes(perf.file(perf.mmap(0x7000, 0x1000, "//anon"), *samples))

    assert "not its bytes" in work.hotlens("annotate", "--sysroot", ".", status=1).stderr
    assert "not its bytes" in work.hotlens("regions", "--sysroot", ".").stdout

    report = work.json("regions", "--sysroot", ".")
    top = report["regions"][0]
    assert (top["name"], top["kind"], top["start"]) == ("compiled_loop", "jit", 0x7010)
    assert report["unattributed"] == 1
