"""Reading and writing pprof's format, checked against Go's own pprof."""

import gzip
import random
import re
from collections import Counter

import pytest
from perf_file import symbols_of
from pprof_file import PprofFile, example, field
from random_stacks import as_folded, random_stacks

TOP_ROW = re.compile(r" *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+%  (.*?)(?: \((?:partial-)?inline\))?")


def save(work, pprof):
    (work / "profile").write_bytes(bytes(pprof))
    return "profile"


def go_pprof(work, *arguments):
    done = work.run("go", "tool", "pprof", *arguments)
    return done.stdout


def pprof_top(work, file, *options):
    """The self and total cost of each name."""
    text = go_pprof(work, "-top", "-nodefraction=0", "-nodecount=0", "-unit=ns", *options, file)
    rows = filter(None, map(TOP_ROW.fullmatch, text.splitlines()))
    return {row[3]: (int(row[1]), int(row[2])) for row in rows}


def our_top(work, *arguments):
    """pprof takes functions of one name for one, as folded stacks do."""
    self, total = Counter(), Counter()
    for stack, weight in work.stacks(*arguments, "--weights").items():
        self[stack[-1]] += weight
        total.update(dict.fromkeys(stack, weight))
    return {name: (self[name], total[name]) for name in total}


@pytest.fixture(scope="module")
def recorded(shared_work):
    """Two events, several threads, templates, inlined code, and stacks that are cut."""
    work = shared_work
    work.shell("g++ -O2 -g -pthread -std=c++17 templates.cpp -o app")
    work.perf_record("-e cpu-clock:u -e page-faults:u --call-graph dwarf,1024 --sample-cpu")
    work.hotlens("export", "-o", "app.pb.gz")
    return work


@pytest.mark.parametrize(
    "options",
    [
        "--by function",
        "--by function --no-inlines",
        "--by line",
        "--by file",
        "--by module",
        "--by thread",
        "--by process",
        "--by cpu",
        "--tree top-down",
    ],
)
def test_an_export_read_back_gives_the_same_report(recorded, options):
    def report(file):
        text = recorded.hotlens("report", file, "--limit", "0", *options.split()).stdout
        return sorted(text.replace(file, "").splitlines())

    assert report("app.pb.gz") == report("perf.data")


def test_an_export_keeps_the_facts_of_the_recording(recorded):
    original, copy = (recorded.json("check", file) for file in ("perf.data", "app.pb.gz"))

    assert copy["samples"] == original["samples"]
    assert copy["incomplete"] == original["incomplete"]
    assert copy["recording"] | {"recorder": ""} == original["recording"] | {"recorder": ""}
    assert [m["build_id"] for m in copy["modules"]] == [m["build_id"] for m in original["modules"]]
    for event in ("cpu-clock", "page-faults"):
        assert recorded.stacks("app.pb.gz", "-e", event) == recorded.stacks("-e", event)


def test_pprof_agrees_with_the_report(recorded):
    assert pprof_top(recorded, "app.pb.gz") == our_top(recorded, "perf.data")

    hottest = recorded.json("report")["rows"][0]
    costs = (hottest["self"][0]["weight"], hottest["total"][0]["weight"])
    assert pprof_top(recorded, "app.pb.gz")[hottest["name"]] == costs


@pytest.mark.parametrize(
    "options", [["--no-inlines"], ["--fold", "main"], ["--collapse-recursion"]]
)
def test_an_export_follows_the_filters(recorded, options):
    recorded.hotlens("export", *options, "-o", "filtered.pb.gz")

    assert recorded.stacks("filtered.pb.gz") == recorded.stacks("perf.data", *options)


def test_pprof_gets_the_addresses_and_their_mapping(work):
    work.shell("gcc -O2 -g chain.c -o app")
    work.perf_record("-F 199")
    work.hotlens("export", "--focus", "hot", "-o", "app.pb.gz")

    raw = go_pprof(work, "-raw", "app.pb.gz")
    place, path, build_id = raw.split("Mappings\n1: ")[1].split()[:3]
    start, _, offset = (int(number, 16) for number in place.split("/"))
    found = {int(address, 16) - start + offset for address in re.findall(r"(\w+) M=1 hot ", raw)}

    listing = work.json("annotate", "perf.data", "hot")
    assert (path, build_id) == (listing["path"], listing["build_id"])
    assert found == {row["address"] for row in listing["instructions"] if row["self"]}


def test_what_pprof_saves_is_read(recorded):
    go_pprof(recorded, "-proto", "-output=twice.pb.gz", "app.pb.gz", "app.pb.gz")

    once = recorded.stacks("perf.data")
    assert recorded.stacks("twice.pb.gz") == once + once


@pytest.mark.parametrize("seed", range(20))
def test_any_stacks_in_any_spelling(work, seed):
    stacks, pprof = random_stacks(seed), PprofFile(seed=seed)
    for stack, count in stacks.items():
        for part in (count // 2, count - count // 2):
            pprof.sample(stack, part, part * 10)

    assert work.stacks(save(work, pprof)) == stacks
    assert work.json("check", "profile")["samples"] == stacks.total()


@pytest.mark.parametrize("seed", range(10))
def test_any_stacks_survive_an_export(work, seed):
    stacks = random_stacks(seed)
    work.hotlens("export", "-", "-o", "out.pb.gz", input=as_folded(stacks))

    assert work.stacks("out.pb.gz") == stacks
    assert pprof_top(work, "out.pb.gz") == our_top(work, "out.pb.gz")


def test_each_column_of_a_heap_profile_is_an_event(work):
    pprof = PprofFile([("objects", "count"), ("space", "kilobytes"), ("delay", "ms")])
    pprof.sample(["a"], 2, 3, 0).sample(["b"], 1, 0, 5).set(14, "space")

    check = work.json("check", save(work, pprof))
    events = [(event["name"], event["unit"]) for event in check["events"]]
    assert events == [("space", "bytes"), ("objects", "count"), ("delay", "nanoseconds")]
    assert check["samples"] == 2
    assert work.stacks("profile") == {("a",): 3072}
    assert work.stacks("profile", "-e", "delay") == {("b",): 5_000_000}


def test_labels_and_threads_are_read_and_written(work):
    pprof = PprofFile().sample(["a"], 1, 10, route="/a", size=64, tid=7, thread_comm="io")
    pprof.sample(["b"], 2, 20, route="/b", tid="mine")
    work.hotlens("export", save(work, pprof), "-o", "out.pb.gz")

    for file in ("profile", "out.pb.gz"):
        assert work.stacks(file, "--label", "size=64", "--thread", "io") == {("a",): 1}
        assert work.stacks(file, "--label", "tid=mine") == {("b",): 2}
    assert pprof_top(work, "out.pb.gz", "-tagfocus=route=/b") == {"b": (20, 20)}


def test_one_function_may_have_two_files_and_two_may_have_one_name(work):
    pprof = PprofFile()
    for file, start_line, count in [("a.c", 5, 1), ("a.def", 5, 2), ("b.c", 9, 4)]:
        function = pprof.function("init", "init", file, start_line)
        pprof.sample([pprof.location((function, 20))], count, count)
    work.hotlens("export", save(work, pprof), "-o", "out.pb.gz")

    for file in ("profile", "out.pb.gz"):
        assert [row["self"][0]["samples"] for row in work.json("report", file)["rows"]] == [4, 3]
        lines = work.json("report", file, "--by", "line")["rows"]
        assert [row["name"] for row in lines] == ["b.c:20", "a.def:20", "a.c:20"]


@pytest.mark.parametrize(("build_id", "name"), [("aa" * 20, "hot"), ("bb" * 20, "app+0x")])
def test_bare_addresses_are_named_only_by_the_build_that_ran(work, build_id, name):
    work.shell(f"gcc -O2 -g chain.c -Wl,--build-id=0x{'aa' * 20} -o app")
    pprof = PprofFile()
    mapping = pprof.mapping(str(work / "app"), 0x7000_1000, 0x7000_2000, 0x1000, build_id)
    address = 0x7000_0000 + symbols_of(work / "app")["hot"]
    pprof.sample([pprof.location(mapping=mapping, address=address)], 1, 1)

    [(frame,)] = work.stacks(save(work, pprof), "--no-inlines")
    assert frame.startswith(name)


def many_copies_of_a_long_name():
    pprof = PprofFile()
    functions = (pprof.function("x" * 2**20, start_line=line) for line in range(1, 1000))
    return pprof.sample([pprof.location((function, 1)) for function in functions], 1, 1)


def a_tree_of_inlined_frames():
    pprof = PprofFile()
    return pprof.sample([pprof.location(*["f"] * 1000)] * 101_000, 1, 1)


def too_many_lines():
    pprof = PprofFile()
    return pprof.sample([pprof.location(*["f"] * 1001)], 1, 1)


REFUSED = {
    "it is a difference": lambda: PprofFile().sample(["a"], -1, -10),
    "a sample has 1 number for 2": lambda: PprofFile().sample(["a"], 1),
    "refers to location 99": lambda: PprofFile().sample([99], 1, 1),
    "refers to string 99": lambda: bytes(example()) + field(14, 99),
    "more than 64 bits": lambda: PprofFile([("time", "seconds")]).sample(["a"], 2**62),
    "cut short": lambda: gzip.compress(bytes(example()))[:-30],
    "joined by `cat`": lambda: gzip.compress(bytes(example())) * 2,
    "times its size": many_copies_of_a_long_name,
    "inlined frames": a_tree_of_inlined_frames,
    "more than 1000 lines": too_many_lines,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_files_are_refused(work, cause):
    assert cause in work.hotlens("report", save(work, REFUSED[cause]()), status=1).stderr


def test_a_mutated_file_gives_a_result_or_a_message(work):
    generator = random.Random(1)

    for _ in range(100):
        mutant = bytearray(bytes(example()))
        mutant[generator.randrange(len(mutant))] = generator.choice([0, 1, 8, 0x7F, 0xFF])
        done = work.hotlens("report", save(work, mutant), status=None)
        assert done.returncode == 0 or done.stderr.startswith("hotlens: profile: ")
