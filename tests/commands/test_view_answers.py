"""The viewer's answers against sums over the stacks themselves, and the SVG export."""

import itertools
import json
import random
from collections import Counter
from xml.etree import ElementTree

import pytest
from perf_file import PID, Event, PerfFile, record, symbols_of, words
from served import saved_answers, serve

NAMES = "abcdef"
SVG = "{http://www.w3.org/2000/svg}"


def random_stacks(chance):
    stacks = Counter()
    for _ in range(150):
        stacks[tuple(chance.choices(NAMES, k=chance.randint(1, 7)))] += chance.randint(1, 9)
    return stacks


def apply(stacks, steps):
    """What the page's filters mean."""
    result = Counter()
    named = {verb: {name for v, name in steps if v == verb} for verb in ("focus", "drop", "fold")}

    for stack, count in stacks.items():
        if named["focus"] <= set(stack) and not named["drop"] & set(stack):
            shown = [name for name in stack if name not in named["fold"]]
            if ("collapse-recursion", None) in steps:
                shown = [
                    name for index, name in enumerate(shown) if shown[index - 1 : index] != [name]
                ]
            result[tuple(shown)] += count
    return result


def totals_by_path(flame):
    paths = [()]
    for parent, function in zip(flame["boxes"][4::4], flame["boxes"][5::4], strict=True):
        paths.append((*paths[parent], flame["functions"][function]["name"]))
    return dict(zip(paths, flame["total"][::2], strict=True))


def prefixes(stacks):
    totals = Counter()
    for stack, count in stacks.items():
        for depth in range(len(stack) + 1):
            totals[stack[:depth]] += count
    return dict(totals)


def passing(stacks, *run):
    """The samples whose stacks have these frames in a row."""
    return sum(
        count
        for stack, count in stacks.items()
        if any(("[root]", *stack)[at : at + len(run)] == run for at in range(len(stack) + 1))
    )


@pytest.mark.parametrize("seed", range(6))
def test_filtered_answers_equal_sums_over_the_stacks(work, seed):
    chance = random.Random(seed)
    stacks = Counter({("main", *stack): count for stack, count in random_stacks(chance).items()})
    (work / "app.folded").write_text("".join(f"{';'.join(s)} {n}\n" for s, n in stacks.items()))

    verbs = chance.choices(["focus", "drop", "fold"], k=seed % 4)
    steps = list(zip(verbs, chance.sample(NAMES[1:], len(verbs)), strict=True))
    steps += [("collapse-recursion", None)] * (seed % 2)
    left = apply(stacks, steps)

    with serve(work, "app.folded") as served:
        module = served.ask("table", by="function")["rows"][0]["function"]["module"]
        filters = [f"{verb}:{name}\t{module}" if name else verb for verb, name in steps]

        assert totals_by_path(served.ask("flame", f=filters, fine=1)) == prefixes(left)
        turned = Counter({stack[::-1]: count for stack, count in left.items()})
        bottom_up = served.ask("flame", f=filters, fine=1, direction="bottom-up")
        assert totals_by_path(bottom_up) == prefixes(turned)

        for row in served.ask("table", f=filters, by="function")["rows"]:
            assert row["total"][0][0] == passing(left, row["name"])
        assert served.ask("matches", f=filters, search="B")["total"][0][0] == passing(left, "b")

        calls = served.ask("calls", f=filters, function=f"a\t{module}")
        names = [function["name"] for function in calls["functions"]]
        assert calls["callees"]["far"]
        for side, order in (("callers", -1), ("callees", 1)):
            for call in calls[side]["near"] + calls[side]["far"]:
                run = ["a", *(names[call[end]] for end in ("near", "far") if end in call)]
                assert call["total"][0][0] == passing(left, *run[::order])


def test_a_limited_flame_has_the_largest_boxes_and_marks_the_rest(work):
    (work / "app.folded").write_text("".join(f"main;f{size} {size}\n" for size in range(1, 50)))

    with serve(work, "app.folded") as served:
        flame = served.ask("flame", boxes=4)

    assert list(totals_by_path(flame)) == [(), ("main",), ("main", "f49"), ("main", "f48")]
    assert flame["boxes"][3::4] == [0, 1, 0, 0]


def test_tracks_hold_time_tracepoints_and_losses_where_they_happened(work):
    """A sample of a clock stands for the millisecond before it."""
    recording = PerfFile([Event(), Event("sched:sched_wakeup", kind=2, config=7, period=1)])
    lost = recording.side_band(2, words(1, 42), time=6_000_000)
    samples = [recording.sample(0x1000, time=n * 1_000_000, tid=PID + n // 6) for n in range(1, 12)]
    samples.insert(3, recording.sample(0x2000, time=3_500_000, event=1))
    (work / "perf.data").write_bytes(recording.file(*samples, lost, record(68)))

    with serve(work, "perf.data") as served:
        span = {"start": 0, "end": 10_000_000, "bins": 5}
        running, marks = served.ask("tracks", threads="0,1", **span)["lines"]

        assert running["levels"] == [[1000, 1000, 0, 0, 0], [0, 0, 1000, 1000, 1000]]
        assert (marks["name"], marks["role"]) == ("sched:sched_wakeup", "marks")
        assert marks["levels"] == [[0, 1000, 0, 0, 0], [0] * 5]
        inside = {"start": 200_000, "end": 400_000, "bins": 1, "f": "time:200000-400000"}
        assert served.ask("tracks", threads="0", **inside)["lines"][0]["levels"] == [[1000]]
        assert served.ask("rate", **span)["weights"] == [2_000_000] * 5
        assert served.ask("overview")["losses"] == [{"time": 5_000_000, "samples": 42}]


@pytest.mark.parametrize("bins", [2, 100])
def test_the_rate_is_that_of_the_kept_threads(work, bins):
    """With few bins for the samples, the server keeps each thread's rate apart."""
    recording = PerfFile([Event("page-faults", config=2)])
    samples = [
        recording.sample(0x1000, time=1 + n, tid=PID + n % 3, period=10 ** (n % 3))
        for n in range(300)
    ]
    (work / "perf.data").write_bytes(recording.file(*samples))

    with serve(work, "perf.data") as served:
        for steps, weight in {
            (): 111,
            ("drop-threads:1",): 101,
            ("threads:1-2",): 110,
            ("threads:1-2", "drop-threads:0,2"): 10,
        }.items():
            rate = served.ask("rate", start=0, end=300, bins=bins, f=steps)
            assert rate["weights"] == [weight * 100 // bins] * bins


def test_dropping_a_small_or_a_large_thread_leaves_the_others_samples(work):
    chance = random.Random(1)
    recording = PerfFile([Event(), Event("page-faults", config=2)])
    threads = [0, 1, 2, 3] + chance.choices(range(4), weights=[1, 1, 50, 50], k=1000)
    samples = [
        recording.sample(0x1000, time=1 + n, tid=PID + thread, event=chance.randrange(2))
        for n, thread in enumerate(threads)
    ]
    (work / "perf.data").write_bytes(recording.file(*samples))

    with serve(work, "perf.data") as served:
        for dropped, end in itertools.product([{0}, {0, 1}, {2}], [300, 2000]):
            steps = [f"drop-threads:{','.join(map(str, dropped))}", f"time:0-{end}"]
            kept = [f"--thread={PID + thread}" for thread in range(4) if thread not in dropped]
            events = work.json("report", "--time", f"..{end}ns", *kept)["events"]

            columns = served.ask("totals", f=steps)["columns"]["list"]
            assert [column["total"] for column in columns] == [
                [event["samples"], event["weight"]] for event in events
            ]


def test_the_svg_is_well_formed_whatever_the_names(work):
    names = [b"</script><b>&amp;", b'a\\b"c<T>', b"bell\x01", b"bad\xff", "\ufffe".encode()]
    (work / "odd.folded").write_bytes(
        b"".join(b"main;" + n.replace(b";", b"") + b" 2\n" for n in names)
    )

    picture = ElementTree.fromstring(work.hotlens("export", "odd.folded", "--format", "svg").stdout)
    boxes = {
        box.find(f"{SVG}title").text.split(" (")[0]: float(box.find(f"{SVG}rect").get("width"))
        for box in picture.iter(f"{SVG}g")
    }

    shown = ["</script><b>&amp", 'a\\b"c<T>', "bell\\x01", "bad\\xff", "\\xef\\xbf\\xbe"]
    assert boxes == {"all": 1180, "main": 1180} | dict.fromkeys(shown, 236)
    assert not list(picture.iter(f"{SVG}script"))


def totals_in_table(served, **parameters):
    rows = served.ask("table", by="function", **parameters)["rows"]
    return {row["name"]: row["total"] for row in rows}


def test_a_function_of_two_builds_is_one_box_and_one_filter(work):
    def script(path, leaves):
        lines = (
            f"app 1 1.0: 1 cycles:\n\t1 {leaf} ({path})\n\t2 main ({path})\n\n" for leaf in leaves
        )
        return "".join(lines)

    (work / "1.txt").write_text(script("/v1/app", "aab"))
    (work / "2.txt").write_text(script("/v2/app", "cacc"))

    with serve(work, "1.txt", "2.txt") as served:
        leaves = {
            path[-1]: total for path, total in totals_by_path(served.ask("flame")).items() if path
        }
        assert {name: leaves[name] for name in "abc"} == {"a": 3, "b": 1, "c": 3}
        assert "a" not in totals_in_table(served, f="drop:a\tapp")


def test_two_modules_of_one_name_filter_apart(work):
    frames = ["one (/a/libx.so)", "two (/b/libx.so)", "two (/b/libx.so)", "three (/a/liby.so)"]
    (work / "a.txt").write_text("".join(f"app 1 1.0: 1 cycles:\n\t1 {f}\n\n" for f in frames))

    with serve(work, "a.txt") as served:
        rows = served.ask("table", by="module")["rows"]
        left = {row["detail"]: set(totals_in_table(served, f=row["steps"]["keep"])) for row in rows}
        assert left == {"/a/libx.so": {"one"}, "/b/libx.so": {"two"}, "/a/liby.so": {"three"}}

        rows = served.ask("table", by="function")["rows"]
        modules = {row["name"]: row["function"]["module"] for row in rows}
        assert modules == {"one": "/a/libx.so", "two": "/b/libx.so", "three": "liby.so"}
        assert set(totals_in_table(served, f="drop-module:/b/libx.so")) == {"one", "three"}


def test_a_saved_page_holds_code_once_and_the_cause_of_a_refusal(work):
    work.shell("gcc -O2 -g -no-pie inline.c -o app")
    perf = PerfFile()
    records = perf.map_binary(work / "app"), perf.sample(symbols_of(work / "app")["hot"] + 0x20)
    (work / "perf.data").write_bytes(perf.file(*records))

    def answers_of(*files):
        page = work.hotlens("export", *files, "--format", "html").stdout
        return json.loads(saved_answers(page))["answers"]

    codes = [code for code in answers_of("perf.data").values() if "instructions" in code]
    assert sorted((code["name"], code["version"]) for code in codes) == [
        ("hot", "own"),
        ("mix", "inlined"),
    ]

    by_thread = answers_of("perf.data", "vs", "perf.data")["table\ncpu-clock\n\nthread\n\n\n"]
    assert "expected function, module, file or label" in by_thread["refusal"]


def test_each_run_of_a_side_weighs_the_same_in_tables_and_graphs(work):
    for name, (a, b) in {"short": (90, 10), "long": (100, 900), "after": (50, 50)}.items():
        (work / name).write_text(f"main;a {a}\nmain;b {b}\n" + "main;new 5\n" * (name == "after"))

    with serve(work, "short", "long", "vs", "after") as served:
        table = served.ask("table", by="function")
        before = table["columns"]["list"][1]
        module = table["rows"][0]["function"]["module"]

        in_table = totals_in_table(served)["b"][1][1]
        in_graph = served.ask("calls", function=f"b\t{module}")["total"][1][1]
        assert in_table / before["total"][1] == pytest.approx(0.5)
        assert in_graph / before["total"][1] == pytest.approx(0.5)
        assert before["total"][1] * before["amountPerWeight"] == pytest.approx(550)

        assert totals_in_table(served, f=f"focus:new\t{module}")["new"] == [[5, 5], [0, 0]]


def test_a_label_in_the_page_narrows_those_of_the_command_line(work):
    (work / "one").write_text("main 3\n")
    (work / "two").write_text("main 5\n")

    with serve(work, "one", "two", "--label", "file=one", "--label", "file=two") as served:
        assert totals_in_table(served, f="label:file=two") == {"main": [[5, 5]]}


def test_coarse_bins_hold_what_their_fine_bins_hold(work):
    """Many samples in a bin take another way through the code than few."""
    chance = random.Random(1)
    recording = PerfFile()
    times = sorted(chance.randrange(10**9) for _ in range(20_000))
    samples = [
        recording.sample(0x1000, time=time + 1, tid=PID + time % 3, period=chance.randrange(10**6))
        for time in times
    ]
    (work / "perf.data").write_bytes(recording.file(*samples))

    with serve(work, "perf.data") as served:
        span = {"start": 10**7, "end": 99 * 10**7, "f": "drop-threads:1"}
        coarse, fine = (served.ask("rate", bins=bins, **span)["weights"] for bins in (7, 7000))

    sums = [sum(fine[start : start + 1000]) for start in range(0, 7000, 1000)]
    assert coarse == pytest.approx(sums, abs=500)
    assert min(coarse) > 10**8
