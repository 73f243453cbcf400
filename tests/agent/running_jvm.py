"""A JVM that a test starts, and commands to the agent in it."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from collections import Counter
from pathlib import Path

HERE = Path(__file__).parent
PROGRAMS = [*HERE.glob("programs/*.java"), *HERE.parent.glob("cases/jvm/programs/*.java")]


def default_jdk():
    return Path(os.environ.get("JAVA_HOME") or Path(shutil.which("javac")).resolve().parents[1])


def compile_programs(jdk, folder):
    subprocess.run([jdk / "bin/javac", "-nowarn", "-d", folder, *PROGRAMS], check=True)


def compile_api_programs(jdk, jar, folder):
    options = ["-cp", jar, "-sourcepath", HERE / "programs", "-d", folder]
    subprocess.run([jdk / "bin/javac", *options, *HERE.glob("api/*.java")], check=True)


def sanitizer_environment(agent):
    """An agent that is built with AddressSanitizer needs its runtime to come first."""
    libraries = subprocess.run(["ldd", agent], capture_output=True, text=True, check=False).stdout
    runtime = re.search(r"libasan\S* => (\S+)", libraries)
    options = "detect_leaks=0:handle_segv=0:handle_sigfpe=0:handle_sigbus=0"
    return {"LD_PRELOAD": runtime[1], "ASAN_OPTIONS": options} if runtime else {}


def samples_in(stacks, frame):
    return sum(count for stack, count in stacks.items() if frame in stack)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(0.02)


class RunningJvm:
    """The program must print `ready`, and end when its input does."""

    def __init__(self, command, agent, folder, **options):
        self.agent = agent
        self.folder = folder
        self.process = subprocess.Popen(
            [str(word) for word in command],
            cwd=folder,
            env=os.environ | sanitizer_environment(agent),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            **options,
        )
        while (line := self.process.stdout.readline()) != "ready\n":
            assert line, "the JVM ended before it was ready"

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        try:
            if error_type is None and self.process.returncode is None:
                output = self.process.communicate(timeout=120)[0]
                assert self.process.returncode == 0, output
        finally:
            self.process.kill()
            self.process.wait()

    def connect(self):
        pid = self.process.pid
        path = Path(f"/tmp/.java_pid{pid}")
        if not path.exists():
            (self.folder / f".attach_pid{pid}").touch()
            self.process.send_signal(signal.SIGQUIT)
            wait_for(path.exists)

        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(120)
        connection.connect(str(path))
        return connection

    def command(self, options, expect="ok"):
        """Returns the text of the agent's answer."""
        reply = self.folder / "reply"
        reply.unlink(missing_ok=True)

        with self.connect() as connection:
            words = ["1", "load", str(self.agent), "true", f"{options},reply={reply}", ""]
            connection.sendall("\0".join(words).encode())
            response = connection.makefile().read()

        assert reply.exists(), f"{options}: no answer: {response}"
        verdict, _, text = reply.read_text().partition("\n")
        assert verdict == expect, f"{options}: {text}"
        return text.strip()

    def counters(self):
        lines = [line.rsplit(" ", 1) for line in self.command("counters").splitlines()]
        return Counter({name: int(total) for name, total in lines})

    def wait_for_more(self, counter, amount):
        goal = self.counters()[counter] + amount
        wait_for(lambda: self.counters()[counter] >= goal)

    def count(self, what):
        """The entries of /proc/PID/fd or /proc/PID/task."""
        return len(os.listdir(f"/proc/{self.process.pid}/{what}"))

    def committed_megabytes(self):
        """Needs -XX:NativeMemoryTracking."""
        with self.connect() as connection:
            connection.sendall(b"1\0jcmd\0VM.native_memory summary\0\0\0")
            summary = connection.makefile().read()
        return int(re.search(r"Total: .*committed=(\d+)KB", summary)[1]) // 1024

    def resident_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) // 1024
