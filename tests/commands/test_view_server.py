"""Who may ask the viewer's server, and what it does with bad requests."""

import contextlib
import signal
import socket
import time
from pathlib import Path

import pytest
from served import serve


@pytest.fixture(scope="module")
def served(shared_work):
    (shared_work / "app.folded").write_text("main;a 3\nmain;b 1\n")
    with serve(shared_work, "app.folded") as running:
        yield running


def send_raw(served, data):
    with socket.create_connection(("127.0.0.1", served.port), 60) as link:
        with contextlib.suppress(ConnectionError):  # The refusal may come before the end.
            link.sendall(data)
        return int(link.recv(100).split()[1])


def test_it_listens_only_on_loopback(served):
    lines = Path("/proc/net/tcp").read_text() + Path("/proc/net/tcp6").read_text()
    listening = [line.split()[1] for line in lines.splitlines() if line.split()[3] == "0A"]
    assert [place for place in listening if place.endswith(f":{served.port:04X}")] == [
        f"0100007F:{served.port:04X}"
    ]


def test_every_path_needs_the_token(served):
    wrong = "/" + "0" * 32 + "/"

    assert served.request(served.root).status == 200
    for path in ["/", "/api/overview", wrong, f"{wrong}api/overview", served.root[:-2] + "/"]:
        response = served.request(path)
        assert response.status == 403
        assert served.root[1:-1] not in response.text


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9", 200),  # A forward may change the port.
        ("[::1]:9", 200),
        ("127.0.0.1", 200),
        ("example.test", 403),
        ("localhost.example.test:80", 403),
        ("", 403),
    ],
)
def test_only_local_host_names_are_answered(served, host, status):
    assert served.request(served.root, headers={"Host": host}).status == status


def test_no_file_is_served_by_its_path(served):
    for path in ["app.folded", "../app.folded", "api/../../app.folded", "api/source"]:
        assert served.request(served.root + path).status == 404


@pytest.mark.parametrize(
    ("route", "parameters"),
    [
        ("flame", {"path": "1,x"}),
        ("flame", {"path": "999999"}),
        ("flame", {"boxes": "99999999999"}),
        ("flame", {"event": "none"}),
        ("flame", {"f": "melt:a"}),
        ("flame", {"f": "time:9-1"}),
        ("flame", {"f": "threads:0-99999999999"}),
        ("flame", {"f": ["no-inlines"] * 200}),
        ("flame", {"f": "label:none=x"}),
        ("table", {"by": "colour"}),
        ("table", {"by": "function", "sort": "self:7"}),
        ("table", {"by": "function", "count": "-1"}),
        ("rate", {"start": 5, "end": 5, "bins": 1}),
        ("rate", {"start": 0, "end": 5, "bins": 10**9}),
        ("tracks", {"start": 0, "end": 5, "bins": 1, "threads": "7"}),
        ("chart", {"start": 0, "end": 5, "bins": 0, "thread": 0}),
        ("calls", {"function": b"\xff"}),
        ("code", {"function": "a\tnone\t0x10"}),
        ("code", {"function": "a", "side": "before"}),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(served, route, parameters):
    response = served.get(route, **parameters)
    assert response.status in (400, 422)
    assert len(response.text) > 10


def test_malformed_and_oversized_requests_are_refused(served):
    start = f"GET {served.root} HTTP/1.1\r\nHost: localhost\r\n".encode()

    assert send_raw(served, start + b"no colon\r\n\r\n") == 400
    assert send_raw(served, start + b"Content-Length: 99999999999\r\n\r\n") == 413
    assert send_raw(served, start + b"X: " + b"x" * 530_000) == 431
    assert send_raw(served, b"GET /" + b"x" * 530_000) == 414

    refusal = served.request(served.root, "POST")
    assert (refusal.status, refusal.getheader("Allow")) == (405, "GET, HEAD")
    assert served.get("table", by="function\0junk").status == 400


def test_stalled_and_dropped_connections_block_nobody(served):
    request = f"GET {served.root}api/flame HTTP/1.1\r\nHost: localhost\r\n".encode()
    links = [socket.create_connection(("127.0.0.1", served.port)) for _ in range(40)]

    for link in links[:20]:
        link.sendall(request)
    for link in links[20:]:
        link.sendall(request + b"\r\n")
        link.close()

    assert served.ask("totals")["columns"]["list"][0]["total"][0] == 4
    for link in links[:20]:
        link.close()


def test_a_taken_port_is_an_error(served, shared_work):
    done = shared_work.hotlens("view", "app.folded", "--port", served.port, status=1)
    assert f"127.0.0.1:{served.port}: Address already in use" in done.stderr


def test_the_browser_gets_an_address_that_works_once(work):
    (work / "app.folded").write_text("main 1\n")
    (work / "xdg-open").write_text('#!/bin/sh\necho "$1" > part && /bin/mv part opened\n')
    (work / "xdg-open").chmod(0o755)

    with serve(work, "app.folded", env={"DISPLAY": ":99", "PATH": str(work.path)}) as served:
        deadline = time.monotonic() + 60
        while not (work / "opened").exists() and time.monotonic() < deadline:
            time.sleep(0.02)

        invitation = "/" + (work / "opened").read_text().strip().rsplit("/", 1)[1]
        assert served.request(invitation).getheader("Location") == served.root
        assert served.request(invitation).status == 403

        served.process.send_signal(signal.SIGINT)
        assert served.process.wait(60) == 0
