"""The generated code of a real JVM: from the agent, and from its log with our hsdis."""

import re
import shlex
import shutil
import zipfile
from itertools import pairwise

import pytest
from assembly_logs import PRINT_ALL, decoded_ranges, instruction_addresses, printed_ranges
from java_workspace import JAVA, JAVA_HOME
from workspace import TESTS

APART = ["-Xbatch", "-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,*::spin"]
MIX_LINE = "return (x ^ (x >>> 29))"


@pytest.fixture(scope="module")
def java(shared_work):
    """Makes the command that runs Compiled."""
    shared_work.run(JAVA_HOME / "bin/javac", "-d", ".", "Compiled.java")
    main = ["-cp", shared_work.path, "demo.Compiled"]
    return lambda *options, rounds=100_000: [JAVA, *APART, *options, *main, str(rounds)]


@pytest.fixture(scope="module")
def hsdis(program):
    return {"LD_LIBRARY_PATH": str(program.parent / "hsdis")}


@pytest.fixture(scope="module")
def log(shared_work, java, hsdis):
    """Records into hotlens.data, with a long time in C1, and returns what the JVM printed."""
    late = [f"-XX:Tier4{name}Threshold=9000000" for name in ("BackEdge", "Compile", "Invocation")]
    command = java(*PRINT_ALL, *late, "-XX:+DebugNonSafepoints")
    return shared_work.hotlens("record", "-F", 4000, "--", *command, env=hsdis).stdout


def test_ranges_and_boundaries_are_those_of_print_assembly(shared_work, log):
    report = shared_work.json("regions", "--min-percent", 0, "--merge-distance", 10**6)
    blobs = {r["blob"]["start"]: r["blob"] for r in report["regions"] if "blob" in r}
    ends = dict(printed_ranges(log))
    last_instructions = dict(decoded_ranges(log))
    printed = set(instruction_addresses(log))
    assert report["unattributed"] == 0

    # Adapters and a few stubs are not printed. One that is older than the agent fills its room.
    compared = [
        blob
        for blob in blobs.values()
        if (blob["kind"] not in ("adapter", "stub") or blob["start"] in printed)
        and not blob["name"].startswith("flush_icache")
    ]
    assert {"c1", "c2", "interpreter"} <= {blob["kind"] for blob in compared}
    for blob in compared:
        start, end = blob["start"], blob["start"] + blob["size"]
        if start in ends:
            assert end == ends[start], blob
        else:
            assert end - 16 < last_instructions[start] < end, blob

    for blob in (blob for blob in compared if blob["name"].startswith("demo.")):
        rows = shared_work.json("annotate", hex(blob["start"]), "--no-source")["instructions"]
        inside = range(blob["start"], blob["start"] + blob["size"])
        assert {row["address"] for row in rows} == printed.intersection(inside)


@pytest.mark.usefixtures("log")
def test_compilations_are_listed_apart_and_the_method_is_one(shared_work):
    annotation = shared_work.json("annotate", "spin")
    by_kind = {one["kind"]: one for one in reversed(annotation["compilations"])}
    assert (by_kind["c1"]["tier"], by_kind["c2"]["tier"]) == (3, 4)
    assert by_kind["c1"]["first_sample_ns"] < by_kind["c2"]["first_sample_ns"]

    samples = [one["self_costs"][0]["samples"] for one in annotation["compilations"]]
    for index, count in enumerate(samples):
        rows = [row for row in annotation["instructions"] if row["compilation"] == index]
        assert sum(row["self"] for row in rows) == count

    stacks = shared_work.stacks("--no-inlines")
    landed = sum(count for stack, count in stacks.items() if stack[-1] == "demo.Compiled.spin")
    assert sum(samples) + annotation["interpreted_costs"][0]["samples"] == landed
    names = [row["name"] for row in shared_work.json("report", "--by", "function")["rows"]]
    assert names.count("demo.Compiled.spin") == 1

    text = shared_work.hotlens("annotate", "spin").stdout
    start, size = by_kind["c2"]["start"], by_kind["c2"]["size"]
    assert f"demo.Compiled.spin [{start:#x}, {start + size:#x}] ({size} bytes)  c2" in text
    assert re.search(r"Compiled\.java:8 .*in demo\.Compiled\.mix ← demo\.Compiled\.spin:13", text)
    assert " @9\n" in text


@pytest.mark.usefixtures("log")
def test_an_inlined_method_and_a_call(shared_work):
    places = shared_work.json("annotate", "mix", "--inlined")["places"]
    assert places[0]["scopes"] == [
        {
            "function": "demo.Compiled.spin",
            "file": "demo/Compiled.java",
            "line": 13,
            "bytecode_index": 13,
        }
    ]

    rows = shared_work.json("annotate", "drive")["instructions"]
    call = max(rows, key=lambda row: row["called"])
    assert call["called"] > 20
    assert call["scopes"][-1]["line"] == 19
    assert call["target_name"].startswith("demo.Compiled.spin")


@pytest.mark.usefixtures("log")
def test_the_shares_of_the_tiers(shared_work):
    report = shared_work.json("regions")
    kinds = {kind["kind"]: kind["self"] for kind in report["kinds"]}
    table = shared_work.hotlens("report", "--by", "tier", "--format", "csv").stdout
    assert all(tier in table for tier in ("c1, profiling", "c2", "libjvm"))
    assert f'"c2",{kinds["c2"]},' in table

    summary = shared_work.hotlens("regions").stdout.split("Kinds of code")[1]
    assert all(f" {kind}\n" in summary for kind in ("c1", "c2", "libjvm", "other native"))


@pytest.mark.usefixtures("log")
def test_sources_come_from_folders_and_archives(shared_work):
    def source(*roots, **options):
        words = [word for root in roots for word in ("--source-path", root)]
        return shared_work.hotlens("annotate", "spin", "--source", *words, **options)

    shared_work.shell("mkdir -p a/src/main/java/demo && cp -p Compiled.java a/src/main/java/demo")
    for name, inner in (("sources.jar", "demo"), ("src.zip", "java.base/demo")):
        with zipfile.ZipFile(shared_work / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(shared_work / "Compiled.java", f"{inner}/Compiled.java")

    assert "--source-path" in source().stdout
    for root in ("a", "a/src/main/java/", "sources.jar", "home:src.zip"):
        assert MIX_LINE in source(root).stdout

    shutil.copytree(shared_work / "a/src", shared_work / "a/old")
    (shared_work / "a/old/main/java/demo/Compiled.java").write_text("other\n" * 30)
    assert "differs and fits as well" in source("a").stdout
    assert MIX_LINE in source("a/src", "a/old").stdout

    assert "No such file" in source("nowhere", status=2).stderr
    assert "neither a folder nor" in source("Compiled.java", status=1).stderr


def test_a_codelet_and_a_method_that_was_only_interpreted(work, java):
    work.hotlens("record", "--", *java("-Xint", rounds=3000))

    assert "it ran in the interpreter" in work.hotlens("annotate", "spin", status=1).stderr
    top = next(r for r in work.json("regions")["regions"] if r["name"].startswith("l"))
    annotation = work.json("annotate", top["name"])
    assert annotation["compilations"][0]["kind"] == top["kind"] == "interpreter"
    assert annotation["self_costs"][0]["samples"] >= top["self"]


def test_a_small_code_cache_reuses_addresses(work):
    programs = TESTS / "cases/jvm/programs"
    work.run(
        JAVA_HOME / "bin/javac", "-d", ".", "-sourcepath", programs, programs / "ClassChurn.java"
    )
    options = ["-XX:ReservedCodeCacheSize=4m", "-Xbatch", "-XX:TieredStopAtLevel=1"]
    options += ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:StartAggressiveSweepingAt=95"]
    work.hotlens("record", "--", JAVA, *options, "-cp", ".", "ClassChurn")

    annotation = work.json("annotate", "ClassChurn$Plugin.run", "--no-source")
    lives = {}
    for one in annotation["compilations"]:
        lives.setdefault(one["start"], []).append((one["first_sample_ns"], one["last_sample_ns"]))

    shared = [sorted(spans) for spans in lives.values() if len(spans) > 1]
    assert shared
    assert all(a[1] < b[0] for spans in shared for a, b in pairwise(spans))


@pytest.mark.parametrize(("option", "operand"), [("", "%rbp"), ("intel", " rbp")])
def test_perf_with_the_log_of_our_hsdis(work, java, hsdis, option, operand):
    to_file = ["-XX:+LogVMOutput", "-XX:-DisplayVMOutput", "-XX:LogFile=jvm.log"]
    command = java(*PRINT_ALL, *to_file, f"-XX:PrintAssemblyOptions={option}")
    work.perf_record("--call-graph fp", shlex.join(map(str, command)), env=hsdis)

    top = work.json("regions", "--asm-log", "jvm.log", "--no-inlines")["regions"][0]
    assert top["name"] == "demo.Compiled.spin"
    assert top["kind"] in ("c2", "jit")  # JDK 8 does not name the compiler.
    rows = work.json("annotate", "spin", "--asm-log", "jvm.log")["instructions"]
    assert any(operand in row["text"] for row in rows)
    assert any(row["scopes"][-1]["function"] == "demo.Compiled.mix" for row in rows if row["self"])
