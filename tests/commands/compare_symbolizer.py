#!/usr/bin/env python3
"""Compares hotlens with llvm-symbolizer at random addresses of real binaries.

Usage: compare_symbolizer.py [--hotlens PATH] [--count N] BINARY...

Prints how many addresses agree in names, inline chain, files and lines, and sorts the others by the
reason for the difference. Exits with 1 if any difference has no known reason.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path

from perf_file import (
    BRANCH_CALL_STACK,
    BRANCH_STACK,
    USUAL_FIELDS,
    Event,
    PerfFile,
    build_id_of,
    tool_rows,
    words,
)

BIAS, TAGS = 0x7000_0000_0000, 0x1000
SUFFIXES = re.compile(r"(\.(cold|part|isra|constprop|lto_priv|localalias|llvm)(\.\d+)*)+$")
SAME, UNEXPLAINED = "the same", "UNEXPLAINED"


def function_symbols(binary):
    """(start, size, name) of each function, from the binary and its debug file."""
    build_id = build_id_of(binary)
    files = [binary, Path(f"/usr/lib/debug/.build-id/{build_id[:2]}/{build_id[2:]}.debug")]
    rows = [row for file in files if file.exists() for row in tool_rows("readelf", "-sW", file)]

    functions = [row for row in rows if row[3:4] in (["FUNC"], ["IFUNC"]) and len(row) > 7]
    symbols = {(int(row[1], 16), int(row[2], 0), row[7].split("@")[0]) for row in functions}
    return sorted(symbol for symbol in symbols if symbol[0] and symbol[1])


def ask_hotlens(hotlens, binary, addresses):
    """Each sample gets a caller of its own, by which its frames are found in the call tree."""
    perf = PerfFile([Event(fields=USUAL_FIELDS | BRANCH_STACK, branch_type=BRANCH_CALL_STACK)])
    records = [perf.mmap(TAGS, len(addresses) + 1, "//anon"), perf.map_binary(binary, BIAS)]
    for index, address in enumerate(addresses):
        records.append(perf.sample(BIAS + address, branches=words(1, TAGS + index, 0, 0)))

    with tempfile.NamedTemporaryFile() as file:
        file.write(perf.file(*records))
        file.flush()
        command = [
            hotlens,
            "report",
            file.name,
            "--by",
            "line",
            "--tree",
            "top-down",
            "--full-names",
        ]
        done = subprocess.run([*command, "--format", "json"], capture_output=True, check=True)

    chains, chain = {}, []
    for row in json.loads(done.stdout)["rows"]:
        if row.get("module") == "[jit]":
            chain = chains[addresses[int(row["function"].split("+")[1], 16) - TAGS]] = []
        elif "function" in row:
            chain.append((row["linker_name"], row.get("file", ""), row.get("line", 0)))
    return chains


def tidy(path):
    return os.path.normpath(path) if path else ""


def ask_llvm(binary, addresses):
    command = ["llvm-symbolizer", f"--obj={binary}", "--output-style=JSON", "--no-demangle"]
    questions = "".join(f"{address:#x}\n" for address in addresses)
    done = subprocess.run(command, input=questions, capture_output=True, text=True, check=True)

    chains = {}
    for address, line in zip(addresses, done.stdout.splitlines(), strict=True):
        frames = reversed(json.loads(line)["Symbol"])
        chains[address] = [(f["FunctionName"], tidy(f["FileName"]), f["Line"]) for f in frames]
    return chains


def is_same_file(ours, theirs):
    """llvm-symbolizer repeats a relative compilation directory."""
    return ours == theirs or (not ours.startswith("/") and theirs.endswith(ours.lstrip("./")))


def is_same_function(ours, theirs):
    """Constructors have several linker names, and DWARF has none for a static function."""
    done = subprocess.run(["c++filt", ours, theirs], capture_output=True, text=True, check=True)
    ours, theirs = done.stdout.split("\n")[:2]
    return ours == theirs or bool(theirs and re.search(rf"(^|::| ){re.escape(theirs)}\(", ours))


def compare_names(ours, theirs, aliases):
    ours, theirs = SUFFIXES.sub("", ours), SUFFIXES.sub("", theirs)
    if ours == theirs or ours.endswith("::" + theirs):
        return SAME
    if ours in aliases and not theirs:
        return "a symbol of the debug file for code without a DWARF entry, where llvm has no name"
    if ours in aliases and theirs in aliases:
        return "another symbol for the same address, such as malloc for __libc_malloc"
    if ours.startswith("_Z") and is_same_function(ours, theirs):
        return "an inlined copy under its symbol's name, where llvm has DWARF's spelling of it"

    label = rf"(__(GI|EI)_+(libc_)?)?{re.escape(ours.lstrip('_'))}(64)?"
    if not aliases and re.fullmatch(label, theirs):
        return "an inlined C function's own name, where llvm gives its assembler label"
    return UNEXPLAINED


def compare(ours, theirs, aliases):
    if len(ours) != len(theirs):
        return UNEXPLAINED

    verdicts = set()
    for depth, (our, their) in enumerate(zip(ours, theirs, strict=True)):
        verdicts.add(compare_names(our[0], their[0], aliases if depth == 0 else set()))
        if our[1:] == ("", 0) and their[2] == 0:
            continue
        if our[2] != their[2] or not is_same_file(our[1], their[1]):
            verdicts.add(UNEXPLAINED)
    return UNEXPLAINED if UNEXPLAINED in verdicts else min(verdicts - {SAME}, default=SAME)


def sort_addresses(hotlens, binary, count):
    """From each verdict to its (address, our frames, llvm's frames)."""
    symbols, generator = function_symbols(binary), random.Random(1)
    aliases = defaultdict(set)
    for start, _, name in symbols:
        aliases[start].add(SUFFIXES.sub("", name))

    chosen = generator.choices(symbols, weights=[size for _, size, _ in symbols], k=count)
    starts = {start + generator.randrange(size): start for start, size, _ in chosen}
    ours, theirs = ask_hotlens(hotlens, binary, list(starts)), ask_llvm(binary, list(starts))

    verdicts = defaultdict(list)
    for address, start in starts.items():
        verdict = compare(ours[address], theirs[address], aliases[start])
        verdicts[verdict].append((hex(address), ours[address], theirs[address]))
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hotlens", default="hotlens")
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("binaries", nargs="+", type=Path)
    arguments = parser.parse_args()

    status = 0
    for binary in arguments.binaries:
        verdicts = sort_addresses(arguments.hotlens, binary.resolve(), arguments.count)
        print(binary)
        for verdict, cases in sorted(verdicts.items(), key=lambda item: -len(item[1])):
            print(f"{len(cases):8}  {verdict}")
        for address, ours, theirs in verdicts.get(UNEXPLAINED, [])[:5]:
            differing = [pair for pair in zip_longest(ours, theirs) if pair[0] != pair[1]]
            print(
                address,
                *(f"hotlens {our}\n  llvm    {their}" for our, their in differing),
                sep="\n  ",
            )
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
