"""Fixtures for the tests that load the agent into a real JVM, that of $JAVA_HOME."""

import os
import re
import sys
from pathlib import Path

import pytest
from running_jvm import HERE, RunningJvm, compile_programs, default_jdk, sanitizer_environment

sys.path.append(str(HERE.parent / "commands"))
from workspace import Workspace


class JvmWorkspace(Workspace):
    def __init__(self, program, path, classes):
        super().__init__(program, path)
        self.agent = program.with_name("libhotlens.so")
        self.jdk = default_jdk()
        self.classes = classes

    def java_command(self, options, arguments):
        agent = [f"-agentpath:{self.agent}={options}"] if options else []
        return [self.jdk / "bin/java", *agent, "-Xmx256m", "-cp", self.classes, *arguments.split()]

    def java(self, options, arguments, prefix=(), env=None, **run_options):
        environment = sanitizer_environment(self.agent) | (env or {})
        command = self.java_command(options, arguments)
        return self.run(*prefix, *command, env=environment, **run_options)

    def profile(self, arguments, options="interval=1ms", **run_options):
        """Records out.jfr, and returns its stacks."""
        self.java(f"start,{options},file=out.jfr", arguments, **run_options)
        return self.stacks("out.jfr")

    def start(self, arguments, options="", **process_options):
        command = self.java_command(options, arguments)
        return RunningJvm(command, self.agent, self.path, **process_options)

    def printed(self, events, file="out.jfr"):
        """What the tool of the system's JDK prints."""
        return self.run("jfr", "-J-Dfile.encoding=UTF-8", "print", "--events", events, file).stdout

    def counter(self, name, file="out.jfr"):
        values = re.findall(rf'"{name}"\s+value = (\d+)', self.printed("hotlens.Counter", file))
        return sum(map(int, values))

    def build_library(self, output, source, *options):
        headers = [f"-I{self.jdk}/include", f"-I{self.jdk}/include/linux"]
        compiler = ["gcc", "-O2", "-g", "-shared", "-fPIC", "-fomit-frame-pointer", *headers]
        self.run(*compiler, *options, "-o", output, HERE / "programs" / source)


@pytest.fixture(scope="session")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classes")
    compile_programs(default_jdk(), folder)
    return folder


@pytest.fixture
def work(tmp_path, classes):
    program = Path(os.environ.get("HOTLENS", HERE.parents[1] / "build/release/hotlens"))
    return JvmWorkspace(program.resolve(), tmp_path, classes)


@pytest.fixture
def jni_work(work):
    work.build_library("libnatives.so", "natives.c")
    return work
