"""`hotlens diff`: its sides, matching across builds, output and exit status."""

import csv
import io

import pytest
from perf_file import Event, PerfFile

BASE = {"main;parse": 2000, "main;sort": 9000, "main;print": 5000, "main;print;write": 4000}
SLOWER = BASE | {"main;parse": 3000}

BUSY = """
volatile long sink;
__attribute__((noinline)) %s void %s(long n) { while (n--) sink += n; }
__attribute__((noinline)) void steady(long n) { while (n--) sink ^= n; }
__attribute__((noinline)) void other(long n) { while (n--) sink -= n; }
"""


def write_folded(work, name, counts, scale=1):
    (work / name).parent.mkdir(exist_ok=True)
    lines = (f"{stack} {round(count * scale)}\n" for stack, count in counts.items())
    (work / name).write_text("".join(lines))


def by_name(result, key="functions"):
    return {row["name"]: row for row in result[key]}


@pytest.fixture
def pair(work):
    write_folded(work, "old", BASE)
    write_folded(work, "new", SLOWER)
    return work


def test_json_has_the_largest_change_first(pair):
    result = pair.json("diff", "old", "new")
    first, rows = result["functions"][0], by_name(result)

    assert (first["name"], first["before"], first["significant"]) == ("parse", 0.1, True)
    assert first["after"] == pytest.approx(3000 / 21000)
    low, high = first["self"]["cost"]["interval"]
    assert 0 < low < 1000 < high < 2000

    assert rows["sort"]["self"]["verdict"] == "shifted"
    assert rows["print"]["total"]["cost"]["after"] == 9000
    assert not rows["write"]["significant"]


def test_text_and_csv_say_the_same(pair):
    text = pair.hotlens("diff", "old", "new").stdout
    line = next(line for line in text.splitlines() if line.endswith("parse"))
    assert line.split()[:3] == ["10.0%", "14.3%", "+4.3"]
    assert "grew" in line

    rows = list(
        csv.DictReader(io.StringIO(pair.hotlens("diff", "old", "new", "--format=csv").stdout))
    )
    assert (rows[0]["name"], rows[0]["self verdict"]) == ("parse", "grew")
    assert rows[0]["self count change"] == "1000"


def test_rows_whose_total_alone_has_changed_go_by_that_change(work):
    steady = {"main;sort": 20000, "main;small": 50, "main;large": 50}
    write_folded(work, "old", steady | {"main;small;a": 1000, "main;large;a": 1000})
    write_folded(
        work, "new", steady | {"main;small;a": 3000, "main;large;a": 9000, "main;small": 40}
    )

    names = [
        line.split()[-1] for line in work.hotlens("diff", "old", "new").stdout.splitlines()[7:]
    ]

    assert names.index("a") < names.index("large") < names.index("small")


def test_names_stay_text(work):
    write_folded(work, "old", {"=cmd()": 500, "\x1b[2Jclear": 500})

    assert '"\'=cmd()"' in work.hotlens("diff", "old", "old", "--format=csv").stdout
    assert "\x1b" not in work.hotlens("diff", "old", "old").stdout


def test_fail_above_goes_by_the_growth_as_a_part_of_the_whole(pair):
    failed = pair.hotlens("diff", "old", "new", "--fail-above", "4%", status=3)
    assert "the self cost of parse grew by 5.0% of the whole" in failed.stderr

    pair.hotlens("diff", "old", "new", "--fail-above", "6")
    pair.hotlens("diff", "new", "old", "--fail-above", "0")
    assert pair.json("diff", "old", "new", "--fail-above=1", status=3)["regressions"] == [
        {"name": "parse", "of": "self", "growth": 0.05},
    ]


def test_a_slowdown_of_everything_takes_several_runs(work):
    for run, scale in enumerate([1, 1.02, 0.98]):
        write_folded(work, f"old/{run}", BASE, scale)
        write_folded(work, f"new/{run}", BASE, 1.3 * scale)
    (work / "old/README").write_text("not a profile\n")

    single = work.hotlens("diff", "old/0", "new/0", "--fail-above", "5")
    assert "the whole cost is 30.0% higher" in single.stderr

    folders = work.hotlens("diff", "old", "new", "--fail-above", "5", status=3)
    assert "the whole cost grew by 30.0%" in folders.stderr
    assert "skipped old/README" in folders.stderr

    listed = work.json("diff", "old/0", "old/1", "old/2", "vs", "new/0", "new/1", "new/2")
    assert listed == work.json("diff", "--before", "old", "new")


def test_numbers_in_names_do_not_break_the_match(work):
    names = ["A$$Lambda${0}/0x000000080000{0}000.run", "A.lambda$main${0}", "f.isra.{0}"]
    names += ["app::run::h{0}123456789abcdef", "libone.so+0x{0}0", "libtwo.so+0x{0}0"]
    for number, side in enumerate(["old", "new"], 1):
        write_folded(work, side, {name.format(number): 1000 for name in names})

    rows = work.json("diff", "old", "new")["functions"]
    assert [(row["before"], row["after"]) for row in rows] == [(1 / 6, 1 / 6)] * 6


def test_a_filter_may_name_code_that_only_one_side_has(work):
    write_folded(work, "old", BASE)
    write_folded(work, "new", BASE | {"main;log": 5000})

    assert by_name(work.json("diff", "old", "new"))["log"]["self"]["verdict"] == "grew"
    assert "log" not in by_name(work.json("diff", "old", "new", "--drop", "log"))
    assert "old: nothing" in work.hotlens("diff", "old", "new", "--focus=log", status=1).stderr
    assert "lgo" in work.hotlens("diff", "old", "new", "--drop=lgo", status=1).stderr


def test_two_spans_of_one_recording_are_compared_per_second(work):
    lines = []
    for index in range(6000):
        name = "cache_miss" if index >= 2000 and index % 4 == 0 else "serve"
        lines.append(f"app 7 {100 + index / 1000:.6f}: 1000000 cpu-clock: 1000 {name} (/app)\n")
    (work / "script").write_text("".join(lines))

    result = work.json("diff", "script", "--before-time", "..2s", "--after-time", "2s..")
    assert result["per"] == "second"
    assert by_name(result)["cache_miss"]["self"]["cost"]["after"] == pytest.approx(25e7, rel=0.01)
    assert by_name(result)["cache_miss"]["self"]["verdict"] == "grew"

    beyond = work.hotlens("diff", "script", "--before-time=..2s", "--after-time=9s..", status=1)
    assert "no samples for the side after" in beyond.stderr


def test_labels_choose_sides_and_rows(work):
    write_folded(work, "runs/a", BASE)
    write_folded(work, "runs/b", SLOWER)
    sides = ["--before-label", "file=runs/a", "--after-label", "file=runs/b"]

    assert by_name(work.json("diff", "runs", *sides))["parse"]["significant"]
    rows = by_name(work.json("diff", "runs", *sides, "--by", "label:file"), "labels")
    assert (rows["runs/a"]["before"], rows["runs/a"]["after"]) == (1, 0)


def test_one_run_does_not_blame_the_program_for_interrupts(work):
    interrupt = "main;sort;asm_common_interrupt;blk_done_softirq"
    for run in range(3):
        write_folded(work, f"old/{run}", BASE)
        write_folded(work, f"new/{run}", BASE | {interrupt: 3000})

    work.hotlens("diff", "old/0", "new/0", "--fail-above", "0")
    assert by_name(work.json("diff", "old", "new"))["blk_done_softirq"]["significant"]


def test_different_events_are_not_compared(work):
    for name in ("cycles", "page-faults"):
        perf = PerfFile([Event(name, kind=0)])
        (work / name).write_bytes(perf.file(perf.sample(0x1000)))

    assert "no event in common" in work.hotlens("diff", "cycles", "page-faults", status=1).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "old",
        "old new old",
        "old vs",
        "old new --by thread",
        "old new --fail-above much",
        "old new --fail-above=-1",
        "old --before-time ..1s",
        "old --before-time soon --after-time 1s..",
    ],
)
def test_wrong_usage(pair, arguments):
    assert not pair.hotlens("diff", *arguments.split(), status=2).stdout


@pytest.fixture(scope="module")
def builds(shared_work):
    """The second lies elsewhere, has another name and addresses, and runs a clone of `work`."""
    loop = "int main() { for (int i = 0; i < 300; i++) work(%d), steady(1e5), other(1e5); }"
    sources = {
        "v1/app-old": BUSY % ("", "work") + loop % 20_000,
        "v2/app-new": "void pad() {}" + BUSY % ("static", "work") + loop % 200_000,
    }
    user_code = ["-e", "cpu-clock:u", "-F", "10000"]
    for binary, source in sources.items():
        (shared_work / binary).parent.mkdir()
        (shared_work / binary).with_name("app.c").write_text(source)
        shared_work.shell(f"gcc -O3 -g {binary[:2]}/app.c -o {binary}")
        shared_work.shell(f"gcc -O1 -s {binary[:2]}/app.c -o {binary[:2]}/bare")
        for program, name in ((binary, binary[:2]), (f"{binary[:2]}/bare", f"{binary[:2]}-bare")):
            shared_work.hotlens("record", *user_code, "-o", f"{name}.data", "--", program)
    return shared_work


def test_functions_modules_and_files_match_across_rebuilds(builds):
    assert "work.constprop" in builds.shell("nm v2/app-new")

    row = by_name(builds.json("diff", "v1.data", "v2.data"))["work"]
    assert row["module"] == "app-new"
    assert 0 < 2 * row["before"] < row["after"]
    assert row["significant"]

    for by in ("module", "file"):
        rows = builds.json("diff", "v1.data", "v2.data", "--by", by)[by + "s"]
        assert max(min(row["before"], row["after"]) for row in rows) > 0.7


def test_offsets_match_only_within_one_build(builds):
    rebuilt = by_name(builds.json("diff", "v1-bare.data", "v2-bare.data"))
    assert min(rebuilt["[unnamed in bare]"][side] for side in ("before", "after")) > 0.7

    same = by_name(builds.json("diff", "v1-bare.data", "v1-bare.data"))
    assert sum(name.startswith("bare+0x") for name in same) >= 3


def test_a_recording_compares_with_its_folded_stacks(builds):
    builds.hotlens("export", "v1.data", "-o", "v1.folded")

    result = builds.json("diff", "v1.folded", "v1.data")
    assert result["event"] == "samples"
    assert all(row["before"] == row["after"] for row in result["functions"])


def test_a_log_among_the_runs_is_no_run(work):
    for run in range(3):
        write_folded(work, f"old/{run}", BASE, 1 + run / 500)
        write_folded(work, f"new/{run}", SLOWER, 1 + run / 500)
    for side in ("old", "new"):
        (work / side / "bench.log").write_text("iterations 1000\nelapsed ms 532\n")

    done = work.hotlens("diff", "old", "new", "--fail-above", "2", status=3)
    assert "skipped old/bench.log" in done.stderr
    assert "iterations" not in done.stdout


def write_script(work, name, count):
    samples = (
        f"app 1 {1 + n / 1000:.3f}: 250000 cycles:\n\t1 f{n % 3} (/app)\n\n" for n in range(count)
    )
    (work / name).write_text("".join(samples))


def test_a_copy_of_a_run_is_no_repeat(work):
    write_script(work, "old", 900)
    write_script(work, "new", 990)
    work.shell("gzip -k old new")

    done = work.hotlens("diff", "old", "old.gz", "vs", "new", "new.gz", "--fail-above", "2")
    assert "skipped new.gz: it repeats another recording" in done.stderr


def test_folded_stacks_are_compared_with_cycles_by_samples(work):
    write_script(work, "script", 900)
    work.hotlens("export", "script", "-o", "folded")

    cost = by_name(work.json("diff", "folded", "script"))["f0"]["self"]["cost"]
    assert (cost["before"], cost["after"]) == (300, 300)


def test_the_periods_of_a_clock_in_folded_stacks_are_not_samples(work):
    write_folded(work, "old", {"main;a": 30, "main;b": 41, "main;c": 29}, 10_101_010)
    write_folded(work, "new", {"main;a": 36, "main;b": 37, "main;c": 27}, 10_101_010)

    assert not any(row["significant"] for row in work.json("diff", "old", "new")["functions"])


def test_a_stack_that_starts_like_a_comment_survives_a_folded_export(work):
    (work / "stacks").write_text(";#run 2\nidle 1\n")
    work.hotlens("export", "stacks", "-o", "again")

    assert [row["name"] for row in work.json("report", "again")["rows"]] == ["#run", "idle"]
