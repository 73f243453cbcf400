"""Several files, or a folder, as one profile."""

import gzip
import re

import pytest
from jfr_file import ASYNC_PROFILER, Chunk
from perf_file import PerfFile
from pprof_file import PprofFile
from random_stacks import as_folded, random_stacks
from workspace import Stacks

ENVIRONMENT = {"jdk.InitialEnvironmentVariable": "key:java.lang.String value:java.lang.String"}


def samples_by(work, by, *arguments):
    rows = work.json("report", *arguments, "--by", by)["rows"]
    return sorted((row["name"], row["self"][0]["samples"]) for row in rows)


def jvm_file(host, start_s, live_bytes):
    """Every JVM in a container has pid 1."""
    chunk = Chunk(ASYNC_PROFILER | ENVIRONMENT, seed=start_s, start_s=1_700_000_000 + start_s)
    chunk.event("jdk.JVMInformation", pid=1)
    chunk.event("jdk.InitialEnvironmentVariable", key="HOSTNAME", value=host)
    chunk.sample(["A.main", "A.run"]).sample(["A.main", f"A.at{start_s}"])
    return bytes(chunk.sample(["A.keep"], "profiler.LiveObject", allocationSize=live_bytes))


@pytest.fixture
def rotated(work):
    (work / "jvms/b").mkdir(parents=True)
    (work / "jvms/a-9.jfr.gz").write_bytes(gzip.compress(jvm_file("a", 0, 100)))
    (work / "jvms/a-10.jfr").write_bytes(jvm_file("a", 10, 20))
    (work / "jvms/b/b-1.jfr").write_bytes(jvm_file("b", 5, 3))
    return work


def test_rotated_files_are_labelled_with_their_name_and_host(rotated):
    files = ["jvms/a-10.jfr", "jvms/a-9.jfr.gz", "jvms/b/b-1.jfr"]

    assert samples_by(rotated, "label:file", "jvms", "-e", "cpu") == [(file, 2) for file in files]
    assert samples_by(rotated, "label:host", "jvms", "-e", "cpu") == [("a", 4), ("b", 2)]
    assert rotated.stacks("jvms", "--label", "host=b") == rotated.stacks(files[2])
    assert rotated.json("check", "jvms")["recording"]["hostname"] == ""


def test_rotated_files_share_their_functions_threads_and_clock(rotated):
    assert ("A.run", 3) in samples_by(rotated, "function", "jvms", "-e", "cpu")
    assert samples_by(rotated, "thread", "jvms", "-e", "cpu") == [("main", 2), ("main", 4)]
    assert rotated.stacks("jvms", "--time", "8s..") == rotated.stacks("jvms/a-10.jfr")


def test_only_the_last_live_objects_of_each_jvm_count(rotated):
    assert rotated.stacks("jvms", "-e", "live") == {("A.keep",): 23}

    backwards = ["jvms/b", "jvms/a-10.jfr", "jvms/a-9.jfr.gz"]
    assert rotated.stacks(*backwards, "-e", "live") == {("A.keep",): 23}


def test_other_files_in_a_folder_are_skipped_with_a_warning(rotated):
    expected = rotated.stacks("jvms")
    (rotated / "jvms/README").write_text("These are from Monday.\n")
    (rotated / "jvms/gc.log").write_text("pause 12\npause 14\n")
    (rotated / "jvms/.hidden").write_text("a;b 1\n")
    (rotated / "jvms/broken.data").write_bytes(b"PERFILE2")
    (rotated / "jvms/loop").symlink_to(".")

    assert rotated.stacks("jvms") == expected
    warnings = rotated.hotlens("report", "jvms").stderr
    assert "2 files that held no profile: jvms/README; jvms/gc.log" in warnings
    assert "1 file that could not be read: jvms/broken.data: " in warnings


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["jvms", "absent"], "absent: cannot open it"),
        (["jvms", "chain.c"], "chain.c: at offset 0: not a recording"),
        (["home"], "home: no profile in it"),
    ],
)
def test_what_the_user_names_must_be_readable(rotated, arguments, cause):
    assert cause in rotated.hotlens("report", *arguments, status=1).stderr


def test_no_file_counts_twice(rotated):
    assert rotated.stacks("jvms", "./jvms/a-10.jfr", "jvms/b") == rotated.stacks("jvms")


def test_dumps_that_overlap_count_each_chunk_once(rotated):
    expected = rotated.stacks("jvms")
    (rotated / "jvms/dump.jfr").write_bytes(jvm_file("a", 0, 100) + jvm_file("a", 10, 20))

    assert rotated.stacks("jvms") == expected


@pytest.mark.parametrize("source", ["runs/a.jfr", "runs"])
def test_an_export_among_its_recordings_is_not_counted_again(work, source):
    (work / "runs").mkdir()
    for name, start_s in (("a", 1000), ("b", 2000)):
        (work / f"runs/{name}.jfr").write_bytes(bytes(Chunk(start_s=start_s).sample(["A.b"])))

    for _ in range(2):
        work.hotlens("export", source, "-o", "runs/0.pb.gz")

    done = work.hotlens("export", "runs")
    assert done.stdout.endswith(" 2\n")
    assert "skipped 1 file that hotlens exported from the others: runs/0.pb.gz" in done.stderr

    (work / "runs/b.jfr").unlink()
    if source == "runs":
        assert "2 files, of which 1 would count" in work.hotlens("export", "runs", status=1).stderr

    (work / "runs/a.jfr").unlink()
    assert "skipped" not in work.hotlens("export", "runs").stderr


def test_the_text_of_a_recording_beside_it_is_not_counted_again(work):
    perf = PerfFile()
    times = (5_000_001_234, 6_000_002_999)
    (work / "runs").mkdir()
    (work / "runs/z.data").write_bytes(perf.file(*(perf.sample(1, time=time) for time in times)))
    (work / "runs/a.txt").write_text(
        "".join(f"app 1 {time}: 1000000 cpu-clock:\n\t1 f (/a)\n" for time in (5.000001, 6.000002))
    )

    assert samples_by(work, "label:file", "runs") == [("runs/z.data", 2)]


def test_an_export_does_not_replace_a_file_of_its_folder(rotated):
    done = rotated.hotlens("export", "jvms", "-o", "jvms/a-10.jfr", status=2)

    assert "would replace the recording" in done.stderr


@pytest.fixture(scope="module")
def runs(shared_work):
    """One build at two paths, and a later build."""
    work = shared_work
    work.shell(
        "mkdir runs a b c; gcc -O2 -g chain.c -o a/app; cp a/app b; gcc -O1 -g chain.c -o c/app"
    )
    work.perf_record("-F 199 -o runs/a.data", "a/app")
    work.perf_record("-F 199 -o runs/b.data", "b/app")
    work.hotlens("record", "-F", "199", "-e", "cpu-clock:u", "-o", "runs/c.data", "--", "c/app")
    return work


def test_recordings_add_up(runs):
    parts = [runs.stacks(f"runs/{name}.data") for name in "abc"]

    assert runs.stacks("runs") == sum(parts, Stacks())
    assert runs.json("check", "runs")["samples"] == sum(part.total() for part in parts)
    assert runs.json("check", "runs")["warnings"] == []


def test_a_recording_and_its_pack_count_once(runs):
    runs.hotlens("pack", "runs/a.data", "-o", "a.tar.zst")

    assert runs.stacks("runs/a.data", "a.tar.zst") == runs.stacks("runs/a.data")
    assert "repeated the samples" in runs.hotlens("report", "runs/a.data", "a.tar.zst").stderr


def test_the_debug_information_of_a_build_is_read_once(runs):
    def openings(*files):
        command = [runs.program, "report", *files, "--by", "line", "--jobs", "1"]
        trace = runs.run(
            "strace", "-e", "trace=mmap", "-y", *command, env={"ASAN_OPTIONS": "detect_leaks=0"}
        )
        return len(re.findall(r"/[ab]/app>", trace.stderr))

    # The second file's binary is mapped for unwinding, but not again for libdw.
    assert openings("runs/a.data", "runs/b.data") == openings("runs/a.data") + 1


def test_a_function_is_one_row_across_builds_also_in_an_export(runs):
    runs.hotlens("export", "runs", "-o", "all.pb.gz")
    rows = samples_by(runs, "function", "runs")

    assert [name for name, _ in rows].count("hot") == 1
    assert samples_by(runs, "function", "all.pb.gz") == rows


def test_one_build_is_one_module_and_is_annotated_as_one(runs):
    def samples(*files):
        return sum(row["self"] for row in runs.json("annotate", *files, "hot")["instructions"])

    both = ["runs/a.data", "runs/b.data"]
    assert [module["module"] for module in runs.json("check", *both)["modules"]].count("app") == 1
    assert samples(*both) == samples(both[0]) + samples(both[1])


def test_two_builds_are_not_annotated_as_one(runs):
    done = runs.hotlens("annotate", "runs", "hot", status=None)

    assert re.search(r"--pick", done.stderr)


def test_files_without_times_cannot_be_filtered_by_time(rotated):
    (rotated / "jvms/go.pb").write_bytes(bytes(PprofFile().sample(["f"], 1, 10)))

    assert rotated.stacks("jvms")[("f",)] == 1
    assert "no times" in rotated.hotlens("report", "jvms", "--time", "..1s", status=1).stderr


def test_the_clocks_of_two_hosts_start_together(work):
    for host, start in [("a", 100), ("b", 5000)]:
        lines = (f"app     1 {start + s}.000000: e:\n\t1 at{s} (/app)\n\n" for s in (0, 2))
        (work / host).write_text(f"# hostname : {host}\n" + "".join(lines))

    assert work.stacks("a", "b", "--time", "1s..") == {("at2",): 2}


def test_a_recording_meets_jfr_on_the_wall_clock(runs):
    (runs / "old.jfr").write_bytes(jvm_file("a", 0, 1))

    later = runs.stacks("old.jfr", "runs/c.data", "-e", "cpu-clock", "--time", "1000s..")
    assert later == runs.stacks("runs/c.data")


def test_a_folder_is_not_taken_for_a_function(rotated):
    assert "cannot annotate A." in rotated.hotlens("annotate", "jvms", status=1).stderr


def test_weights_that_add_up_beyond_64_bits_are_refused(work):
    for name in "abc":
        (work / name).write_text(f"f {2**63 - 1}\n")

    assert "more than 64 bits" in work.hotlens("report", *"abc", status=1).stderr


def test_files_with_different_events_get_a_warning(rotated):
    (rotated / "stacks").write_text("a 1\n")

    assert "no event is in all" in rotated.hotlens("report", "jvms", "stacks").stderr


@pytest.mark.parametrize("seed", range(10))
def test_any_files_add_up(work, seed):
    parts = {f"part-{number}": random_stacks(10 * seed + number) for number in range(4)}
    for name, stacks in parts.items():
        (work / name).write_text(as_folded(stacks))

    assert work.stacks(*parts) == sum(parts.values(), Stacks())
    assert work.stacks(*parts, "--label", "file=part-2") == parts["part-2"]
