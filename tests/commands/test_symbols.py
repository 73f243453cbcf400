"""Names, inlines and lines come from the build that ran, wherever its files are."""

import os
import shutil
import subprocess
from pathlib import Path

import compare_symbolizer
import pytest
from listings import address_of, write_samples
from perf_file import (
    CONTEXT_KERNEL,
    KERNEL,
    PID,
    PerfFile,
    build_id_of,
    code_segment_of,
    padded,
    symbols_of,
    words,
)

INLINED = ("main", "outer", "relay", "hot", "mix")
NOT_INLINED = ("main", "outer", "hot")
DETACH = "objcopy --only-keep-debug app app.debug; strip app"
WORKLOAD = Path(__file__).parents[2] / "bench/workloads/inlines.cpp"


def module_of(work, name, *arguments):
    return next(
        entry for entry in work.json("check", *arguments)["modules"] if entry["module"] == name
    )


def notes(work):
    return " ".join(entry["note"] for entry in work.json("check")["notes"])


@pytest.mark.parametrize("linker", ["bfd", "lld", "mold"])
@pytest.mark.parametrize("layout", ["-pie", "-no-pie"])
def test_every_linker_and_layout_gives_the_same_stack(work, linker, layout):
    work.shell(f"gcc -O2 -g -fuse-ld={linker} {layout} inline.c -o app")
    work.perf_record()

    assert work.stacks().share_ending(*INLINED) > 0.9


def test_an_installed_debug_package_names_the_inside_of_libc(work):
    work.shell("gcc -O2 -g sort_numbers.c -o app")
    work.perf_record()

    assert work.stacks().share_ending("msort_with_tmp", "compare") > 0.9
    assert module_of(work, "libc.so.6")["debug_file"].startswith("/usr/lib/debug/.build-id/")


def test_the_search_goes_on_past_a_stripped_copy(work):
    work.shell(f"gcc -O2 -g inline.c -o app; {DETACH}; mkdir first second; mv app.debug second/")
    work.perf_record()
    build_id = build_id_of(work / "app")
    decoy = work / f"first/.build-id/{build_id[:2]}/{build_id[2:]}.debug"
    decoy.parent.mkdir(parents=True)
    shutil.copy(work / "app", decoy)

    places = ("--debug-dir", "first", "--debug-dir", "second")
    assert work.stacks(*places).share_ending(*INLINED) > 0.9
    assert "the right build, but stripped" in work.hotlens("check", "-v", *places).stdout


def test_a_debug_link_needs_the_right_checksum(work):
    build = "gcc -O2 -g -Wl,--build-id=none inline.c -o app"
    work.shell(f"{build}; {DETACH}; objcopy --add-gnu-debuglink=app.debug app")
    work.perf_record()
    assert work.stacks().share_ending(*INLINED) > 0.9

    work.shell("echo >> app.debug")
    assert "hot" not in work.stacks().frames()
    assert "its checksum is not the one in the debug link" in work.hotlens("check").stdout


def test_a_debug_file_alone_gives_names_but_no_callers(work):
    work.shell(f"gcc -O2 -g inline.c -o app; {DETACH}; mkdir debug; mv app.debug debug/")
    work.perf_record()
    (work / "app").unlink()

    stacks = work.stacks("--debug-dir", "debug")
    assert stacks.most_common(1)[0][0] == ("[incomplete: binary missing]", "hot", "mix")


def test_a_rebuilt_binary_is_refused_and_check_says_why(work):
    work.shell("gcc -O2 -g inline.c -o app")
    work.perf_record()
    recorded_id = build_id_of(work / "app")
    work.shell("gcc -O1 -g inline.c -o app")

    (unnamed,) = [entry for entry in work.json("check")["unnamed"] if entry["module"] == "app"]
    assert {
        "path": str(work / "app"),
        "outcome": f"another build ({build_id_of(work / 'app')})",
    } in unnamed["tried"]
    assert recorded_id in unnamed["fix"]
    assert "of samples have no name (app)" in work.hotlens("report").stderr


def test_a_binary_replaced_during_the_recording_is_refused(work):
    """perf then stores the build id of the new file."""
    work.shell("gcc -O2 neighbours.c -o app; gcc -O2 -DOTHER neighbours.c -o other")
    work.perf_record(command="sh -c './app; mv other app'")

    assert not work.stacks().frames() & {"impostor", "hot"}


@pytest.mark.parametrize("change", ["rm app; cp other app", "sleep 0.05; cat other > app"])
def test_without_a_build_id_a_changed_file_is_taken_only_from_the_user(work, change):
    work.shell(
        "gcc -O2 neighbours.c -o app; gcc -O2 -DOTHER neighbours.c -o other;"
        "mkdir kept; cp app kept/"
    )
    work.perf_record("-z")
    assert module_of(work, "app")["verified"]

    work.shell(change)
    assert not work.stacks().frames() & {"impostor", "hot"}
    assert work.stacks("--debug-dir", "kept").share_ending("main", "hot") > 0.6
    assert "unverified" in work.hotlens("check", "--debug-dir", "kept").stdout


@pytest.mark.parametrize("copy", ["cp perf.data later.data", "gzip -c perf.data > later.data"])
@pytest.mark.parametrize("overwrite", ["cp other app", "cp -p other app"])
def test_a_copy_of_a_recording_still_notices_an_overwritten_binary(work, copy, overwrite):
    work.shell("gcc -O2 neighbours.c -o app; gcc -O2 -DOTHER neighbours.c -o other")
    work.perf_record("-z")
    work.shell(copy)
    assert work.stacks("later.data").share_ending("main", "hot") > 0.6

    work.shell(f"{overwrite}; {copy}")
    assert not work.stacks("later.data").frames() & {"impostor", "hot"}


def test_a_build_id_stays_good_when_the_recording_is_touched_after_a_rebuild(work):
    work.shell("gcc -O2 neighbours.c -o app; mkdir kept; cp app kept/")
    work.perf_record()
    work.shell("gcc -O2 -DOTHER neighbours.c -o new; mv new app; sleep 0.05; touch perf.data")

    assert not work.stacks("--debug-dir", ".").frames() & {"impostor", "hot"}
    assert module_of(work, "app", "--debug-dir", "kept")["verified"]


def test_a_file_is_one_module_whether_or_not_its_generation_was_recorded(work):
    perf = PerfFile()
    records = []
    for pid, generation in ((5, 0), (6, 1234)):
        body = words(pid << 32 | pid, 0x1000, 0x1000, 0, 0, 77, generation, 5) + padded("/lib")
        records += [perf.side_band(10, body), perf.sample(0x1000, pid=pid)]
    (work / "perf.data").write_bytes(perf.file(*records))

    assert [row["self"][0]["samples"] for row in work.json("report")["rows"]] == [2]


def test_a_live_process_in_a_private_mount_lends_its_binary(work):
    work.shell("gcc -O2 chain.c -o app; mkdir private")
    hidden = work / "private/app"
    perf = PerfFile(
        hostname=os.uname().nodename, build_ids={str(hidden): build_id_of(work / "app")}
    )
    offset, address, size = code_segment_of(work / "app")

    script = "mount -t tmpfs none private; cp app private/; echo; read"
    command = ["unshare", "-rm", "bash", "-c", script]
    with subprocess.Popen(
        command, cwd=work.path, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as inside:
        inside.stdout.readline()
        mapping = perf.mmap(address, size, hidden, offset, pid=inside.pid)
        sample = perf.sample(symbols_of(work / "app")["hot"], pid=inside.pid)
        (work / "perf.data").write_bytes(perf.file(mapping, sample))

        assert "hot" in work.stacks().frames()
    assert "hot" not in work.stacks().frames()


def test_debuginfod_supplies_the_binary_and_its_debug_file(work):
    work.shell(f"gcc -O2 -g inline.c -o app; {DETACH}")
    work.perf_record()
    work.shell("mkdir served; mv app app.debug served/")

    # This debuginfod listens on all addresses, so it gets a network with nothing but loopback.
    script = f"""ip link set lo up
        debuginfod --port 8002 --database :memory: -F served 2>/dev/null & trap "kill $!" EXIT
        export DEBUGINFOD_URLS=http://127.0.0.1:8002 no_proxy=127.0.0.1
        for attempt in $(seq 100); do
          export DEBUGINFOD_CACHE_PATH=cache$attempt
          {work.program} export -o out.folded && grep -q 'relay;hot;mix' out.folded && break
          sleep 0.1
        done"""
    work.run("unshare", "-rn", "bash", "-c", script)

    assert ";".join(INLINED) in (work / "out.folded").read_text()
    assert "hot" not in work.stacks().frames()


KALLSYMS = """\
ffffffff81000000 T _text
ffffffff81000100 T schedule
ffffffff81000200 t finish_switch
ffffffff81000300 T _etext
ffffffff82000000 D jiffies
ffffffffc0000080 t queue_request\t[nvme_core]
ffffffffc0000000 t submit_request\t[nvme_core]
ffffffffc0900000 t moved_since\t[reloaded]
"""


def foreign_kernel_recording():
    """Its kernel lay 0x1000000 higher than in KALLSYMS."""
    text = 0xFFFFFFFF82000000
    perf = PerfFile(build_ids={"[kernel.kallsyms]": "ab" * 20})
    program = words(0xFFFFFFFFC0500000) + (0x100).to_bytes(4, "little") + bytes(4)
    in_kernel = {"pid": -1, "misc": KERNEL}
    leaves = [
        text + 0x210,
        text + 0x400,
        0xFFFFFFFFC0000090,
        0xFFFFFFFFC0100010,
        0xFFFFFFFFC0500010,
    ]

    return perf.file(
        perf.mmap(text, 0x300, "[kernel.kallsyms]_text", text, **in_kernel),
        perf.mmap(0xFFFFFFFFC0000000, 0x1000, "/lib/modules/nvme-core.ko.xz", **in_kernel),
        perf.mmap(0xFFFFFFFFC0100000, 0x1000, "[reloaded]", **in_kernel),
        perf.side_band(17, program + padded("bpf_prog_filter")),
        *(perf.sample(CONTEXT_KERNEL, leaf, text + 0x120) for leaf in leaves),
    )


def test_the_local_kernel_never_names_a_foreign_recording(work):
    (work / "perf.data").write_bytes(foreign_kernel_recording())

    assert {frame for frame in work.stacks().frames() if "+0x" not in frame} == {"bpf_prog_filter"}
    assert work.hotlens("report").stderr.count("warning:") == 1


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \t\n"])
def test_a_copy_of_kallsyms_is_moved_to_where_the_kernel_was(work, line_end):
    (work / "perf.data").write_bytes(foreign_kernel_recording())
    cached = work / f"home/.debug/.build-id/ab/{'ab' * 19}/kallsyms"
    cached.parent.mkdir(parents=True)
    cached.write_bytes(KALLSYMS.replace("\n", line_end).encode())

    leaves = [
        "finish_switch",
        "[kernel]+0xffffffff82000400",
        "queue_request",
        "[reloaded]+0x10",
        "bpf_prog_filter",
    ]
    assert set(work.stacks()) == {("schedule", leaf) for leaf in leaves}


def test_hidden_kernel_addresses_name_nothing(work):
    (work / "perf.data").write_bytes(foreign_kernel_recording())
    (work / "zeros").write_text(
        "".join("0" * 16 + line[16:] + "\n" for line in KALLSYMS.splitlines())
    )

    assert "schedule" not in work.stacks("--kallsyms", "zeros").frames()
    assert "hidden from this user" in work.hotlens("check", "--kallsyms", "zeros").stdout


def test_a_vmlinux_gives_the_kernel_inlined_frames(work):
    work.shell("gcc -O2 -g -no-pie -Wl,--defsym=_text=0x400000 inline.c -o vmlinux")
    shift, hot = 0xFFFFFFFF81000000, symbols_of(work / "vmlinux")["hot"]
    perf = PerfFile(build_ids={"[kernel.kallsyms]": build_id_of(work / "vmlinux")})
    mapping = perf.mmap(
        shift, 1 << 24, "[kernel.kallsyms]_text", shift + 0x400000, pid=-1, misc=KERNEL
    )
    (work / "perf.data").write_bytes(
        perf.file(mapping, perf.sample(CONTEXT_KERNEL, shift + hot + 0x20))
    )

    assert list(work.stacks("--debug-dir", ".")) == [("hot", "mix")]


def test_a_stripped_function_is_named_by_its_start_and_not_by_its_neighbour(work):
    work.shell(
        "gcc -O2 -shared -fPIC -DWORK=hidden plugin.c -o plugin.so; gcc -O2 hop_and_load.c -o app"
    )
    start = symbols_of(work / "plugin.so")["hidden"]
    work.shell("strip plugin.so")
    work.perf_record()

    assert work.stacks().share_ending("main", "entry", f"plugin.so+{start:#x}") > 0.9


@pytest.mark.parametrize(
    "link",
    [
        "-fuse-ld=bfd -Wl,-z,lazy",
        "-fuse-ld=bfd -Wl,-z,now",
        "-fuse-ld=lld",
        "-fuse-ld=mold -Wl,-z,lazy",
    ],
)
def test_plt_entries_are_named_for_their_target(work, link):
    work.shell(f"gcc -O2 {link} -Wl,-z,norelro plt.c -o app")
    work.perf_record()

    assert work.stacks().share_ending("main", "caller", "getppid@plt") > 0.9


def test_a_32_bit_binary_gets_names(work):
    work.shell(
        "echo 'int work(int n) { return 3 * n; }' | clang --target=armv7-linux-gnueabihf -mthumb "
        "-fuse-ld=lld -shared -nostdlib -Wl,--build-id -x c - -o arm.so"
    )
    perf = PerfFile(architecture="armv7l")
    address = 0x40000000 + (symbols_of(work / "arm.so")["work"] & ~1)
    (work / "perf.data").write_bytes(
        perf.file(perf.map_binary(work / "arm.so", 0x40000000), perf.sample(address))
    )

    assert [stack[-1] for stack in work.stacks()] == ["work"]


def test_inlines_from_clang_match_llvm_beside_an_object_from_gcc(work):
    work.shell(f"""gcc -O2 -g -DWORK=from_gcc -c plugin.c
        clang++ -std=c++17 -O1 -gdwarf-5 -pthread -Wl,--build-id {WORKLOAD} plugin.o -o app""")

    verdicts = compare_symbolizer.sort_addresses(work.program, work / "app", 1500)
    assert compare_symbolizer.UNEXPLAINED not in verdicts
    assert sum(len(ours) > 3 for _, ours, _ in verdicts[compare_symbolizer.SAME]) > 100


def test_names_inlines_and_lines_in_libc_match_llvm(work):
    libc = Path(work.shell("gcc -print-file-name=libc.so.6").strip()).resolve()

    verdicts = compare_symbolizer.sort_addresses(work.program, libc, 2000)
    assert compare_symbolizer.UNEXPLAINED not in verdicts
    assert len(verdicts[compare_symbolizer.SAME]) > 1500


@pytest.mark.parametrize("version", [4, 5])
def test_split_dwarf_gives_inlines_or_names_the_missing_file(work, version):
    work.shell(f"gcc -O2 -gdwarf-{version} -gsplit-dwarf -c inline.c; gcc inline.o -o app")
    work.perf_record()
    assert work.stacks().share_ending(*INLINED) > 0.9
    hottest = work.json("report", "--by", "line")["rows"][0]
    assert "SPIN(250)" in Path(hottest["file"]).read_text().splitlines()[hottest["line"] - 1]

    work.shell("mkdir kept && mv inline.dwo kept")
    assert work.stacks("--debug-dir", "kept").share_ending(*INLINED) > 0.9
    assert work.stacks().share_ending(*NOT_INLINED) > 0.9
    assert "inline.dwo is gone" in notes(work)
    assert "inlined frames are missing" in work.hotlens("report").stderr


@pytest.mark.parametrize(
    "build", ["gcc -gdwarf-4 -o made/x.o", "gcc -g -o $PWD/made/x.o", "clang -g -o $PWD/made/x.o"]
)
def test_split_dwarf_is_found_by_its_file_name_alone(work, build):
    work.shell(f"""mkdir made; {build} -O2 -gsplit-dwarf -c inline.c
        gcc -gz made/x.o -o app; mv made kept""")
    write_samples(work, address_of(work / "app", "hot", "dec"))

    assert "x.dwo is gone" in notes(work)
    assert INLINED[-1] in work.stacks("--debug-dir", "kept").frames() - work.stacks().frames()


def test_a_dwarf_package_gives_inlines_or_names_the_library_that_is_too_old(work):
    work.shell("""clang -O2 -gdwarf-5 -gsplit-dwarf -fno-split-dwarf-inlining -c inline.c
        clang inline.o -o app; llvm-dwp inline.dwo -o app.dwp; rm inline.dwo""")
    work.perf_record()

    is_too_old = "app.dwp needs a build against elfutils 0.191" in notes(work)
    assert work.stacks().share_ending(*(NOT_INLINED if is_too_old else INLINED)) > 0.9


def test_a_dwz_file_of_another_build_is_refused(work):
    work.shell("gcc -O2 -g inline.c -o app; cp app twin; dwz -m common -M $PWD/common app twin")
    work.perf_record()
    work.shell(
        "sed -i s/relay/wrong/ inline.?; gcc -O2 -g inline.c -o a; cp a b; dwz -m common a b"
    )

    assert work.stacks().share_ending(*NOT_INLINED) > 0.9
    assert "dwz file" in notes(work)


def test_dwz_in_the_form_of_dwarf_5_gives_inlines(work):
    work.shell("gcc -O2 -g inline.c -o app; cp app twin; dwz -5 -m common -M $PWD/common app twin")
    work.perf_record()

    assert work.stacks().share_ending(*INLINED) > 0.9


def test_namesakes_stay_apart_and_the_copies_of_one_function_do_not(work):
    (work / "namesakes.cpp").write_text("""#include "spin.h"
        INLINE void put(int) { SPIN(40); }
        INLINE void put(double) { SPIN(40); }
        INLINE void both() { SPIN(40); }
        int main() {
          void (*volatile out_of_line)() = both;
          put(1), put(1.0), both(), out_of_line();
          [] () __attribute__((always_inline)) { SPIN(40); }();
          [] () __attribute__((always_inline)) { SPIN(40); }();
        }""")
    work.shell("g++ -O2 -g namesakes.cpp -o app")
    work.perf_record()

    names = [row["name"] for row in work.json("report")["rows"] if row["self"][0]["share"] > 0.1]
    lambdas = [f"main::{{lambda:{line}:12}}::operator()" for line in (8, 9)]
    assert sorted(names) == ["both", *lambdas, "put", "put"]


def test_inlined_lambdas_in_an_unnamed_namespace_get_their_scopes(work):
    (work / "lambda.cpp").write_text("""#include "spin.h"
        namespace { namespace inner { INLINE void step() { SPIN(100); } }
        FRAME void run() { [] () __attribute__((always_inline)) { inner::step(); }(); } }
        int main() { run(); STAY(); }""")
    work.shell("g++ -O2 -g lambda.cpp -o app")
    work.perf_record()

    scope = "(anonymous namespace)::"
    frames = (f"{scope}run", f"{scope}run::{{lambda:3:29}}::operator()", f"{scope}inner::step")
    assert work.stacks().share_ending("main", *frames) > 0.9


def test_static_functions_of_one_name_stay_apart(work):
    work.shell("""for n in a b; do gcc -O2 -DWORK=same -Dentry=$n -c plugin.c -o $n.o; done
        echo 'void a(), b(); int main() { a(); b(); }' | gcc -x c - -x none a.o b.o -o app""")
    work.perf_record()

    assert [row["name"] for row in work.json("report")["rows"][:2]] == ["same", "same"]


def test_a_perf_map_is_read_as_runtimes_write_it(work):
    lines = [
        "1000 10 first",
        "0x1010 0x10 with  spaces (a.js:1) ",
        "",
        "garbage",
        "1030 10 two\r1040 10 lines",
        "1000 8 recompiled",
        "1020\t10\tlast",
    ]
    (work / f"perf-{PID}.map").write_text("\r\n".join(lines))
    perf = PerfFile()
    samples = [perf.sample(address) for address in (0x1000, 0x100C, 0x1010, 0x1020, 0x1030)]
    (work / "perf.data").write_bytes(perf.file(perf.mmap(0x1000, 0x1000, "//anon"), *samples))

    leaves = {stack[-1] for stack in work.stacks("--debug-dir", ".")}
    assert leaves == {"recompiled", "first", "with  spaces (a.js:1)", "last", "[jit]+0x1030"}
    assert (
        "2 lines of its perf map could not be read"
        in work.hotlens("check", "--debug-dir", ".").stdout
    )


def test_the_perf_map_of_a_real_jit_names_its_code(work):
    script = "function spinning() { for (let i = 0, s = 0; i < 3e8; i++) s = s * 3 + i | 0; }"
    (work / "spin.js").write_text(script + "spinning(); console.log(process.pid)")
    pid = work.perf_record(command="node --perf-basic-prof spin.js").stdout.strip()

    try:
        assert work.stacks().share(lambda stack: "spinning" in stack[-1]) > 0.4

        os.utime(f"/tmp/perf-{pid}.map", (1, 1))
        assert not any("spinning" in frame for frame in work.stacks().frames())
    finally:
        Path(f"/tmp/perf-{pid}.map").unlink()
