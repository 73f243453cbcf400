"""How annotate finds the function that is meant, and how it treats the terminal."""

import os
import pty
import re
import shlex

import pytest
from listings import extent_of, write_samples

OVERLOADS = """
namespace geo {
template <typename T> __attribute__((noinline)) T area(T side) { return side * side; }
__attribute__((noinline)) int scale(int x) { return x * 3; }
__attribute__((noinline)) double scale(double x) { return x * 5; }
}
int main(int n, char**) { return geo::area(n) + geo::scale(n) + geo::scale(n * 1.5); }
"""
AREA, SCALE_INT, SCALE_DOUBLE = "_ZN3geo4areaIiEET_S1_", "_ZN3geo5scaleEi", "_ZN3geo5scaleEd"


@pytest.fixture(scope="module")
def starts(shared_work):
    (shared_work / "overloads.cpp").write_text(OVERLOADS)
    shared_work.shell("g++ -O1 -g overloads.cpp -o app; cp app area")
    found = {s: extent_of(shared_work / "app", s)[0] for s in (AREA, SCALE_INT, SCALE_DOUBLE)}
    write_samples(
        shared_work, *[found[AREA]] * 5, *[found[SCALE_INT]] * 3, *[found[SCALE_DOUBLE]] * 2
    )
    return found


def test_a_hotter_function_of_the_same_name_in_a_scope_is_mentioned(work):
    (work / "both.cpp").write_text(f"int scale(long x) {{ return x; }}{OVERLOADS}")
    work.shell("g++ -O1 both.cpp -o app")
    plain, scoped = (extent_of(work / "app", name)[0] for name in ("_Z5scalel", SCALE_INT))

    write_samples(work, plain, scoped, scoped)
    done = work.hotlens("annotate", "scale")
    assert done.stdout.startswith("scale in app")
    assert "geo::scale has more samples" in done.stderr

    write_samples(work, plain, plain, scoped)
    assert "more samples" not in work.hotlens("annotate", "scale").stderr


@pytest.mark.parametrize(
    "words",
    [
        "",
        "perf.data",
        "area",
        "perf.data area",
        "geo::area<int>",
        "'int geo::area<int>(int)'",
        AREA,
        "'*are*'",
        "{inside:#x}",
        "app+{inside:#x}",
    ],
)
def test_any_kind_of_name_finds_it(shared_work, starts, words):
    arguments = shlex.split(words.format(inside=starts[AREA] + 2))

    assert shared_work.json("annotate", *arguments)["start"] == starts[AREA]


def test_an_ambiguous_name_lists_the_candidates(shared_work, starts):
    done = shared_work.hotlens("annotate", "scale", status=1)
    rows = re.findall(r"([\d.]+)% +[\d.]+% +(geo::\S+) +app +(\S+)", done.stderr)

    assert done.stdout == ""
    assert [row[:2] for row in rows] == [
        ("30.0", "geo::scale(int)"),
        ("20.0", "geo::scale(double)"),
    ]
    assert shared_work.json("annotate", rows[1][2])["start"] == starts[SCALE_DOUBLE]
    assert shared_work.json("annotate", "scale", "--pick", 2)["start"] == starts[SCALE_DOUBLE]


@pytest.mark.usefixtures("starts")
@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("volume", 1, "no sampled function matches volume"),
        ("scale --pick 3", 1, "a choice of 2 functions"),
        ("0x1", 1, "no sampled function matches 0x1"),
        ("absent.data", 1, "absent.data: "),
        ("area --module libnone", 1, "no sampled module matches libnone"),
        ("area --inlined", 1, "no sampled inlined copy"),
        ("--source-map nothing", 2, "OLD=NEW"),
        ("--source-encoding runes", 2, "unknown encoding runes"),
        ("--source --no-source", 2, "contradict"),
    ],
)
def test_what_cannot_be_done_is_explained(shared_work, words, status, message):
    assert message in shared_work.hotlens("annotate", *words.split(), status=status).stderr


def on_terminal(work, *arguments, **variables):
    ours, theirs = pty.openpty()
    work.hotlens(*arguments, stdout=theirs, env={"TERM": "xterm", "HOTLENS_PAGER": ""} | variables)
    os.write(theirs, b"END")

    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return shown.decode()


@pytest.mark.usefixtures("starts")
def test_colour_is_for_terminals_that_want_it(shared_work):
    assert "\x1b[31m100.0%" in on_terminal(shared_work, "annotate")
    assert "\x1b" not in on_terminal(shared_work, "annotate", NO_COLOR="1")
    assert "\x1b" not in shared_work.hotlens("annotate").stdout


@pytest.mark.usefixtures("starts")
@pytest.mark.parametrize("command", ["annotate", "regions"])
def test_text_on_a_terminal_goes_through_the_pager(shared_work, command):
    pager = "sed 's/^/paged:/'"

    assert re.search(r"paged:.*\x1b.*imul", on_terminal(shared_work, command, HOTLENS_PAGER=pager))
    assert "paged:" not in on_terminal(shared_work, command, "--no-pager", HOTLENS_PAGER=pager)
    assert "paged:" not in shared_work.hotlens(command, env={"HOTLENS_PAGER": pager}).stdout
    assert "imul" in on_terminal(shared_work, command, HOTLENS_PAGER="no-such-pager")


def test_control_characters_in_names_and_source_stay_text(work):
    (work / "odd\x1b[1m.c").write_bytes(
        b"int puts(const char*);\n"
        b'void f(void) __asm__("\\"bad\x1b[2J\xff\\"");\n'
        b'void f(void) { puts("\x1b]0;title\x07"); /* \x1b[31m \xc2\x9b \xe2\x80\xae */ }\n'
        b"int main(void) { f(); }\n"
    )
    work.shell("gcc -O0 -g -w odd*m.c -o app")
    start = int(re.search(r"(\w+) T bad", work.shell("nm app"))[1], 16)
    write_samples(work, start, start, start + 0x20)

    for words in ("annotate", "annotate --source", "annotate main", "annotate *", "regions"):
        for form in ("text", "json"):
            done = work.hotlens(*words.split(), "--format", form, status=None, text=False)
            shown = (done.stdout + done.stderr).decode()
            assert "bad" in shown
            assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", shown)
