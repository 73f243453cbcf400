"""What binutils say about a binary, and recordings with samples on chosen instructions."""

import re

from perf_file import PerfFile, tool_rows


def extent_of(binary, symbol):
    """Its start and size."""
    row = next(row for row in tool_rows("nm", "-S", binary) if row[3:] == [symbol])
    return int(row[0], 16), int(row[1], 16)


def disassembly_of(binary, symbol, objdump="objdump"):
    """The text of each instruction, by address."""
    start, size = extent_of(binary, symbol)
    bounds = [f"--start-address={start}", f"--stop-address={start + size}"]
    rows = tool_rows(objdump, "-dw", "--no-show-raw-insn", *bounds, binary)
    is_instruction = re.compile(r"[0-9a-f]+:").fullmatch
    return {int(r[0][:-1], 16): " ".join(r[1:]) for r in rows if r and is_instruction(r[0])}


def address_of(binary, symbol, pattern, objdump="objdump"):
    """The first instruction of a function whose text matches."""
    listing = disassembly_of(binary, symbol, objdump)
    return next(address for address, text in listing.items() if re.search(pattern, text))


def return_address_of(binary, caller, callee):
    call = address_of(binary, caller, f"call.*<{callee}")
    return min(address for address in disassembly_of(binary, caller) if address > call)


# The leaf keeps no frame pointer, so a chain has a gap above it.
FOLD_LEAF = ("--fold", "leaf", "--fold", "[unknown]")


def write_samples(work, *stacks, binaries=("app",), **options):
    """Each stack is a leaf's address, or a tuple from the leaf outwards."""
    perf = PerfFile(**options)
    mappings = [perf.map_binary(work / binary) for binary in binaries]
    samples = [perf.sample(*(s if isinstance(s, tuple) else [s])) for s in stacks]
    (work / "perf.data").write_bytes(perf.file(*mappings, *samples))


def by_address(annotation):
    return {row["address"]: row for row in annotation["instructions"]}


def self_samples(annotation):
    return sum(row["self"] for row in annotation["instructions"])
