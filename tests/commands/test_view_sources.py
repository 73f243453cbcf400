"""Which source files reach the viewer's page, whatever the debug information names."""

import json
import socket

import pytest
from perf_file import PerfFile
from served import saved_answers, serve

SECRET = "a private line"


def build_program_naming(work, path):
    loop = "for (volatile long turn = 0; turn < 100000000; turn++) {}"
    (work / "app.c").write_text(f'#line 1 "{path}"\nint main(void) {{ {loop} return 0; }}\n')
    work.shell("gcc -O1 -g -no-pie app.c -o app")


def receive_recording(work):
    """Writes a perf.data that claims to be of this host, with one sample in the program."""
    address = int(work.shell("nm app | awk '$3 == \"main\" { print $1 }'"), 16)
    recording = PerfFile(hostname=socket.gethostname())

    records = [recording.map_binary(work / "app"), recording.sample(address)]
    (work / "perf.data").write_bytes(recording.file(*records))


def shown_text(work, *options):
    """All that the server and the export give away."""
    with serve(work, "perf.data", *options) as served:
        code = served.ask("code", function="main\tapp")

    assert code["instructions"]
    page = work.hotlens("export", "perf.data", "--format", "html", *options).stdout
    assert (SECRET in saved_answers(page)) == (SECRET in json.dumps(code))
    return json.dumps(code)


@pytest.fixture
def private(work):
    (work / "private").mkdir()
    for name in ("id_rsa", "notes.txt", "other.c"):
        (work / "private" / name).write_text(SECRET + "\n")
    (work / "private/link.c").symlink_to("id_rsa")
    return work / "private"


@pytest.mark.parametrize("name", ["id_rsa", "notes.txt", "link.c"])
def test_a_file_that_is_not_source_code_is_never_shown(work, private, name):
    build_program_naming(work, private / name)
    receive_recording(work)

    shown = shown_text(work, "--source-root", private)
    assert SECRET not in shown
    assert "its name is not that of source code" in shown


@pytest.mark.parametrize("recorder", ["hotlens", "perf"])
def test_the_sources_of_a_program_that_ran_here_are_shown(work, private, recorder):
    build_program_naming(work, private / "other.c")
    if recorder == "perf":
        work.perf_record()
    else:
        work.hotlens("record", "-o", "perf.data", "--", "./app")

    assert SECRET in shown_text(work)
    assert SECRET not in shown_text(work, "--no-source")


def test_a_received_recording_needs_the_users_leave(work, private):
    build_program_naming(work, private / "other.c")
    receive_recording(work)

    assert SECRET not in shown_text(work)
    assert SECRET not in shown_text(work, "--source-root", work / "home")
    assert SECRET in shown_text(work, "--source-root", private)


def test_a_binary_that_came_in_a_pack_is_not_trusted(work, private):
    build_program_naming(work, private / "other.c")
    receive_recording(work)
    work.hotlens("pack", "perf.data", "-o", "received.pack")

    answers = saved_answers(work.hotlens("export", "received.pack", "--format", "html").stdout)
    assert "nothing proves" in answers
    assert SECRET not in answers
