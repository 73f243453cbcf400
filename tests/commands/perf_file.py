"""Writes perf.data files by hand, for hardware and perf versions that are not at hand.

As a program it writes an example, for the fuzzer: perf_file.py FILE
"""

import struct
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

IP, TID, TIME, READ, CALLCHAIN, CPU, PERIOD, RAW = 1, 2, 4, 16, 32, 128, 256, 1024
BRANCH_STACK, REGS_USER, STACK_USER, IDENTIFIER = 1 << 11, 1 << 12, 1 << 13, 1 << 16
USUAL_FIELDS = IDENTIFIER | IP | TID | TIME | CPU | PERIOD

KERNEL, USER = 1, 2
CONTEXT_KERNEL, CONTEXT_USER, USER_DEFERRED = 2**64 - 128, 2**64 - 512, 2**64 - 640
BRANCH_ANY, BRANCH_CALL_STACK, BRANCH_HW_INDEX = 1 << 3, 1 << 11, 1 << 17
PID = 4_200_000  # Above the kernel's highest, so that no live process has it.


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def padded(text):
    data = text if isinstance(text, bytes) else text.encode()
    return data + bytes(8 - len(data) % 8)


def record(kind, body=b"", misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def counted_string(text):
    return struct.pack("<I", len(padded(text))) + padded(text)


ROUND = record(68)


@dataclass
class Event:
    name: str = "cpu-clock"
    kind: int = 1
    config: int = 0
    fields: int = USUAL_FIELDS | CALLCHAIN
    period: int = 1_000_000
    read_format: int = 0
    branch_type: int = 0
    register_mask: int = 0
    size: int = 128

    def attribute(self):
        sample_id_all = 1 << 18
        head = struct.pack("<II", self.kind, self.size)
        head += words(self.config, self.period, self.fields, self.read_format, sample_id_all)
        tail = bytes(24) + words(self.branch_type, self.register_mask)
        return (head + tail).ljust(self.size, b"\0")


@dataclass
class PerfFile:
    """Methods return records, which `file()` and `pipe()` join. Event N has the id N + 1."""

    events: list = field(default_factory=lambda: [Event()])
    architecture: str = "x86_64"
    hostname: str = "elsewhere"
    build_ids: dict = field(default_factory=dict)

    def side_band(self, kind, body, misc=USER, time=0):
        return record(kind, body + struct.pack("<II", PID, PID) + words(time, 0, 1), misc)

    def mmap(self, start, size, path, offset=0, pid=PID, time=0, misc=USER):
        body = struct.pack("<ii", pid, pid) + words(start, size, offset) + padded(str(path))
        return self.side_band(1, body, misc, time)

    def map_binary(self, path, bias=0, **options):
        """Maps the code of a real binary, and lists its build id."""
        self.build_ids[str(path)] = build_id_of(path)
        offset, address, size = code_segment_of(path)
        return self.mmap(bias + address, size, path, offset, **options)

    def comm(self, name, pid=PID, tid=None, time=0, is_exec=False):
        body = struct.pack("<II", pid, tid or pid) + padded(name)
        return self.side_band(3, body, USER | (1 << 13 if is_exec else 0), time)

    def task(self, kind, pid, tid, parent, time):
        """Kind 7 is a fork, kind 4 an exit."""
        body = struct.pack("<IIII", pid, parent, tid, parent) + words(time)
        return self.side_band(kind, body, time=time)

    def sample(self, *chain, time=1, event=0, pid=PID, tid=None, cpu=0, period=None, **parts):
        """`chain` starts at the leaf. `parts` are the bytes of counters, branches, user_state."""
        description = self.events[event]
        misc = KERNEL if chain[0] == CONTEXT_KERNEL else USER
        ip = chain[1] if misc == KERNEL else chain[0]
        chain = chain if misc == KERNEL else (CONTEXT_USER, *chain)

        body = words(event + 1, ip) + struct.pack("<II", pid, tid or pid)
        body += words(time, cpu, period or description.period) + parts.get("counters", b"")
        if description.fields & CALLCHAIN:
            body += words(len(chain), *chain)
        return record(9, body + parts.get("branches", b"") + parts.get("user_state", b""), misc)

    def deferred_chain(self, cookie, *chain, time):
        return self.side_band(22, words(cookie, len(chain), *chain), time=time)

    def raw_wait(self, *chain, nanoseconds, **options):
        """A sample of `perf record --off-cpu`. That of the thread which wrote it is another."""
        raw = struct.pack("<II", PID, PID)
        raw += words(nanoseconds, len(chain) + 1, CONTEXT_USER, *chain, 0) + bytes(4)
        return self.sample(1, pid=PID + 7, branches=struct.pack("<I", len(raw)) + raw, **options)

    def features(self):
        names = struct.pack("<II", len(self.events), self.events[0].size)
        for index, event in enumerate(self.events):
            names += event.attribute() + struct.pack("<I", 1)
            names += counted_string(event.name) + words(index + 1)

        return {
            2: b"".join(self.build_id_records(0)),
            3: counted_string(self.hostname),
            6: counted_string(self.architecture),
            12: names,
            200: b"a section from the future",
        }

    def build_id_records(self, kind):
        for path, build_id in self.build_ids.items():
            body = struct.pack("<i", -1) + bytes.fromhex(build_id).ljust(24, b"\0") + padded(path)
            yield record(kind, body, KERNEL if path.startswith("[kernel") else USER)

    def file(self, *records):
        data, features = b"".join(records), self.features()
        ids = words(*range(1, len(self.events) + 1))
        attributes = b"".join(
            event.attribute() + words(104 + 8 * index, 8) for index, event in enumerate(self.events)
        )

        data_start = 104 + len(ids) + len(attributes)
        header = b"PERFILE2" + words(104, self.events[0].size + 16, 104 + len(ids), len(attributes))
        header += words(data_start, len(data), 0, 0)
        header += sum(1 << number for number in features).to_bytes(32, "little")

        table, position = b"", data_start + len(data) + 16 * len(features)
        for content in features.values():
            table += words(position, len(content))
            position += len(content)
        return header + ids + attributes + data + table + b"".join(features.values())

    def pipe(self, *records):
        head = [b"PERFILE2", words(16)]
        head += [record(64, e.attribute() + words(n + 1)) for n, e in enumerate(self.events)]
        head += [record(80, words(n) + data) for n, data in self.features().items() if n != 2]
        return b"".join([*head, *self.build_id_records(67), *records])


def compressed(data, chunk_size, is_aligned):
    """One zstd stream, cut into records wherever the size says."""
    stream = subprocess.run(["zstd", "-1"], input=data, capture_output=True, check=True).stdout
    chunks = [stream[start : start + chunk_size] for start in range(0, len(stream), chunk_size)]
    if is_aligned:
        return [record(83, words(len(chunk)) + chunk + bytes(-len(chunk) % 8)) for chunk in chunks]
    return [record(81, chunk) for chunk in chunks]


def user_state(registers, stack):
    return words(2, *registers, len(stack) + 8) + stack + bytes(8) + words(len(stack))


def tool_rows(*command):
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [line.split() for line in output.splitlines()]


def build_id_of(path):
    return next(row[2] for row in tool_rows("readelf", "-n", path) if row[:2] == ["Build", "ID:"])


def code_segment_of(path):
    """Its file offset, address and size."""
    rows = tool_rows("readelf", "-lW", path)
    row = next(row for row in rows if row[:1] == ["LOAD"] and "E" in "".join(row[6:-1]))
    return int(row[1], 16), int(row[2], 16), int(row[4], 16)


def symbols_of(path):
    rows = tool_rows("nm", "--defined-only", path)
    return {row[2]: int(row[0], 16) for row in rows}


def example():
    """What the perf of Debian 12 cannot write."""
    perf = PerfFile([Event(), Event("offcpu-time", config=10, fields=USUAL_FIELDS | RAW)])
    records = [perf.mmap(0x1000, 0x1000, "/absent/liba.so")]
    records += [perf.sample(CONTEXT_KERNEL, 9, USER_DEFERRED, 7, time=t) + ROUND for t in (1, 2)]
    records += PerfFile(build_ids={"/absent/liba.so": "ab" * 20}).build_id_records(67)
    records += [perf.deferred_chain(7, 0x1001, 0x1010, time=3)]
    return perf.pipe(*records, perf.raw_wait(0x1001, nanoseconds=5, event=1, time=4))


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(example())
