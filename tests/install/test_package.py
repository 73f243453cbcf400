"""`cmake --install` and the Debian package."""

import re
import shutil
import subprocess

import pytest
from installation import BUILD, ROOT, commands
from recording import ordinary_workspace

SCRIPTS = ROOT / "tests/install"


@pytest.fixture(scope="module")
def package(work):
    quick = "CPACK_DEBIAN_COMPRESSION_TYPE=zstd"
    work.run("cpack", "--config", BUILD / "CPackConfig.cmake", "-D", quick, "-B", ".")
    [path] = work.path.glob("hotlens_*.deb")
    return path


@pytest.fixture(scope="module")
def user(prefix, package):
    """An ordinary user, with the package unpacked in `root`."""
    with ordinary_workspace(prefix / "bin/hotlens") as workspace:
        subprocess.run(["dpkg", "--extract", package, workspace / "root"], check=True)
        shutil.copy(SCRIPTS / "try-installation", workspace.path)
        workspace.shell(f"{SCRIPTS}/build-programs {prefix}/lib/hotlens/hotlens.jar")
        yield workspace


def files_below(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_the_prefix_has_every_part(prefix):
    files = files_below(prefix)

    assert files >= {
        "bin/hotlens",
        "lib/hotlens/libhotlens.so",
        "lib/hotlens/hotlens.jar",
        "share/man/man1/hotlens.1",
        "share/doc/hotlens/LICENSE",
        *(f"share/man/man1/hotlens-{command}.1" for command in commands()),
        *(f"share/hotlens/sql/{path.name}" for path in ROOT.glob("sql/*.sql")),
        *(f"share/doc/hotlens/docs/{path.name}" for path in ROOT.glob("docs/*.md")),
    }
    assert any(name.startswith("lib/hotlens/hsdis/hsdis-") for name in files)


def test_nothing_installed_looks_for_libraries_in_the_build(prefix, work):
    for path in [prefix / "bin/hotlens", *prefix.rglob("*.so")]:
        assert str(BUILD) not in work.run("readelf", "--dynamic", path).stdout


@pytest.mark.parametrize("kind", ["native", "java"])
@pytest.mark.parametrize("source", ["prefix", "package"])
def test_an_ordinary_user_records_and_views(user, prefix, source, kind):
    installed = prefix if source == "prefix" else user / "root/usr"

    assert "ok: view" in user.run("./try-installation", installed, kind).stdout


def test_the_jar_in_share_java_finds_the_agent(user):
    printed = user.run("java", "-cp", "root/usr/share/java/hotlens.jar:.", "App", "1").stdout

    assert printed == f"{user.path}/root/usr/lib/hotlens/libhotlens.so\n"


def test_the_package_depends_on_every_library_that_is_linked_or_loaded(work, package, user):
    field = work.run("dpkg-deb", "--field", package, "Depends").stdout
    depends = [entry.split()[0] for entry in field.split(",")]
    provided = work.run("dpkg-query", "--listfiles", *depends).stdout

    # Capstone's version is filled in at run time.
    linked = work.run("readelf", "--dynamic", user / "root/usr/bin/hotlens").stdout
    sources = "".join(path.read_text() for path in ROOT.glob("src/**/*.cpp"))
    libraries = set(re.findall(r'[\["](lib[\w+]+\.so\.\d*)', linked + sources))

    assert {"libdw.so.1", "libarchive.so.13"} <= libraries
    assert [name for name in libraries if f"/{name}" not in provided] == []


def test_the_package_is_stripped_and_has_its_licences(user):
    usr = user / "root/usr"
    program = user.run("readelf", "--sections", usr / "bin/hotlens").stdout
    agent = user.run("readelf", "--sections", usr / "lib/hotlens/libhotlens.so").stdout

    assert ".symtab" not in program
    assert ".symtab" in agent
    assert ".debug_" not in program + agent
    assert re.search(
        "Apache.*libiberty.*LGPL", (usr / "share/doc/hotlens/copyright").read_text(), re.DOTALL
    )
    assert files_below(usr) >= {
        "share/doc/hotlens/changelog.gz",
        "share/doc/hotlens/notices/libiberty-dev",
        "share/man/man1/hotlens.1.gz",
        "share/zsh/vendor-completions/_hotlens",
    }
