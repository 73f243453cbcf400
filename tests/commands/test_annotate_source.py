"""Finding source files, and showing the right lines of them."""

import os
import re
import time

import pytest
from listings import address_of, write_samples

HOT_LINE = r"shapes\.h:5{} +seed = seed \* 0x19660d"


def build_and_sample(work, build):
    work.shell(build)
    write_samples(work, address_of(work / "app", "first_user", "imul"))


def header_of(work, *options):
    files = work.json("annotate", *options)["files"]
    return next(file for file in files if file["path"].endswith("shapes.h"))


def test_a_relative_source_is_found_from_the_compile_directory_or_by_a_mapping(work):
    build_and_sample(
        work,
        """mkdir -p tree/src tree/build; mv shapes.[ch] tree/src; cd tree/build
        gcc -O2 -g ../src/shapes.c -o ../../app""",
    )
    assert re.search(HOT_LINE.format(""), work.hotlens("annotate").stdout)

    work.shell("mv tree moved")
    text = work.hotlens("annotate").stdout
    assert f"{work / 'tree/src/shapes.h'}: not found" in text
    assert "--source-map" in text
    assert "shapes.h:5" in text

    for mapping in (f"{work / 'tree'}=moved", f"{work / 'tree'}/=~/../moved/"):
        assert re.search(
            HOT_LINE.format(""), work.hotlens("annotate", "--source-map", mapping).stdout
        )
    assert header_of(work, "--source-map", f"{work / 'tre'}=move")["state"] == "missing"


def test_a_dot_maps_the_relative_paths_of_a_reproducible_build(work):
    build_and_sample(
        work, 'gcc -O2 -g -ffile-prefix-map="$PWD"=. shapes.c -o app; mkdir src; mv shapes.[ch] src'
    )

    assert header_of(work)["state"] == "missing"
    assert header_of(work, "--source-map", ".=src")["found_at"] == "src/shapes.h"


def test_the_checksum_decides_whatever_the_time(work):
    build_and_sample(work, "clang -O2 -gdwarf-5 shapes.c -o app")
    later = time.time() + 100
    os.utime(work / "shapes.h", (later, later))
    assert header_of(work)["state"] == "verified"

    work.shell(
        "mkdir kept; cp shapes.h kept; echo '// more' >> shapes.h; touch -d 2001-01-01 shapes.h"
    )
    text = work.hotlens("annotate").stdout
    assert "shapes.h differs from the file that was compiled" in text
    assert re.search(HOT_LINE.format(" ≠"), text)

    wrong_first = ["--source-map", f"{work.path}=.", "--source-map", f"{work.path}=kept"]
    assert header_of(work, *wrong_first)["found_at"] == "kept/shapes.h"


def test_without_a_checksum_the_time_decides(work):
    build_and_sample(work, "gcc -O2 -g shapes.c -o app")
    assert header_of(work)["state"] == "unverified"

    later = time.time() + 100
    os.utime(work / "shapes.h", (later, later))
    assert "shapes.h is newer than the binary" in work.hotlens("annotate", "--source").stdout


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\r\n"), ("utf-8", "\r"), ("utf-8-sig", "\n"), ("latin-1", "\n")],
)
def test_lines_are_numbered_as_the_compiler_did(work, compiler, encoding, line_end):
    text = (work / "shapes.h").read_text().replace("hot line", "hôt line").replace("\n\n", "\n\f\n")
    (work / "shapes.h").write_bytes(text.replace("\n", line_end).encode(encoding))
    build_and_sample(work, f"{compiler} -O2 -g shapes.c -o app")

    assert re.search(HOT_LINE.format(""), work.hotlens("annotate").stdout)
    option = ["--source-encoding", "latin1"] if encoding == "latin-1" else []
    assert "/* the hôt line */\n" in work.hotlens("annotate", "--source", *option).stdout


def test_utf16_needs_to_be_named(work):
    build_and_sample(work, "gcc -O2 -g shapes.c -o app")
    text = (work / "shapes.h").read_text()
    (work / "shapes.h").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    os.utime(work / "app", (1, 1))

    assert "--source-encoding UTF-16" in work.hotlens("annotate").stdout
    named = work.hotlens("annotate", "--source-encoding", "UTF-16").stdout
    assert re.search(HOT_LINE.format(" ≠"), named)


def test_a_source_that_is_a_pipe_is_not_opened(work):
    build_and_sample(work, "gcc -O2 -g shapes.c -o app; rm shapes.h; mkfifo shapes.h")

    assert header_of(work)["state"] == "missing"


def test_the_source_view_needs_lines(work):
    build_and_sample(work, "gcc -O2 shapes.c -o app")

    assert "Build it with -g" in work.hotlens("annotate", "--source", status=1).stderr


def test_debuginfod_supplies_the_source(work):
    build_and_sample(work, "gcc -O2 -g shapes.c -o app; mkdir served; cp app served")

    # This debuginfod listens on all addresses, so it gets a network with nothing but loopback. The
    # header is hidden from the client alone.
    script = f"""ip link set lo up
        debuginfod --port 8002 --database :memory: -F served 2>/dev/null & trap "kill $!" EXIT
        export DEBUGINFOD_URLS=http://127.0.0.1:8002 no_proxy=127.0.0.1
        for attempt in $(seq 100); do
          DEBUGINFOD_CACHE_PATH=cache$attempt unshare -m bash -c \
            'mount --bind /dev/null shapes.h && {work.program} annotate > out.txt'
          grep -q 'the hot line' out.txt && break
          sleep 0.1
        done"""
    work.run("unshare", "-rn", "bash", "-c", script)

    assert re.search(HOT_LINE.format(""), (work / "out.txt").read_text())
