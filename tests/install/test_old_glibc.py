"""The libraries that a JVM loads need no more than the glibc that the docs state."""

import re
import shutil

import pytest
from conda_tools import installed_by
from installation import ROOT
from workspace import is_whole

FLOOR = re.search(r"glibc (2\.\d+) or later", (ROOT / "docs/install.md").read_text())[1]


def as_numbers(version):
    return [int(part) for part in version.split(".")]


@pytest.mark.parametrize("pattern", ["libhotlens.so", "hsdis-*.so"])
def test_no_symbol_is_newer_than_the_floor(work, prefix, pattern):
    [library] = prefix.rglob(pattern)
    imports = work.run("nm", "--dynamic", "--undefined-only", library).stdout
    versions = dict(re.findall(r"(\w+)@GLIBC_([\d.]+)", imports))
    needed = set(re.findall(r"NEEDED.*\[(\w+)", work.run("readelf", "-d", library).stdout))

    newer = [name for name in versions if as_numbers(versions[name]) > as_numbers(FLOOR)]
    assert "malloc" in versions
    assert newer == [], "add them to cmake/old_glibc.cmake"
    assert needed <= {"ld", "libc", "libdl", "libm", "libpthread", "librt", "libZydis"}


@pytest.fixture(scope="module", params=[8, 25])
def old_java(request, work, prefix):
    """The command of a JVM that runs on the old C library, which cannot see the system's."""
    glibc = installed_by("install-glibc", FLOOR)
    jdk = installed_by("install-jdk", str(request.param))

    # The launcher looks for the JDK around /proc/self/exe, which will be the dynamic linker.
    home = work / f"jdk-{request.param}"
    (home / "bin").mkdir(parents=True)
    for part in jdk.iterdir():
        if part.name != "bin":
            (home / part.name).symlink_to(part)
    linker = shutil.copy(glibc / f"ld-{FLOOR}.so", home / "bin/java")

    [plug_in] = prefix.rglob("hsdis-*.so")
    zydis = re.search(r"=> (\S+Zydis\S+)", work.run("ldd", plug_in).stdout)[1]
    for library in (plug_in, zydis):
        shutil.copy(library, home / "bin")

    libraries = f"{glibc}:{home}/bin"
    return [linker, "--inhibit-cache", "--library-path", libraries, jdk / "bin/java"]


@pytest.fixture(scope="module")
def app(work, prefix):
    jar = prefix / "lib/hotlens/hotlens.jar"
    work.run(ROOT / "tests/install/build-programs", jar)
    return ["-cp", f"{jar}:.", "App", "30"]


@pytest.mark.parametrize("clock", ["cpu", "ctimer"])
def test_the_agent_samples_on_the_old_glibc(work, prefix, old_java, app, clock):
    options = f"start,event={clock},interval=1ms,wall=10ms,alloc,lock=0,nativemem=4k,file=old.jfr"
    work.run(*old_java, f"-agentpath:{prefix}/lib/hotlens/libhotlens.so={options}", *app)

    modules = work.json("report", "old.jfr", "-e", "wall", "--by", "module")["rows"]
    assert f"libpthread-{FLOOR}.so" in str(modules) or "libpthread.so.0" in str(modules)

    for event in ("cpu", "wall", "alloc", "lock"):
        stacks = work.stacks("old.jfr", "-e", event, "--no-inlines")
        assert "App.serve" in stacks.frames(), event
        assert stacks.share(is_whole) > 0.95, event
    assert work.stacks("old.jfr", "-e", "nativemem").total() > 0


def test_the_disassembler_works_on_the_old_glibc(work, old_java):
    options = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintInterpreter", "-version"]

    assert re.search(r"0x[0-9a-f]+:\s+mov ", work.run(*old_java, *options).stdout)
