"""The classes, ages and peers of samples in JFR, and the lists of memory that is still held."""

from jfr_file import ASYNC_PROFILER, EVENT, HOTLENS, JAVA_PROFILER, Chunk

OBJECT = f"{EVENT} objectClass:*java.lang.Class"
UNFREED = HOTLENS | {
    "hotlens.UnfreedMemory": f"{EVENT} function:java.lang.String weight:long allocationTime:long",
    "hotlens.ListEnd": "startTime:long event:java.lang.String since:long",
}


def write(work, *chunks):
    (work / "a.jfr").write_bytes(b"".join(map(bytes, chunks)))


def by_label(work, event, key):
    rows = work.json("report", "a.jfr", "-e", event, "--by", f"label:{key}")["rows"]
    return {row["name"]: row["self"][0]["weight"] for row in rows}


def add_list(chunk, at_s, items, is_ended=True):
    """An item is the method, the bytes and the second of an allocation."""
    for method, weight, born_s in items:
        born = chunk.start_ticks + chunk.ticks(born_s)
        fields = {"function": "malloc", "weight": weight, "allocationTime": born}
        chunk.sample([method, "java.nio.Bits.take"], "hotlens.UnfreedMemory", at_s, **fields)

    if is_ended:
        time = chunk.start_ticks + chunk.ticks(at_s)
        chunk.event("hotlens.ListEnd", startTime=time, event="unfreed", since=chunk.start_ticks)
    return chunk


def test_other_producers_samples_have_a_class_and_an_age(work):
    types = {"datadog.HeapLiveObject": f"{OBJECT} age:long size:long weight:float"}
    chunk = Chunk(JAVA_PROFILER | types)
    for name, age in [("[[I", 3), ("[La/B$C;", 12), ("a/B", 12)]:
        chunk.sample(["A.f"], "datadog.HeapLiveObject", objectClass=name, age=age, size=8, weight=2)
    write(work, chunk)

    assert by_label(work, "live", "class") == {"int[][]": 16, "a.B$C[]": 16, "a.B": 16}
    assert by_label(work, "live", "age") == {"3": 16, "12": 32}
    assert work.stacks("a.jfr") == {("A.f",): 48}


def test_async_profilers_age_is_in_seconds(work):
    types = {"profiler.LiveObject": f"{OBJECT} allocationSize:long allocationTime:long"}
    chunk = Chunk(ASYNC_PROFILER | types)
    chunk.sample(
        ["A.f"], "profiler.LiveObject", 7.5, allocationSize=64, allocationTime=chunk.start_ticks
    )
    write(work, chunk)

    assert by_label(work, "live", "age") == {"7s": 64}


def test_a_socket_event_gives_time_and_bytes_and_counts_once(work):
    fields = f"{EVENT} duration:long address:java.lang.String port:int bytesRead:long"
    chunk = Chunk({"jdk.SocketRead": fields})
    chunk.sample(["A.f"], "jdk.SocketRead", duration=500, address="::1", port=80, bytesRead=9)
    chunk.sample(["A.f"], "jdk.SocketRead", duration=100, address="10.0.0.1", port=80)
    write(work, chunk)

    assert by_label(work, "socket", "peer") == {"[::1]:80": 500, "10.0.0.1:80": 100}
    assert by_label(work, "socket-bytes", "peer") == {"[::1]:80": 9}
    assert work.json("check", "a.jfr")["samples"] == 2


def test_only_the_last_whole_list_counts_even_if_it_is_empty(work):
    chunk = add_list(Chunk(UNFREED), 2, [("A.early", 100, 1)])
    add_list(chunk, 4, [("A.late", 300, 3)])
    add_list(chunk, 6, [("A.cut", 700, 5)], is_ended=False)
    write(work, chunk)
    assert by_label(work, "unfreed", "allocator") == {"malloc": 300}

    write(work, chunk, add_list(Chunk(UNFREED, start_s=1010), 2, []))
    assert work.json("check", "a.jfr", status=None)["samples"] == 0


def test_a_leak_has_survivors_from_all_along(work):
    steady = [("A.leak", 10, second + 0.5) for second in range(10)]
    burst = [("A.cache", 10_000, 0.5)] + [("A.cache", 10, second) for second in range(1, 10)]
    write(work, add_list(Chunk(UNFREED), 10, [*steady, *burst, ("A.recent", 500, 9.5)]))
    rows = work.json("report", "a.jfr")["held"]

    verdicts = [(row["site"], row["likely_leak"]) for row in rows]
    assert verdicts == [("A.leak", True), ("A.cache", False), ("A.recent", False)]
    assert (rows[0]["youngest"], rows[0]["oldest"]) == ("0s", "9s")
