"""hotlens.jar: finding the agent, controlling it, and the labels that samples carry."""

import re
import shutil
import zipfile

import pytest
from running_jvm import samples_in


def by_label(work, key, *options, file="out.jfr"):
    rows = work.json("report", file, "--by", f"label:{key}", "--no-inlines", *options)["rows"]
    return {row["name"] for row in rows}


def places(work, method, *options):
    return by_label(work, "place", "--focus", f"Labelled.{method}", *options)


NONE = "[no place]"


@pytest.mark.parametrize("walker", ["vmstructs", "jvmti"])
def test_samples_carry_the_labels_of_their_scope(api, walker):
    api.java(
        f"start,event=cpu,interval=1ms,wall=5ms,walker={walker},file=out.jfr", "Labelled scopes"
    )

    for event in ("cpu", "wall"):
        found = [places(api, method, "-e", event) for method in ("inInner", "inOuter", "inNothing")]
        if walker == "jvmti":
            assert "Inner" in found[0] and "Outer" in found[1] and NONE in found[2]
        else:
            assert found == [{"Inner"}, {"Outer"}, {NONE}]
    assert places(api, "inSleep", "-e", "wall") >= {"Sleep", "SleepAgain"}


def test_values_arrive_whole_and_the_jdk_reads_them(api):
    api.java("start,interval=1ms,file=out.jfr", "-Xcheck:jni Labelled scopes")

    inner = ["--focus", "Labelled.inInner"]
    assert by_label(api, "trace_id", *inner) == {"0123456789abcdeffffffffffffffffe"}
    assert by_label(api, "span_id", *inner) == {"00000000000000ff"}
    assert by_label(api, "other", *inner) == {"café \U0001f600"}
    assert by_label(api, "third", *inner) == {"x" * 255 + "…"}
    assert by_label(api, "key19", *inner) == {"value19"}

    assert by_label(api, "other", "--focus", "Labelled.inOuter") == {"[no other]"}
    assert '"other=café \U0001f600"' in api.printed("hotlens.Labels")


def test_a_sample_never_sees_half_a_set(api):
    api.java("start,interval=200us,file=out.jfr", "Labelled flicker")

    values = by_label(api, "place") - {NONE}
    assert values == {"0" * 5, "1" * 45}
    for value in values:
        assert by_label(api, "other", "--label", f"place={value}") == {value}
        assert by_label(api, "third", "--label", f"place={value}") == {value}


def test_scopes_behave_like_a_plain_model(api):
    api.java("", "LabelModel")


@pytest.mark.parametrize("collector", ["G1", "Z"])
def test_labels_follow_a_virtual_thread(api, collector):
    if api.release() < 21:
        pytest.skip("virtual threads came with JDK 21")
    options = f"-XX:+Use{collector}GC -Djdk.virtualThreadScheduler.parallelism=3"
    api.java("", f"{options} Labelled virtual")

    found = [places(api, method) for method in ("inLeft", "inRight", "inNowhere")]
    assert found == [{"Left"}, {"Right"}, {NONE}]
    assert not api.json("check", "out.jfr")["safepoint_biased"]


@pytest.mark.parametrize("walker", ["vmstructs", "jvmti"])
def test_a_task_takes_its_labels_along_and_its_wait_is_recorded(api, walker):
    api.java(
        f"start,event=cpu,wall=10ms,alloc=64k,queue,walker={walker},file=out.jfr", "Labelled queue"
    )

    for event in ("cpu", "alloc"):
        assert "Inner" in places(api, "inInner", "-e", event)

    # JVMTI's labels are read after its stacks, so the task may just have ended.
    others = by_label(api, "other", "-e", "wall", "--focus", "Labelled.inInner")
    assert "[no other]" in others if walker == "jvmti" else others == {"[no other]"}

    assert by_label(api, "class", "-e", "queue", "--label", "place=Inner") == {"Labelled$Chore"}
    assert api.stacks("out.jfr", "-e", "queue").total() >= 300_000_000


def test_a_worker_of_the_common_pool_keeps_one_set_of_labels(api):
    api.java("start,interval=1ms,file=out.jfr", "Labelled commonPool")

    assert places(api, "inOuter") == {"Outer"}
    assert places(api, "inNothing") == {NONE}


def test_no_event_is_lost_or_doubled_at_a_rotation_or_a_dump(api):
    total = api.java("start,queue=0,loop=20ms,file=out/%n.jfr", "Labelled numbered").stdout

    assert len(list((api / "out").iterdir())) > 3
    assert len(by_label(api, "place", file="out")) == 20_000 == int(total)
    assert api.stacks("out", "--no-inlines").total() == 20_000 * 1_000_000


def test_every_event_has_labels(api):
    events = ["cpu", "wall", "alloc", "lock", "nativemem", "socket", "queue", "unfreed", "live"]
    words = "event=cpu,wall,alloc=16k,live,lock=0,nativemem=1k,socket,queue=0,file=out.jfr"

    with api.start("Everything", f"start,{words}") as jvm:
        for counter in ("lock samples", "socket samples", "queue samples", "nativemem samples"):
            jvm.wait_for_more(counter, 200)
        print(file=jvm.process.stdin, flush=True)

    jobs = {event: by_label(api, "job", "-e", event) - {"[no job]"} for event in events}
    assert all(jobs.values()), jobs
    assert {"heap"} <= jobs["live"] and {"locks"} <= jobs["lock"] and {"sockets"} <= jobs["socket"]


@pytest.mark.parametrize(("event", "moves"), [("cpu", True), ("cpu-clock", False)])
def test_a_thread_that_switches_often_moves_to_a_timer_and_keeps_its_time(api, event, moves):
    cpu_ns = int(api.java(f"start,event={event},file=out.jfr", "Labelled switching").stdout)
    if '"perf"' not in api.printed("hotlens.Recording"):
        pytest.skip("perf events are not allowed")

    assert (api.counter("threads that switch too often for kernel frames") >= 2) == moves
    samples = samples_in(api.stacks("out.jfr", "--no-inlines"), "Labelled.main")
    assert samples == pytest.approx(cpu_ns / 10_000_000, rel=0.4)


def test_starts_dumps_and_stops(api):
    lines = api.java("", "Labelled control").stdout.splitlines()

    assert lines[0] == "not running"
    assert re.match(r".*IllegalArgumentException: bad option 'interval=soon'", lines[1])
    assert re.match(r".*IllegalStateException: cannot create missing/out.jfr", lines[2])
    assert lines[3:] == ["true", "false", str(api.stacks("out.jfr").total())]

    early, late = (
        samples_in(api.stacks(f), "Labelled.inOuter") for f in ("early, 100%.jfr", "out.jfr")
    )
    assert 0 < early < late


def test_a_jar_that_travels_alone_brings_the_agent_and_an_attach_finds_it(api):
    (api / "alone").mkdir()
    api.jar = shutil.copy(api.jar, api / "alone")

    with api.start(f"-Djava.io.tmpdir={api / 'alone'} Labelled serve") as jvm:
        jvm.command("start,interval=1ms,file=out.jfr")
        jvm.wait_for_more("samples", 100)
        jvm.command("stop")

    assert places(api, "inOuter") == {"Outer"}
    assert [path.name for path in (api / "alone").iterdir()] == ["hotlens.jar"]


def test_two_class_loaders_share_the_agent_and_a_thread(api):
    api.java("", "Labelled loaders")

    assert places(api, "inOuter") == {"Outer"}
    assert by_label(api, "other", "--focus", "Labelled.inOuter") == {"second loader"}


def test_without_the_agent_labels_are_harmless(api):
    with zipfile.ZipFile(api.jar) as whole, zipfile.ZipFile(api / "bare.jar", "w") as bare:
        for name in filter(lambda name: name.endswith(".class"), whole.namelist()):
            bare.writestr(name, whole.read(name))
    api.jar = api / "bare.jar"

    assert "labels are not recorded" in api.java("", "LabelModel").stderr
    assert "-Dhotlens.library" in api.java("", "Labelled control", status=1).stderr
    api.java("", f"-Dhotlens.library={api.agent} Labelled control")


def test_a_harness_like_jmh_profiles_only_its_measurement(api):
    assert re.fullmatch(r"hotlens [\d.]+\n", api.java("", f"Harness fork {api.agent}").stdout)

    stacks = api.stacks("out.jfr", "--no-inlines")
    assert samples_in(stacks, "Harness.measure") > 100
    assert samples_in(stacks, "Harness.warmUp") == 0
    assert "attached = false" in api.printed("hotlens.Recording")


def test_a_fork_that_gets_the_options_twice_is_recorded(api):
    api.java("", "Harness fork", prefix=[api.program, "record", "--"])
    assert samples_in(api.stacks("hotlens.jfr", "--no-inlines"), "Harness.measure") > 100
