"""Reading the text of `perf script`, with real perf and with any of its fields."""

import random
import re

import pytest
from workspace import Stacks

CHAIN = ("main", "outer", "middle", "hot")
THREAD = "pool 1 [io]"
PROGRAM = f"my app (copy)/{THREAD}"

FIELDS = [
    "",
    "--header",
    "--ns --show-task-events --show-mmap-events",
    "-F +pid,+cpu,+misc",
    "-F +srcline",
    "-F +addr",
    "-F +iregs",
    "-F -period,-symoff",
    "-F comm,pid,tid,time,event,ip,sym,dso",
    "-F comm,time,ip,sym",
    "-F comm,tid,event,ip,sym,dso",
    "-F comm,period,event,ip,sym",
    "-F comm,tid,ip,sym,dso",
    "-F comm,ip,sym",
    "-F tid,time,ip,sym",
    "-F ip,sym",
    "-F ip,sym,dso,srcline",
]

TEXT = """\
# hostname : web-1
app 2  7/8 [001] 10.000100:       1000 cpu-clock:u:\x20
\t            1010 inner+0x10 (inlined)
\t            1010 std::function<void (int)>::operator()+0x10 (/opt/a b/app (deleted))
\t            2020 work.part.0+0x20 (/opt/a b/app (deleted))
\t            3030 [unknown] (/lib/libc.so.6)

app 2  7/9 [000] 10.000200:       3000 cpu-clock:u:\x20
\tffffffff81000010 clear_page+0x10 ([kernel.kallsyms])
\t    7f0000000040 LazyCompile: run (native) (/tmp/perf-7.map)
\t               0 [unknown] ([unknown])

""".replace("  7/", "     7/")
STACKS = {
    ("libc.so.6+0x3030", "work", "std::function<void (int)>::operator()", "inner"): 1,
    ("[unknown]", "LazyCompile: run (native)", "clear_page"): 1,
}


@pytest.fixture(scope="module")
def recorded(shared_work):
    """The program's name is that of its thread."""
    shared_work.shell(
        f"mkdir 'my app (copy)'; gcc -O1 -g -fno-omit-frame-pointer chain.c -o '{PROGRAM}'"
    )
    options = "--call-graph fp -F 199 --sample-cpu -d --intr-regs=ax,sp"
    shared_work.perf_record(options, f"'./{PROGRAM}'")
    return shared_work


def script(work, options, *arguments):
    text = work.run("perf", "script", *options.split(), *arguments).stdout
    (work / "perf.txt").write_text(text)
    return text


def ends(stacks):
    """perf and hotlens differ only in what they call the code below main."""
    result = Stacks()
    for stack, count in stacks.items():
        result[stack[stack.index("main") :] if stack[-1] == "hot" and "main" in stack else ()] += (
            count
        )
    return result


def leaves(work, file):
    rows = work.json("report", file, "--no-inlines")["rows"]
    return sum(row["self"][0]["samples"] for row in rows if row["name"] == "hot")


@pytest.mark.parametrize("options", FIELDS)
def test_any_fields_give_the_stacks_of_the_recording(recorded, options):
    script(recorded, options)

    assert recorded.json("check", "perf.txt")["warnings"] == []
    found = ends(recorded.stacks("perf.txt", "--no-inlines"))
    assert found == ends(recorded.stacks("perf.data", "--no-inlines"))
    assert found[CHAIN] > 10

    if "comm" in options or "-F +" in options:
        threads = recorded.json("report", "perf.txt", "--by", "thread")["rows"]
        assert threads[0]["name"] == THREAD


@pytest.mark.parametrize("options", FIELDS)
def test_any_fields_give_the_leaves_without_call_chains(recorded, options):
    script(recorded, options, "--hide-call-graph")

    check = recorded.json("check", "perf.txt")
    assert check["warnings"] == []
    assert check["incomplete"] == {"no call graph": recorded.json("check", "perf.data")["samples"]}
    assert leaves(recorded, "perf.txt") == leaves(recorded, "perf.data")


@pytest.mark.parametrize("by", ["module", "thread", "cpu"])
def test_modules_threads_cpus_and_periods_are_the_recordings(recorded, by):
    script(recorded, "-F +pid")

    def rows(file):
        """By name, since two CPUs may have equal shares."""
        found = recorded.json("report", file, "--by", by, "--focus", "hot")["rows"]
        return {r["name"]: [r.get(key) for key in ("path", "pid", "tid", "self")] for r in found}

    assert rows("perf.txt") == rows("perf.data")


def test_inlined_frames_and_lines_are_kept(work):
    work.shell("gcc -O2 -g inline.c -o app")
    work.perf_record("-F 99")
    script(work, "-F +srcline --full-source-path")

    def hottest(file):
        return work.json("report", file, "--by", "line")["rows"][0]

    keys = ("name", "function", "line", "self")
    assert [hottest("perf.txt")[key] for key in keys] == [hottest("perf.data")[key] for key in keys]
    assert work.stacks("perf.txt", "--no-inlines").frames() < work.stacks("perf.txt").frames()


EDITS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "doubled line ends": lambda text: text.replace("\n", "\n\n"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "tabs as spaces": lambda text: text.expandtabs(),
    "single spaces": lambda text: re.sub("[ \t]+", " ", text),
    "stripped": lambda text: "\n".join(line.strip() for line in text.splitlines()),
    "indented": lambda text: text.replace("\n", "\n    "),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_way_of_saving_does_not_matter(work, edit, encoding):
    (work / "perf.txt").write_bytes(EDITS[edit](TEXT).encode(encoding))

    assert work.stacks("perf.txt") == STACKS
    threads = work.json("report", "perf.txt", "--by", "thread")["rows"]
    found = [(row["name"], row["pid"], row["tid"], row["self"][0]["weight"]) for row in threads]
    assert found == [("app 2", 7, 9, 3000), ("app 2", 7, 8, 1000)]


@pytest.mark.parametrize("edit", ["clean", "doubled line ends", "tabs as spaces"])
def test_blank_lines_alone_may_separate_the_samples(work, edit):
    (work / "perf.txt").write_text(EDITS[edit](re.sub("app 2.*", "", TEXT)))

    assert work.stacks("perf.txt") == STACKS


def test_modules_and_the_host_are_named_as_in_a_recording(work):
    (work / "perf.txt").write_text(TEXT)

    check = work.json("check", "perf.txt")
    paths = {"/opt/a b/app", "/lib/libc.so.6", "[kernel]", "[jit]", "[unknown]"}
    assert {module["path"] for module in check["modules"]} == paths
    assert check["recording"]["hostname"] == "web-1"


def test_a_stray_line_in_a_stack_is_reported_and_ends_it(work):
    (work / "perf.txt").write_text(TEXT.replace("\t            3030", "Warning:\n\t   3030"))

    assert "perf.txt: line 6: not a sample or a frame" in work.hotlens("report", "perf.txt").stderr
    assert work.json("check", "perf.txt")["incomplete"] == {"call chain ended": 1}


def test_the_frames_of_an_unreadable_sample_do_not_go_to_the_one_before(work):
    (work / "perf.txt").write_text(TEXT.replace("10.000200:", "???"))

    assert work.stacks("perf.txt") == dict(list(STACKS.items())[:1])
    assert "lines 8, 9, 10, 11: " in work.hotlens("report", "perf.txt").stderr


def test_a_name_that_is_cut_short_is_not_taken(work):
    (work / "perf.txt").write_text(TEXT[: TEXT.index("Compile")])

    assert ("[incomplete: call chain ended]", "clear_page") in work.stacks("perf.txt")


def test_tracepoints_and_lost_samples(work):
    (work / "perf.txt").write_text(
        "  dd  1234 [000]  1.000001: sched:sched_switch: prev_comm=dd prev_pid=1234 ==> a=1\n"
        "  dd  1234 [000]  1.000002: PERF_RECORD_LOST lost 5\n"
        "  dd  1234 [000]  1.000003:   7 page-faults:      7f0000001000 copy+0x1 (/bin/dd)\n"
    )

    check = work.json("check", "perf.txt")
    assert [event["name"] for event in check["events"]] == ["sched:sched_switch", "page-faults"]
    assert (check["samples"], check["lost"]) == (2, 5)
    assert work.stacks("perf.txt", "-e", "page-faults").frames() >= {"copy"}


@pytest.mark.parametrize("seed", range(10))
def test_damaged_text_gives_a_result_or_a_message(work, seed):
    generator = random.Random(seed)
    words = re.split(r"( +|\n)", TEXT * 20)
    for _ in range(100):
        words[generator.randrange(len(words))] = generator.choice([*words, "(", ":", "9" * 30])

    done = work.hotlens("report", "-", input="".join(words), status=None)
    assert done.returncode == 0 or done.stderr.startswith("hotlens: standard input: ")
