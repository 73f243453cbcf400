"""Where the build is, and what its help says."""

import functools
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/install/programs"
BUILD = Path(os.environ.get("HOTLENS", ROOT / "build/release/hotlens")).resolve().parent


@functools.cache
def help_of(*command):
    return subprocess.check_output([BUILD / "hotlens", *command, "--help"], text=True)


def commands():
    listing = help_of().partition("Commands:\n")[2].partition("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


def options_of(*command):
    declared = re.findall(r"^  (-\S+)", help_of(*command), re.MULTILINE)
    return {name for names in declared for name in names.split(",")}
