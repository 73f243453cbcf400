"""Every command line in the docs and the help parses, and runs if its inputs are here.

A new line is run unless it names a file that `inputs` lacks, or NOT_RUN gives a reason.
"""

import os
import re
import shutil
import subprocess
import urllib.request

import pytest
from conda_tools import find_duckdb
from doc_commands import Line, command_lines, tabulated_options
from installation import BUILD, ROOT, commands, options_of
from java_workspace import running, wait_for
from workspace import Workspace

LINES = command_lines()
JVM_PAGES = re.compile(r"j|continuous")  # On these, the latest recording is a JVM's.
PERF_OPTIONS = {"--call-graph", "--header", "--show-lost-events", "--switch-events"}

NOT_RUN = {
    r"record.* (-a|--all-cpus)\b": "records other people's processes",
    r"\s/(?!shared/fleet)|[ =]~/": "has a path outside the folder",
    r"^[^']*(?<![\w=:.-])[A-Z]{3,}\b|\.\.\.": "has a placeholder",
    r"cycles|cache-misses|sched:": "needs counters or tracefs",
    r"0x7f|iload|itable|Parser|spin|worker\*": "names code or a thread of another program",
    r"^(?!sudo |perf |hotlens )": "starts with another program",
}

# The docs' programs run for minutes, and these for a moment.
REPLACEMENTS = {
    r"^sudo ": "",
    r" --duration \S+": "",
    r"(record.* (-p|--pid)) \d+": r'\1 "$TARGET" --duration 1.2',
    r"--loop \S+": "--loop 1s",
    r"(?<=\.\.)\d+s|\d+s(?=\.\.)": "0.3s",
    r"--time \S+": "--time 0.05s..",
    r" --port \d+": "",
    r"/shared/fleet": "fleet",
}

INPUTS = """
{root}/tests/install/build-programs {jar}
cp app server
cp {jar} app.jar
jar --update --file app.jar --main-class App App*.class
mkdir -p old new profiles recordings syms src/main/java
echo 'for (let i = 0; i < 1e7; i++) Math.sqrt(i)' >app.js
touch big.txt

# With C1 alone, HashMap.getNode and the inlined App.mix are sure to get many samples.
jit="-XX:TieredStopAtLevel=1 -XX:CompileCommand=inline,App::mix"
hotlens record -q -e cpu,wall,alloc,live,lock=0,queue=0 -o app.jfr -- java $jit -jar app.jar 60
perf record -q --no-bpf-event -N -e cpu-clock:u -e page-faults -g -o perf.data ./app
for run in old new; do
  hotlens record -q -o $run.data -- ./app
  for copy in hotlens.data $run-1.data $run/1.data recordings/$run.data; do cp $run.data $copy; done
done
cp app.jar benchmarks.jar
for copy in out.jfr profiles/app-20270102-140500.jfr; do cp app.jfr $copy; done
hotlens export old.data -o cpu.pb.gz
hotlens pack old.data -o slow.tar.zst
"""


@pytest.mark.parametrize("line", LINES, ids=str)
def test_it_parses(line):
    for arguments in line.calls():
        check = [BUILD / "hotlens_manual", "check", *arguments]
        done = subprocess.run(check, capture_output=True, text=True, check=False)

        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "text", ["hotlens reprot", "hotlens report --colour", "x | hotlens check --format xml"]
)
def test_a_wrong_line_would_be_noticed(text):
    with pytest.raises(AssertionError):
        test_it_parses(Line("", text))


def test_every_command_is_in_the_docs():
    shown = {call[0] for line in LINES if line.page != "--help" for call in line.calls()}

    assert shown >= set(commands())


def test_tables_of_options_name_real_ones():
    real = PERF_OPTIONS.union(*map(options_of, commands()))
    tabulated = list(tabulated_options())

    assert len(tabulated) > 20
    assert [(page, option) for page, option in tabulated if option not in real] == []


@pytest.fixture(scope="module")
def inputs(work, prefix):
    work.shell(INPUTS.format(root=ROOT, jar=prefix / "lib/hotlens/hotlens.jar"))
    return work


@pytest.fixture(scope="module")
def fleet(inputs):
    inputs.environment["HOTLENS_DUCKDB"] = find_duckdb()

    for version, recording in (("1.3", "app.jfr"), ("1.4", "second.jfr")):
        if not (inputs / recording).exists():
            inputs.hotlens("record", "-o", recording, "--", "java", "-jar", "app.jar", "20")
        labels = ["--service", "shop", "--set-label", f"version={version}"]
        inputs.hotlens("export", recording, "--format", "parquet", "-o", "fleet", *labels)


def script_of(line):
    script = line.text
    for pattern, replacement in REPLACEMENTS.items():
        script = re.sub(pattern, replacement, script)
    return script


def missing_files(script, folder):
    read = re.sub(r"(-o|--output|>) \S+|\S+=\S+", "", script)
    names = re.findall(r"(?<!\S)(\./\S+|[\w/*-]+(?:\.[a-z]{2,4})+|\S+/\S*)(?!\S)", read)
    return [name for name in names if not any(folder.glob(name))]


def is_runnable(line):
    is_bare_name = line.is_mention and len(line.text.split()) == 2
    is_excluded = any(re.search(pattern, line.text) for pattern in NOT_RUN)

    # That guide is followed step by step in a test of its own.
    return not (is_bare_name or is_excluded or line.page == "service-guide.md")


def copy_of(inputs, folder, line):
    work = Workspace(inputs.program, folder)
    work.environment = inputs.environment
    shutil.copytree(inputs.path, folder, dirs_exist_ok=True)

    is_jvm = JVM_PAGES.match(line.page) or "label" in line.text
    if is_jvm:
        shutil.copy(folder / "app.jfr", folder / "hotlens.jfr")
    elif "wall" in line.text:
        work.hotlens("record", "--off-cpu", "--", "./server")
    else:
        (folder / "hotlens.data").touch()
    return work


def run_to_the_end(work, script, target=""):
    """A viewer has come to its end when it serves its page."""
    environment = work.environment | {"TARGET": str(target)}
    command = ["timeout", "120", "bash", "-o", "pipefail", "-c", f"exec </dev/null; {script}"]

    with running(work, command, env=environment, errors="replace") as process:
        printed = []
        for line in process.stdout:
            if line.startswith("http://127.0.0.1:"):
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                assert b"<html" in direct.open(line.strip(), timeout=60).read()
                return
            printed.append(line)

        expected = (0, 3) if "--fail-above" in script else (0,)
        assert process.wait() in expected, "".join(printed)


@pytest.mark.parametrize("line", list(filter(is_runnable, LINES)), ids=str)
def test_it_runs(request, inputs, tmp_path, line):
    script = script_of(line)
    if "fleet" in script:
        request.getfixturevalue("fleet")
    if missing := missing_files(script, inputs.path):
        pytest.skip(f"needs {missing}")
    if os.geteuid() != 0 and re.search("--off-cpu|wall", script):
        pytest.skip("needs root")

    work = copy_of(inputs, tmp_path, line)
    if "$TARGET" not in script:
        run_to_the_end(work, script)
        return

    with running(work, ["java", "-jar", "app.jar", "100000"]) as target:
        wait_for(lambda: "pool-" in work.run("ps", "-T", "-p", target.pid).stdout)
        run_to_the_end(work, script, target.pid)
