"""Stacks that are hard to get right. tests/cases/jvm has more."""

import re
import time

import pytest
from bytecode import check_calls
from running_jvm import samples_in


def only(stacks, frame):
    selected = type(stacks)({stack: count for stack, count in stacks.items() if frame in stack})
    assert selected.total() >= 20, f"too few samples in {frame}"
    return selected


def has_in_order(stack, *frames):
    rest = iter(stack)
    return all(frame in rest for frame in frames)


def incomplete_share(work):
    check = work.json("check", "out.jfr")
    reasons = check["incomplete"]
    return (sum(reasons.values()) - reasons.get("depth limit", 0)) / check["samples"]


def test_walks_out_of_the_vdso(work):
    stacks = only(work.profile("Scenarios clock"), "Scenarios.clock")
    in_clock = stacks.share(lambda stack: any("clock_gettime" in frame for frame in stack))

    assert in_clock > 0.3
    assert incomplete_share(work) < 0.01
    assert work.counter("native gaps") <= 2


def test_walks_through_jni_code_without_frame_pointers(jni_work):
    stacks = jni_work.profile("Scenarios jni")
    below = ("Scenarios.main", "Java_Scenarios_spinWithoutFramePointers", "native_middle")

    for leaf in ("native_leaf", "Scenarios.calledBack"):
        assert only(stacks, leaf).share(lambda s, leaf=leaf: has_in_order(s, *below, leaf)) == 1


def test_blames_the_costly_one_of_two_inlined_neighbours(work):
    stacks = only(work.profile("Scenarios neighbours"), "Scenarios.neighbours")
    assert stacks.share(lambda stack: "Scenarios.costly" in stack) > 0.6


def test_keeps_the_frames_nearest_to_the_leaf_at_the_depth_limit(work):
    stacks = only(work.profile("Scenarios spin", "interval=1ms,jstackdepth=4"), "Scenarios.burn")
    assert stacks.share(lambda stack: stack[0] == "[incomplete: depth limit]") == 1


def test_names_libraries_that_come_and_go(jni_work):
    for number in range(2):
        jni_work.build_library(f"libplugin{number}.so", "plugin.c", f"-DWORK=work{number}")

    with jni_work.start("Scenarios libraries") as jvm:
        for _ in range(20):
            jvm.command("start,interval=100us,file=out.jfr")
            jvm.command("stop")
        jvm.command("start,interval=200us,file=out.jfr")
        time.sleep(1)

    stacks = jni_work.stacks("out.jfr")
    for name in ("work0", "work1"):
        expected = ("Scenarios.openAndClose", "enter_plugin", name)
        assert only(stacks, name).share(lambda s, frames=expected: has_in_order(s, *frames)) > 0.9


def test_every_call_in_javac_is_one_that_the_bytecode_makes(work):
    work.profile("Javac", "interval=500us,memlimit=8m")
    class_path = f"{work.classes}:{work.jdk}/lib/tools.jar"
    checked, wrong = check_calls(work / "out.jfr", work.jdk, class_path)

    assert checked > 10000
    assert not wrong


@pytest.mark.parametrize("mode", ["-Xint", "-XX:TieredStopAtLevel=3", "-XX:-TieredCompilation"])
def test_walks_through_the_stubs_that_throw_and_compute(work, mode):
    stacks = work.profile(f"{mode} -XX:-StackTraceInThrowable RarePaths", "interval=200us")
    incomplete = sum(count for stack, count in stacks.items() if "[incomplete" in stack[0])

    assert samples_in(stacks, "RarePaths.run") > 100
    assert incomplete <= 5 + 0.005 * sum(stacks.values())


@pytest.mark.parametrize("collector", ["G1", "Z"])
def test_stays_right_while_classes_unload_and_frames_change(work, collector):
    options = f"-XX:+UnlockExperimentalVMOptions -XX:+Use{collector}GC"
    if work.java("", f"{options} -version", status=None).returncode != 0:
        pytest.skip("this JDK lacks the collector")

    with work.start(f"{options} Stress", "start,interval=100us,file=out.jfr") as jvm:
        for _ in range(15):
            time.sleep(0.2)
            jvm.command("dump")

    stacks = work.stacks("out.jfr")
    assert "<unloaded>" not in stacks.frames()
    assert incomplete_share(work) < 0.005

    for letter in "AB":
        plugin = f"Stress$Plugin{letter}"
        chain = (f"Stress.run{letter}", f"{plugin}.run", f"{plugin}.work{letter}")
        assert (
            only(stacks, chain[-1]).share(lambda s, frames=chain: has_in_order(s, *frames)) > 0.99
        )


@pytest.mark.parametrize("collector", ["G1", "Z", "Shenandoah"])
def test_never_takes_frames_from_where_a_collector_has_moved_them_away(work, collector):
    options = f"-Xmx32m -XX:+Use{collector}GC"
    probe = work.java("", f"{options} --describe-module java.base", status=None)
    if not re.match(r"java.base@(2[1-9]|[3-9]\d)", probe.stdout):
        pytest.skip("this JDK lacks the collector or virtual threads")

    stacks = only(work.profile(f"{options} MovedStacks", "interval=200us"), "MovedStacks.litter")
    whole = [stack for stack in stacks if not stack[0].startswith("[incomplete")]
    shapes = {
        (stack.count("MovedStacks.left"), stack.count("MovedStacks.right")) for stack in whole
    }

    assert shapes == {(20, 0), (0, 30)}
    assert stacks.share(lambda stack: stack in whole) > 0.7
