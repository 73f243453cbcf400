"""Fixtures for the tests that load the agent into a real JVM, that of $JAVA_HOME."""

import os
import re
import sys
from pathlib import Path

import pytest
from running_jvm import (
    HERE,
    RunningJvm,
    compile_api_programs,
    compile_programs,
    default_jdk,
    sanitizer_environment,
)

sys.path.append(str(HERE.parent / "commands"))
from workspace import Workspace

PROGRAM = Path(os.environ.get("HOTLENS", HERE.parents[1] / "build/release/hotlens")).resolve()
JAR = PROGRAM.with_name("hotlens.jar")


class JvmWorkspace(Workspace):
    def __init__(self, program, path, classes):
        super().__init__(program, path)
        self.agent = program.with_name("libhotlens.so")
        self.jdk = default_jdk()
        self.classes = classes
        self.jar = None

    def java_command(self, options, arguments):
        agent = [f"-agentpath:{self.agent}={options}"] if options else []
        class_path = f"{self.jar}:{self.classes}" if self.jar else self.classes
        return [self.jdk / "bin/java", *agent, "-Xmx256m", "-cp", class_path, *arguments.split()]

    def release(self):
        """Such as 8 or 17."""
        header = (self.jdk / "include/classfile_constants.h").read_text()
        return int(re.search(r"JVM_CLASSFILE_MAJOR_VERSION (\d+)", header)[1]) - 44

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
    return JvmWorkspace(PROGRAM, tmp_path, classes)


@pytest.fixture(scope="session")
def api_classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    compile_api_programs(default_jdk(), JAR, folder)
    return folder


@pytest.fixture
def api(tmp_path, api_classes):
    """For the programs that use hotlens.jar."""
    workspace = JvmWorkspace(PROGRAM, tmp_path, api_classes)
    workspace.jar = JAR
    return workspace


@pytest.fixture
def jni_work(work):
    work.build_library("libnatives.so", "natives.c")
    return work
