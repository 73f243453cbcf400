"""Runs the commands of docs/service-guide.md, and checks that they find what it says."""

import re
import socket
from pathlib import Path

from java_workspace import running

ROOT = Path(__file__).parents[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def first_row(report, pattern):
    return re.search(pattern, report)[0]


def test_the_guide_finds_the_three_faults(work):
    (work / "build").mkdir()
    (work / "build/release").symlink_to(work.program.parent)
    (work / "examples").symlink_to(ROOT / "examples")

    guide = (ROOT / "docs/service-guide.md").read_text().replace("8080", str(free_port()))
    script = "echo ====\n".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL))
    with running(work, ["bash", "-ec", script]) as shell:
        output = shell.communicate(timeout=300)[0]
        assert shell.returncode == 0, output

    _, endpoints, search, leaks, locks = output.split("====\n")
    assert first_row(endpoints, r"(?<= )/[a-z]+\n") == "/search\n"
    assert re.search(r"^ ?[\d.]+%.* Shop\.search ", search, re.MULTILINE)
    assert re.search(r"byte\[\] +Shop\.login", first_row(leaks, r"\n.*(?:MB|kB) .*[·▁-█].*"))
    assert "Shop$Ledger" in first_row(locks, r"\n *[\d.]+%.*")
    assert "Shop$Ledger.append" in locks
