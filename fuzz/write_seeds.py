#!/usr/bin/env python3
"""Writes the first inputs of the fuzzers into FOLDER/NAME. Usage: write_seeds.py FOLDER"""

import lzma
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1] / "tests"
PROGRAMS = TESTS / "cases/native/programs"
AARCH64_PROGRAM = str(TESTS / "commands/programs/dump_aarch64.c")


def build(*command: str) -> bytes:
    """Runs a command that writes the file OUTPUT."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "output"
        words = [str(output) if word == "OUTPUT" else word for word in command]
        subprocess.run(words, cwd=PROGRAMS, check=True, capture_output=True)
        return output.read_bytes()


def made_up(script: str, *arguments: str) -> bytes:
    return build(sys.executable, "-B", str(TESTS / "commands" / script), *arguments, "OUTPUT")


def perf_data_seeds() -> Iterator[bytes]:
    record = ["perf", "record", "--no-buildid-cache", "--no-bpf-event"]
    event = ["-e", "page-faults/period=40/u"]
    group = ["-e", "{page-faults/period=40/,task-clock}:Su"]
    extras = (["-z", "-g"], ["--call-graph", "dwarf,64"], ["--switch-events"], ["--buildid-mmap"])

    for options in (event, group, *([*event, *extra] for extra in extras)):
        yield build(*record, *options, "-o", "OUTPUT", "sh", "-c", "true & wait")

    pipe = [*record, *event, "-g", "-o", "-", "true"]
    yield subprocess.run(pipe, check=True, capture_output=True).stdout

    yield made_up("perf_file.py")


def jfr_seeds() -> Iterator[bytes]:
    for producer in ("jdk", "async-profiler", "java-profiler", "hotlens", "hotlens-with-code"):
        yield made_up("jfr_file.py", producer)


def jitdump_seeds() -> Iterator[bytes]:
    yield made_up("jitdump_file.py")


def assembly_log_seeds() -> Iterator[bytes]:
    for path in sorted((TESTS / "print-assembly").glob("*.xz")):
        log = lzma.decompress(path.read_bytes())
        for header in (b"Compiled method (c2)", b"Decoding compiled", b"Decoding Vt", b"iload  21"):
            if (start := log.rfind(header)) >= 0:
                yield log[start : start + 2500]


def pprof_seeds() -> Iterator[bytes]:
    yield made_up("pprof_file.py")


def text_profile_seeds() -> Iterator[bytes]:
    folded = "# a comment\n[incomplete: depth limit];_Z1fv;a.so+0x1 2\r\nmain;b c 3.0\n"
    yield folded.encode()
    yield folded.encode("utf-16")

    chain = "\t  10 g+0x1\n  a.c:3 (inlined)\n\t  10 f (/a b)\n\tff [unknown] ([kernel.kallsyms])\n"
    yield f"# hostname : a\nb c     1/2     [000] U 1.000001:  5 cpu-clock: \n{chain}\n".encode()
    yield f"a     1 \n{chain} ABI:2\n\n{chain}".encode()
    yield b"  dd     1          7 cycles:           4005d6 main (/dd)\n  a.c:1\n"


def elf_seeds() -> Iterator[bytes]:
    small = ["-O2", "-shared", "-fPIC", "-nostdlib", "-Wl,-z,noseparate-code", "-o", "OUTPUT"]

    yield build("gcc", *small, "signal.c", "aliases.c", "-Wl,--allow-multiple-definition")
    yield build("gcc", *small, "-g1", "-gz", "-fno-asynchronous-unwind-tables", "chain.c")
    yield build("aarch64-linux-gnu-gcc", *small, AARCH64_PROGRAM)


def go_tables_seeds() -> Iterator[bytes]:
    source = str(Path(__file__).resolve().parent / "go_tables.s")
    small = ["-nostdlib", "-static", "-s", "-Wl,-n,--build-id=none"]
    yield build("clang", "--target=x86_64-linux", "-fuse-ld=lld", *small, source, "-o", "OUTPUT")


def section_of(name: str, *compiler: str) -> bytes:
    script = f'"$@" -O2 -c -o "$0.o" && llvm-objcopy --dump-section {name}="$0" "$0.o"'
    return build("sh", "-c", script, "OUTPUT", *compiler)


def line_header_seeds() -> Iterator[bytes]:
    for compiler in ("gcc", "clang"):
        yield section_of(".debug_line", compiler, "-gdwarf-5", "chain.c")


def machine_code_seeds() -> Iterator[bytes]:
    yield section_of(".text", "gcc", "chain.c")
    yield section_of(".text", "aarch64-linux-gnu-gcc", AARCH64_PROGRAM)


def jvm_options_seeds() -> Iterator[bytes]:
    yield b"start,event=cpu,interval=1ms,wall=20ms,alloc=512k,lock=1ms,file=a-%p-%t.jfr"
    yield b"loop=1m,memlimit=64m,signal=27"


def symbol_text_seeds() -> Iterator[bytes]:
    yield b"1000 10 JS:*main\n0x1008 0x20 other name\n"
    yield b"1000 T _text\n1100 t start\n1200 T _etext\n1010 t probe\t[a]\n"
    yield b"_ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS5_EEixEm.cold"
    yield b"_RNvNtCs1234_7mycrate6engine3hot"


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "assembly_log": assembly_log_seeds,
    "elf": elf_seeds,
    "frame_tracing": machine_code_seeds,
    "go_tables": go_tables_seeds,
    "jfr": jfr_seeds,
    "jitdump": jitdump_seeds,
    "jvm_lookahead": machine_code_seeds,
    "jvm_options": jvm_options_seeds,
    "line_header": line_header_seeds,
    "machine_code": machine_code_seeds,
    "perf_data": perf_data_seeds,
    "pprof": pprof_seeds,
    "symbol_text": symbol_text_seeds,
    "text_profile": text_profile_seeds,
}


def main() -> None:
    for name, seeds in SEEDS.items():
        folder = Path(sys.argv[1]) / name
        folder.mkdir(parents=True, exist_ok=True)

        for number, seed in enumerate(seeds()):
            (folder / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main()
