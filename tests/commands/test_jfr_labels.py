"""Labels in JFR files of any content: our agent's, java-profiler's and Pyroscope's."""

import pytest
from jfr_file import CLOCK, HOTLENS, JAVA_PROFILER, Chunk


def samples_by(work, key, *chunks):
    (work / "a.jfr").write_bytes(b"".join(map(bytes, chunks)))
    rows = work.json("report", "a.jfr", "--by", f"label:{key}")["rows"]
    return {row["name"]: row["self"][0]["samples"] for row in rows}


@pytest.mark.parametrize("seed", range(4))
def test_our_labels_hold_until_the_next_are_announced_or_the_chunk_ends(work, seed):
    first = Chunk(HOTLENS, seed).sample(["A.none"])
    first.event("hotlens.Labels", labels={"label": "query=a=b", "rest": {"label": "zone=é"}})
    first.sample(["A.both"]).sample(["A.both"])
    first.event("hotlens.Labels", labels={"label": "zone=z"}).sample(["A.one"])
    second = Chunk(HOTLENS, seed).sample(["A.none"])

    assert samples_by(work, "query", first, second) == {"a=b": 2, "[no query]": 3}
    assert samples_by(work, "zone", first, second) == {"é": 2, "z": 1, "[no zone]": 2}


@pytest.mark.parametrize("seed", range(4))
def test_java_profilers_attributes_spans_and_later_endpoints(work, seed):
    chunk = Chunk(JAVA_PROFILER, seed)
    for values in ({}, {"tenant": "acme", "spanId": 2**63, "localRootSpanId": 9}):
        chunk.sample(["A.b"], "datadog.ExecutionSample", weight=1, **values)
    later = Chunk(JAVA_PROFILER, seed + 1).event(
        "datadog.Endpoint", endpoint="GET /", localRootSpanId=9
    )

    for key, value in {"tenant": "acme", "span_id": str(2**63), "endpoint": "GET /"}.items():
        assert samples_by(work, key, chunk, later) == {value: 1, f"[no {key}]": 1}


def test_pyroscopes_span_ids_are_hexadecimal(work):
    chunk = Chunk({"jdk.ExecutionSample": f"{CLOCK} spanId:long"}).sample(["A.b"], spanId=239)
    assert samples_by(work, "span_id", chunk) == {"00000000000000ef": 1}
