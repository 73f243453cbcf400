"""The installed completions, in bash, zsh and fish."""

import os
import re

import pytest
from installation import commands, options_of
from shells import Fish, start_bash, start_zsh


@pytest.fixture(scope="module", params=[start_bash, start_zsh, Fish], ids=["bash", "zsh", "fish"])
def offers(request, work, prefix):
    (work / "old runs").mkdir(exist_ok=True)
    (work / "old.data").touch()
    shell = request.param(work, prefix)

    # The shells differ in how much of the word they repeat, and in how they quote it.
    yield lambda line: {
        re.sub(r"^.*[=,](?=.)|\\|[/=]$", "", word) for word in shell.offers(f"hotlens {line}")
    }
    shell.close()


def test_commands(offers):
    assert offers("") == set(commands())
    assert offers("--v") == {"--version"}


@pytest.mark.parametrize("command", commands())
def test_every_option(offers, command):
    assert offers(f"{command} --") == {name for name in options_of(command) if name[1] == "-"}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("report --format ", {"text", "json", "csv"}),
        ("report --tree=t", {"top-down"}),
        ("annotate -M ", {"intel", "att"}),
        ("diff --by ", {"function", "module", "file", "label:"}),
        ("report --focus ", set()),
        ("report old", {"old.data", "old runs"}),
        ("report --full-names old", {"old.data", "old runs"}),
        ("annotate old", {"old.data", "old runs"}),
        ("report --debug-dir old", {"old runs"}),
        ("report --debug-dir=old", {"old runs"}),
        ("record -o old", {"old.data", "old runs"}),
        ("record -e cpu-cl", {"cpu-clock"}),
        ("record -e cpu,nativ", {"nativemem"}),
        ("record --off-cpu -F 99 sha256s", {"sha256sum"}),
        ("record --output=x -- sha256s", {"sha256sum"}),
        ("record -e cpu-clock:u -- cat old.", {"old.data"}),
        ("record -q sha256sum --qu", {"--quiet"}),
        ("record sha256sum --off", set()),
    ],
)
def test_values(offers, line, expected):
    assert offers(line) == expected


def test_processes(offers):
    assert str(os.getpid()) in offers(f"record -p {str(os.getpid())[:-1]}")
