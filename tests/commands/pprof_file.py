"""Writes pprof files with any content, in the many spellings that the format allows.

As a program it writes an example, for the fuzzer: pprof_file.py FILE
"""

import random
import sys
from pathlib import Path

CPU_COLUMNS = [("samples", "count"), ("cpu", "nanoseconds")]


def varint(value):
    value &= 2**64 - 1
    encoded = bytearray()
    while value >= 0x80:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*encoded, value])


def field(number, value):
    if isinstance(value, bytes):
        return varint(number << 3 | 2) + varint(len(value)) + value
    return varint(number << 3) + varint(value)


def message(*values):
    """The fields are numbered from one."""
    return b"".join(field(number, value) for number, value in enumerate(values, 1) if value)


class PprofFile:
    """The seed picks the ids, the order of the tables, and whether lists are packed."""

    def __init__(self, columns=CPU_COLUMNS, seed=0):
        self.random = random.Random(seed)
        self.first_id, self.id_step = self.random.choice([(1, 1), (2**40, 7)])
        self.strings = {"": 0}
        self.tables = {number: {} for number in (3, 4, 5)}
        self.samples = []
        self.others = [b"".join(field(1, message(*map(self.text, pair))) for pair in columns)]

    def text(self, text):
        return self.strings.setdefault(text, len(self.strings))

    def id_of(self, table, content):
        ids = self.tables[table]
        return ids.setdefault(content, self.first_id + self.id_step * len(ids))

    def repeated(self, number, values):
        if self.random.random() < 0.7:
            return field(number, b"".join(map(varint, values)))
        return b"".join(field(number, value) for value in values)

    def mapping(self, path, start=0x1000, end=0x9000, offset=0, build_id=""):
        return self.id_of(3, message(0, start, end, offset, self.text(path), self.text(build_id)))

    def function(self, name, system_name="", file="", start_line=0):
        return self.id_of(5, message(0, *map(self.text, (name, system_name, file)), start_line))

    def location(self, *lines, mapping=0, address=0):
        """Each line is a name, or a function and a line number. They go from the outside in."""
        lines = [(self.function(line), 0) if isinstance(line, str) else line for line in lines]
        content = b"".join(field(4, message(*line)) for line in reversed(lines))
        return self.id_of(4, message(0, mapping, address) + content)

    def label(self, key, value):
        if isinstance(value, str):
            return message(self.text(key), self.text(value))
        return message(self.text(key), 0, value)

    def sample(self, frames, *values, **labels):
        """Frames go from the root to the leaf. Each is a name, or comes from location()."""
        ids = [self.location(f) if isinstance(f, str) else f for f in reversed(frames)]
        content = self.repeated(1, ids) + self.repeated(2, values)
        content += b"".join(field(3, self.label(*pair)) for pair in labels.items())
        self.samples.append(field(2, content))
        return self

    def set(self, number, value):
        self.others.append(field(number, self.text(value) if isinstance(value, str) else value))
        return self

    def __bytes__(self):
        parts = [*self.others, b"".join(self.samples)]
        for number, ids in self.tables.items():
            parts.append(b"".join(field(number, field(1, id) + rest) for rest, id in ids.items()))

        self.random.shuffle(parts)
        strings = (text.encode(errors="surrogateescape") for text in self.strings)
        return b"".join(parts) + b"".join(field(6, text) for text in strings)


def example():
    pprof = PprofFile([("a_sample", "count"), ("a_event", "ms"), ("space", "bytes")])
    library = pprof.mapping("/absent/liba.so", build_id="abcd")
    inner = pprof.function("_Z1gv", "_Z1gv", "g.c", 3)
    frames = ["[incomplete: depth limit]", pprof.location("f", (inner, 4), mapping=library)]

    pprof.sample([*frames, pprof.location(mapping=library, address=0x1010)], 1, 2, 3, tid=4)
    return pprof.sample(frames, 1, 0, 8, comm="a", key="b", bytes=8).set(13, "#hotlens lost=1")


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(bytes(example()))
