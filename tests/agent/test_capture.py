"""The generated code that a recording holds, against what the JVM and the stacks say of it."""

import bisect
import collections
import platform
import re
import time

import pytest
from jfr_pools import read_chunks, unpack

INTERPRETED, INLINED = 0, 2
UNKNOWN = 2**32 - 1
Frame = collections.namedtuple("Frame", "is_leaf type chain site blob")


def physical_frames(chunk):
    """Each distinct one, with its chain of (method, bytecode index, line) from the outside in."""
    frames = {}
    for key, stack in chunk.pools["StackTrace"].items():
        sites = iter(unpack(chunk.pools["CodeStack"].get(key, {"sites": b""})["sites"]))
        chain = ()
        for depth, frame in enumerate(stack["frames"]):
            line = 0 if frame["lineNumber"] == UNKNOWN else frame["lineNumber"]
            chain = ((frame["method"], frame["bytecodeIndex"], line), *chain)
            if frame["type"] != INLINED:
                frames[depth < len(chain), frame["type"], chain, next(sites, 0)] = None
                chain = ()

    for is_leaf, frame_type, chain, key in frames:
        site = chunk.pools["CodeSite"].get(key)
        yield Frame(
            is_leaf, frame_type, chain, site, site and chunk.pools["CodeBlob"][site["blob"]]
        )


def scope_ranges(packed):
    numbers = iter(unpack(packed))
    ends, chains = [0], [()]
    for length in numbers:
        kept = chains[-1][: next(numbers)]
        added = [(next(numbers), next(numbers), next(numbers)) for _ in range(next(numbers))]
        ends.append(ends[-1] + length)
        chains.append((*kept, *added))
    return ends, [*chains, ()]


def blob_names(chunks, kind):
    blobs = (blob for chunk in chunks for blob in chunk.pools["CodeBlob"].values())
    return " | ".join({blob["name"] for blob in blobs if blob["kind"] == kind})


def record(work, arguments, options="interval=500us"):
    output = work.java(f"start,{options},file=out.jfr", arguments).stdout
    return output, list(read_chunks(work / "out.jfr"))


def assert_stands_alone(chunk):
    assert chunk.pools["CodeContent"].keys() == chunk.pools["CodeBlob"].keys()

    for key, content in chunk.pools["CodeContent"].items():
        assert len(content["bytes"]) == chunk.pools["CodeBlob"][key]["size"]
        assert all(chunk.method_name(method) for method in unpack(content["targets"])[1::2])


def assert_scopes_are_those_of_the_stacks(chunk):
    ranges = {key: scope_ranges(it["scopes"]) for key, it in chunk.pools["CodeContent"].items()}

    for frame in physical_frames(chunk):
        is_compiled = frame.type in (1, 6)
        assert frame.site or not (is_compiled or (frame.is_leaf and frame.type == INTERPRETED))
        if not frame.site:
            continue

        offset = frame.site["address"] - frame.site["returnAddress"] - frame.blob["start"]
        assert 0 <= offset < frame.blob["size"]
        assert frame.blob["method"] == (frame.chain[0][0] if is_compiled else 0)

        if is_compiled and frame.site["returnAddress"] and frame.chain[0][1] != UNKNOWN:
            ends, chains = ranges[frame.site["blob"]]
            assert chains[bisect.bisect_right(ends, offset)] in (frame.chain, ())


def assert_compilations_are_those_of_the_log(chunk, log):
    for blob in chunk.pools["CodeBlob"].values():
        if blob["kind"] in ("c1", "c2"):
            flags, tier, name = log[blob["compileId"]]
            assert blob["tier"] == int(tier)
            assert (blob["osrBytecodeIndex"] != UNKNOWN) == ("%" in flags)
            assert chunk.method_name(blob["method"]).endswith(f"::{name}")


def read_compilation_log(output):
    lines = re.findall(r"(?m)^ *\d+ +(\d+) ([%s!bn ]+) (\d) +\S+::(\S+) ", output)
    return {int(number): rest for number, *rest in lines}


def test_every_chunk_holds_the_code_of_its_stacks(work):
    arguments = "-Xbatch -XX:+PrintCompilation Javac"
    output, chunks = record(work, arguments, "interval=2ms,memlimit=6m")
    log = read_compilation_log(output)

    assert sum(bool(chunk.pools["CodeBlob"]) for chunk in chunks) >= 2
    for chunk in chunks:
        assert_stands_alone(chunk)
        assert_scopes_are_those_of_the_stacks(chunk)
        assert_compilations_are_those_of_the_log(chunk, log)

    assert "getfield" in blob_names(chunks, "interpreter")
    assert "method entry point" in blob_names(chunks, "interpreter")
    assert "call_stub" in blob_names(chunks, "stub")
    assert "compileId" in work.printed("hotlens.CodeRetired")


def test_tells_apart_what_has_lain_at_one_address(work):
    with work.start("-XX:ReservedCodeCacheSize=4m Stress", "start,interval=500us,file=out.jfr"):
        time.sleep(4)

    compilations = collections.defaultdict(set)
    for chunk in read_chunks(work / "out.jfr"):
        assert_stands_alone(chunk)
        assert_scopes_are_those_of_the_stacks(chunk)
        for blob in chunk.pools["CodeBlob"].values():
            compilations[blob["start"]].add(blob["compileId"])

    assert max(map(len, compilations.values())) > 1


@pytest.mark.parametrize(
    ("arguments", "stubs"),
    [
        ("-XX:TieredStopAtLevel=1 -XX:-UseTLAB SlowPaths", ["monitorenter", "new_instance"]),
        ("Megamorphic", ["itable stub"]),
        ("Intrinsics", ["arraycopy"]),
    ],
)
def test_each_stub_is_a_blob_with_its_own_name(work, arguments, stubs):
    chunks = record(work, arguments)[1]

    for chunk in chunks:
        assert_stands_alone(chunk)
    assert all(stub in blob_names(chunks, "stub") for stub in stubs)
    assert "StubRoutines" not in blob_names(chunks, "stub")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="decodes x86 calls")
def test_names_the_target_of_every_call_on_a_stack(work):
    names = set()

    for chunk in record(work, "-XX:TieredStopAtLevel=1 -XX:-UseTLAB -XX:-Inline SlowPaths")[1]:
        for site in chunk.pools["CodeSite"].values():
            blob, content = (chunk.pools[it][site["blob"]] for it in ("CodeBlob", "CodeContent"))
            before = content["bytes"][: site["address"] - blob["start"]]
            pairs = unpack(content["targets"])
            targets = dict(zip(pairs[::2], pairs[1::2], strict=True))
            names.update(map(chunk.method_name, targets.values()))

            if site["returnAddress"] and blob["kind"] == "c1":
                assert before[-5] == 0xE8 or b"\xff" in before[-7:]
                target = site["address"] + int.from_bytes(before[-4:], "little", signed=True)
                is_inside = 0 <= target - blob["start"] < blob["size"]
                assert before[-5] != 0xE8 or is_inside or target in targets

    assert "libjvm.so::Runtime1::new_instance" in names
    assert any("new_instance" in name and name.startswith("::") for name in names)
    assert any(name.startswith(("java/", "Work::")) for name in names)
