"""Writes JFR chunks with any content, in the many spellings that the format allows.

As a program it writes an example, for the fuzzer: jfr_file.py PRODUCER FILE
"""

import random
import struct
import sys
from pathlib import Path

PRIMITIVES = ["long", "int", "boolean", "float", "java.lang.String"]

# `*` marks a key into a pool, and `[` an array.
SAMPLE = "startTime:long stackTrace:*jdk.types.StackTrace"
CLOCK = f"{SAMPLE} sampledThread:*java.lang.Thread state:*jdk.types.ThreadState"
EVENT = f"{SAMPLE} eventThread:*java.lang.Thread"
TYPES = {
    "java.lang.Thread": "osName:java.lang.String osThreadId:long javaName:java.lang.String",
    "java.lang.Class": "name:*jdk.types.Symbol",
    "jdk.types.Symbol": "string:java.lang.String",
    "jdk.types.ThreadState": "name:java.lang.String",
    "jdk.types.FrameType": "description:java.lang.String",
    "jdk.types.Method": "type:*java.lang.Class name:*jdk.types.Symbol descriptor:*jdk.types.Symbol",
    "jdk.types.StackFrame": "method:*jdk.types.Method lineNumber:int type:*jdk.types.FrameType",
    "jdk.types.StackTrace": "truncated:boolean frames:[jdk.types.StackFrame",
    "jdk.ActiveSetting": "id:long name:java.lang.String value:java.lang.String",
    "jdk.JVMInformation": "pid:long",
    "jdk.ExecutionSample": CLOCK,
    "jdk.CPUTimeSample": f"{EVENT} samplingPeriod:long",
    "jdk.CPUTimeSamplesLost": "lostSamples:int",
    "jdk.ObjectAllocationInNewTLAB": f"{EVENT} allocationSize:long tlabSize:long",
    "jdk.ObjectAllocationOutsideTLAB": f"{EVENT} allocationSize:long",
    "jdk.ObjectAllocationSample": f"{EVENT} weight:long",
    "jdk.JavaMonitorEnter": f"{EVENT} duration:long",
    "jdk.ThreadPark": f"{EVENT} duration:long parkedClass:*java.lang.Class",
}
ASYNC_PROFILER = {
    "profiler.Log": "message:java.lang.String",
    "profiler.WallClockSample": f"{CLOCK} samples:int timeSpan:long",
    "profiler.Malloc": f"{EVENT} size:long",
    "profiler.LiveObject": f"{EVENT} allocationSize:long",
}
CONTEXT = "spanId:long localRootSpanId:long tenant:*profiler.types.AttributeValue"
JAVA_PROFILER = {
    "profiler.types.AttributeValue": "value:java.lang.String",
    "datadog.Endpoint": "endpoint:*java.lang.String localRootSpanId:long",
    "datadog.ExecutionSample": f"{EVENT} state:*jdk.types.ThreadState weight:long {CONTEXT}",
    "datadog.MethodSample": f"{EVENT} state:*jdk.types.ThreadState weight:long",
    "datadog.ObjectSample": f"{EVENT} size:long weight:float",
}
HOTLENS = {
    "hotlens.Recording": "pid:long cpuEvent:java.lang.String cpuInterval:long attached:boolean",
    "hotlens.Counter": "name:java.lang.String value:long",
    "hotlens.Labels": "labels:*hotlens.types.LabelSet",
    "hotlens.types.LabelSet": "label:*hotlens.types.Label rest:*hotlens.types.LabelSet",
    "hotlens.types.Label": "text:java.lang.String",
    "hotlens.types.Module": "path:java.lang.String buildId:java.lang.String",
    "hotlens.types.Code": "kind:java.lang.String module:*hotlens.types.Module address:long",
}
CAPTURED_CODE = {
    "hotlens.types.CodeStack": "sites:java.lang.String",
    "hotlens.types.CodeSite": "blob:*hotlens.types.CodeBlob address:long returnAddress:boolean",
    "hotlens.types.CodeBlob": "kind:java.lang.String name:java.lang.String "
    "method:*jdk.types.Method tier:int compileId:int osrBytecodeIndex:int start:long size:int",
    "hotlens.types.CodeContent": "architecture:java.lang.String bytes:java.lang.String "
    "scopes:java.lang.String targets:java.lang.String",
    "hotlens.CodeRetired": "startTime:long start:long compileId:int",
}


def integer(value):
    value &= 2**64 - 1
    encoded = bytearray()
    while value >= 0x80 and len(encoded) < 8:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes(encoded) + bytes([value])


def counted(items):
    items = list(items)
    return integer(len(items)) + b"".join(items)


def utf8_string(text):
    data = text.encode(errors="surrogateescape")
    return b"\3" + integer(len(data)) + data


def framed(body):
    """The size is padded to four bytes, as the JDK does."""
    size = len(body) + 4
    return (
        bytes(size >> shift & 0x7F | (0x80 if shift < 21 else 0) for shift in (0, 7, 14, 21)) + body
    )


class Chunk:
    """The seed picks the ids, the keys, the order of the fields and the encodings of strings."""

    def __init__(self, more_types=None, seed=0, start_s=1000, duration_s=10, frequency=10**9):
        self.random = random.Random(seed)
        self.start_s, self.duration_s, self.frequency = start_s, duration_s, frequency
        self.start_ticks = self.random.getrandbits(40)

        self.fields = {name: [] for name in PRIMITIVES}
        for name, fields in (TYPES | (more_types or {})).items():
            pairs = [tuple(field.split(":")) for field in fields.split()]
            self.fields[name] = self.random.sample(pairs, len(pairs))

        numbers = self.random.sample(range(2, 300), len(self.fields))
        self.ids = dict(zip(self.fields, numbers, strict=True))
        self.keys = {}
        self.new_constants = []
        self.body = self.metadata()

    def metadata(self):
        words = {}

        def word(text):
            return integer(words.setdefault(str(text), len(words)))

        def element(tag, attributes, children=()):
            pairs = (word(key) + word(value) for key, value in attributes.items())
            return word(tag) + counted(pairs) + counted(children)

        def field(name, kind):
            marks = {"*": {"constantPool": "true"}, "[": {"dimension": 1}}.get(kind[0], {})
            return element("field", {"name": name, "class": self.ids[kind.lstrip("*[")]} | marks)

        classes = [
            element("class", {"name": name, "id": self.ids[name]}, [field(*f) for f in fields])
            for name, fields in self.fields.items()
        ]
        tree = element("root", {}, [element("metadata", {}, classes)])
        return framed(bytes(4) + counted(map(utf8_string, words)) + tree)

    def string(self, text, may_refer=True):
        choice = self.random.randrange(4) if text.isprintable() else 0
        if choice == 1 and max(text, default="a") < "\u0100":
            return b"\5" + counted(bytes([ord(letter)]) for letter in text)
        if choice == 2:
            units = struct.iter_unpack("<H", text.encode("utf-16-le"))
            return b"\4" + counted(integer(unit) for (unit,) in units)
        if choice == 3 and may_refer:
            return b"\2" + self.key("java.lang.String", text)
        return utf8_string(text)

    def key(self, kind, value):
        """A string stands for a constant whose one field, however deep, is that string."""
        if value is None:
            return integer(0)

        identity = (kind, repr(value))
        if identity not in self.keys:
            # Keys of one pool agree in their low 32 bits.
            self.keys[identity] = integer(2**63 + (len(self.keys) + 1 << 32) + 7)
            is_string = kind == "java.lang.String"
            content = self.string(value, False) if is_string else self.encode(kind, value)
            self.new_constants.append((kind, self.keys[identity] + content))
        return self.keys[identity]

    def encode(self, kind, value):
        if kind[0] == "*":
            return self.key(kind[1:], value)
        if kind[0] == "[":
            return counted(self.encode(kind[1:], item) for item in value)
        if isinstance(value, bytes):
            return b"\5" + integer(len(value)) + value
        if kind == "java.lang.String":
            return self.string(value or "")
        if kind == "float":
            return struct.pack(">f", value)
        if kind in PRIMITIVES:
            return integer(value or 0)

        fields = self.fields[kind]
        values = value if isinstance(value, dict) else {fields[0][0]: value}
        return b"".join(self.encode(field_kind, values.get(name)) for name, field_kind in fields)

    def event(self, kind, **values):
        self.body += framed(integer(self.ids[kind]) + self.encode(kind, values))
        return self

    def setting(self, kind, name, value):
        return self.event("jdk.ActiveSetting", id=self.ids[kind], name=name, value=value)

    def code(self, name, kind, **values):
        """A frame of our agent that is not Java: its code has the key of its method."""
        result = frame("", name, 0, "C++")
        key = self.key("jdk.types.Method", result["method"])
        self.constant("hotlens.types.Code", key, **values, kind=kind)
        return result

    def constant(self, pool, key, **values):
        """For a constant that has the key of one in another pool."""
        self.new_constants.append((pool, key + self.encode(pool, values)))

    def ticks(self, seconds):
        return round(seconds * self.frequency)

    def sample(self, frames, kind="jdk.ExecutionSample", at_s=0, truncated=False, **values):
        """Frames go from the root to the leaf. Each is `Class.method`, or comes from frame()."""
        frames = [frame(*f.rsplit(".", 1)) if isinstance(f, str) else f for f in reversed(frames)]
        thread = {"osName": "os", "osThreadId": 7, "javaName": "main"}
        defaults = {"sampledThread": thread, "eventThread": thread, "state": "STATE_RUNNABLE"}

        stack = {"truncated": truncated, "frames": frames}
        time = self.start_ticks + self.ticks(at_s)
        return self.event(kind, **defaults | values, startTime=time, stackTrace=stack)

    def flush(self):
        pools = (integer(self.ids[kind]) + counted([entry]) for kind, entry in self.new_constants)
        self.body += framed(b"\1" + bytes(4) + counted(pools))
        self.new_constants = []
        return self

    def __bytes__(self):
        self.flush()
        times = (self.start_s * 10**9, self.duration_s * 10**9, self.start_ticks, self.frequency)
        header = struct.pack(">4sHH7qI", b"FLR", 2, 1, 68 + len(self.body), 0, 68, *times, 1)
        return header + self.body


def frame(holder, name, line=1, kind="JIT compiled", descriptor="()V"):
    method = {"type": holder, "name": name, "descriptor": descriptor}
    return {"method": method, "lineNumber": line, "type": kind}


def native(name, library=""):
    """As async-profiler writes it."""
    return frame(library, name, 0, "Native", "()L;")


def example_with_code():
    """A compiled method, with another inlined into it, that calls a stub."""
    chunk = Chunk(HOTLENS | CAPTURED_CODE)
    chunk.event("hotlens.Recording", pid=1, cpuEvent="cpu", cpuInterval=1000)
    frames = [frame("A", "outer"), frame("A", "inner", 2, "Inlined"), chunk.code("copy", "stub")]
    outer, inner, copy = (chunk.key("jdk.types.Method", entry["method"]) for entry in frames)

    code = bytes.fromhex("55 4889e5 e8f70f0000 ffc9 75f7 5d c3")
    method = {"kind": "c2", "method": frames[0]["method"], "tier": 4, "compileId": 9}
    method |= {"osrBytecodeIndex": -1, "start": 0x1000, "size": len(code)}
    stub = {"kind": "stub", "name": "copy", "osrBytecodeIndex": -1, "start": 0x2000, "size": 1}

    scopes = b"\4\0\1" + outer + b"\0\1" + b"\5\1\1" + inner + b"\3\2"
    contents = [
        (method, {"bytes": code, "scopes": scopes, "targets": integer(0x2000) + copy}),
        (stub, {"bytes": b"\xc3"}),
    ]
    for blob, content in contents:
        key = chunk.key("hotlens.types.CodeBlob", blob)
        chunk.constant("hotlens.types.CodeContent", key, architecture="x86_64", **content)

    sites = [
        {"blob": stub, "address": 0x2000},
        {"blob": method, "address": 0x1009, "returnAddress": True},
    ]
    for stack, places in ((frames, sites), (frames[:2], [{"blob": method, "address": 0x1004}])):
        key = chunk.key("jdk.types.StackTrace", {"truncated": False, "frames": stack[::-1]})
        packed = b"".join(chunk.key("hotlens.types.CodeSite", site) for site in places)
        chunk.constant("hotlens.types.CodeStack", key, sites=packed)
        chunk.sample(stack)
    return chunk.event("hotlens.CodeRetired", start=0x1000, compileId=9)


def example(producer):
    if producer == "hotlens-with-code":
        return example_with_code()

    types = {"async-profiler": ASYNC_PROFILER, "java-profiler": JAVA_PROFILER, "hotlens": HOTLENS}
    chunk = Chunk(types.get(producer)).setting("jdk.ExecutionSample", "period", "9 ms")
    frames = [native("break_stub"), "A.b", frame("c/D", "e", 3, "Inlined", "([ILa;)V")]

    if producer == "hotlens":
        module = {"path": "/absent/liba.so", "buildId": "abcd"}
        frames += [chunk.code("f", "native", module=module, address=9), chunk.code("g", "stub")]
        chunk.event("hotlens.Recording", pid=1, cpuEvent="cpu", cpuInterval=1000)
        chunk.event("hotlens.Counter", name="lost: storage full", value=1)
        chunk.event("hotlens.Labels", labels={"label": "a=b", "rest": {"label": "c=d"}})

    for kind, fields in chunk.fields.items():
        if "stackTrace" in dict(fields):
            chunk.sample(frames, kind, weight=2, size=3, samples=4, timeSpan=10**9, duration=5)
    return chunk


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(bytes(example(sys.argv[1])))
