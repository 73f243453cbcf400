"""An oracle for stacks: each Java frame must be at an instruction that calls the next frame."""

import functools
import re
import subprocess
from collections import Counter
from pathlib import Path

PRINT_CALLS = Path(__file__).parent / "tools/PrintCalls.java"
QUICK_JIT = "-XX:TieredStopAtLevel=1"

# These reach a method that the bytecode does not name.
INDIRECT = re.compile(r"InvokeDynamic|java/lang/invoke/|(Method|Var)Handle|doPrivileged")


def read_methods(jdk, class_path, classes):
    """Maps (class, method, descriptor) to its calls and its lines, both by bytecode index."""
    options = [f"-J{QUICK_JIT}", "-p", "-c", "-s", "-l", "-cp", class_path]
    command = [jdk / "bin/javap", *options, *classes]
    listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    methods, owner, name, calls, lines = {}, "", "", {}, {}

    for line in listing.splitlines():
        if found := re.match(r"(?:[a-z]+ )*(?:class|interface) ([\w.$]+)", line):
            owner = found[1]
        elif found := re.match(r"  (?:\S.* )?([\w.$]+)\(|  static \{", line):
            name = {None: "<clinit>", owner: "<init>"}.get(found[1], found[1])
        elif line.startswith("    descriptor: ("):
            calls, lines = methods.setdefault((owner, name, line.split()[1]), ({}, {}))
        elif found := re.match(r" +(\d+): invoke\w+ .*// (.*)", line):
            calls[int(found[1])] = found[2]
        elif found := re.match(r" +line (\d+): (\d+)", line):
            lines.setdefault(int(found[2]), int(found[1]))
    return methods


@functools.cache
def listed_so_far(jdk, class_path):
    """The classes that have been read, and their methods."""
    return set(), {}


def is_right(calls, lines, index, line, callee):
    start = max((start for start in lines if start <= index), default=None)
    target = calls.get(index, "")
    is_named = re.search(rf'[ ."]{re.escape(callee)}"?:', target)
    return line == lines.get(start, -1) and bool(is_named or INDIRECT.search(target))


def check_calls(recording, jdk, class_path):
    """Returns how many calls could be checked, and the wrong ones."""
    printed = subprocess.check_output(["java", QUICK_JIT, PRINT_CALLS, recording], text=True)
    rows = [line.split() for line in printed.splitlines()]

    # Classes that are generated while the program runs have no file.
    classes = {row[1] for row in rows if not re.search(r"\+|\$\$|LambdaForm\$|\$Holder", row[1])}
    listed, methods = listed_so_far(jdk, class_path)
    methods.update(read_methods(jdk, class_path, classes - listed))
    listed.update(classes)

    checked, wrong = 0, Counter()
    for count, owner, name, descriptor, index, line, callee in rows:
        # The native method that starts a virtual thread has no bytecode. An unknown place, with
        # no line, claims nothing.
        is_placed = name != "enterSpecial" and (index, line) != ("-1", "-1")
        if is_placed and (method := methods.get((owner, name, descriptor))):
            checked += int(count)
            if not is_right(*method, int(index), int(line), callee):
                wrong[f"{owner}.{name} at {index}, line {line}, calls {callee}"] += int(count)
    return checked, wrong
