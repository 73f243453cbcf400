"""Writes jitdump files by hand, and recordings of a process that has announced one."""

import struct
import sys
from pathlib import Path

from perf_file import PID, Event, PerfFile, words

CACHE, CACHE_SIZE = 0x7F00_0000_0000, 1 << 20
MAPPED_AT = 100
X86_64 = 62


def record(kind, time, body):
    return struct.pack("<IIQ", kind, 16 + len(body), time) + body


def load(name, address, code, time, index=0):
    head = struct.pack("<II", PID, PID) + words(address, address, len(code), index)
    return record(0, time, head + name.encode() + b"\0" + code)


def move(old, new, size, time, index):
    return record(1, time, struct.pack("<II", PID, PID) + words(new, old, new, size, index))


def lines(address, *entries):
    """Each entry is an offset, a line and a file."""
    body = words(address, len(entries))
    for offset, line, file in entries:
        body += struct.pack("<QII", address + offset, line, 0) + file + b"\0"
    return record(2, 0, body)


def unwind_table(code_size, frame_size):
    """For x86-64 code whose return address is always the top word of its frame."""
    common = struct.pack("<IB3s", 0, 1, b"zR\0") + bytes([1, 0x78, 16, 1, 0x1B])
    common += bytes([0x0C, 7, frame_size, 0x90, 1]).ljust(7, b"\0")
    table = struct.pack("<I", len(common)) + common

    start = -(code_size + -code_size % 8 + len(table) + 8)
    table += struct.pack("<IIiI4x", 16, len(table) + 4, start, code_size) + bytes(4)
    header = bytes(20)
    return record(4, 0, words(len(table + header), len(header), 0) + table + header)


def jitdump(*records, flags=0):
    return struct.pack("<6I2Q", 0x4A695444, 1, 40, X86_64, 0, PID, 0, flags) + b"".join(records)


class MonotonicEvent(Event):
    def attribute(self):
        attribute = bytearray(super().attribute())
        attribute[43] |= 2  # use_clockid
        attribute[92] = 1
        return bytes(attribute)


def write_recording(work, dump, *samples, event=None):
    """Each sample is a time and an address, and perhaps the user's registers and stack."""
    path = work / f"jit-{PID}.dump"
    path.write_bytes(dump)

    perf = PerfFile([event or MonotonicEvent()])
    records = [perf.mmap(0x1000, 0x1000, path, time=MAPPED_AT)]
    records.append(perf.mmap(CACHE, CACHE_SIZE, "//anon", time=MAPPED_AT))
    for time, address, *state in samples:
        records.append(perf.sample(address, time=time, user_state=b"".join(state)))
    (work / "perf.data").write_bytes(perf.file(*records))


if __name__ == "__main__":
    table = lines(CACHE, (0, 1, b"a.js"), (1, 2, b"\xff"))
    loaded = load("f", CACHE, b"\x90\xeb\xfd", 1)
    seed = jitdump(table, unwind_table(3, 8), loaded, move(CACHE, CACHE + 2, 3, 2, 0))
    Path(sys.argv[1]).write_bytes(seed)
