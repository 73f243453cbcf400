"""What a PrintAssembly log says, by regular expressions that share nothing with hotlens."""

import lzma
import re
from pathlib import Path

from perf_file import PerfFile

LOGS = Path(__file__).parents[1] / "print-assembly"
ADDRESS = r"0x([0-9a-f]{16})"
PRINT_ALL = [
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:+PrintAssembly",
    "-XX:+PrintStubCode",
    "-XX:+PrintInterpreter",
]


def read_log(name):
    return lzma.decompress((LOGS / f"{name}.log.xz").read_bytes()).decode()


def printed_ranges(log):
    """The start and end of every blob whose header has them."""
    stubs = re.findall(rf"\[{ADDRESS}, {ADDRESS}[\[\]] +\(?\d+ bytes", log)
    sections = rf"main code +\[{ADDRESS},{ADDRESS}\].*\n(?: stub code +\[\w+,{ADDRESS}\])?"
    methods = [(start, end or main_end) for start, main_end, end in re.findall(sections, log)]
    return {(int(start, 16), int(end, 16)) for start, end in stubs + methods if start != end}


def decoded_ranges(log):
    """The first and the last instruction of each run of them that no header has a range for."""
    ranged = {address for start, end in printed_ranges(log) for address in range(start, end)}
    runs, has_header = [], False

    for header, digits in re.findall(rf"(Decoding )|{ADDRESS}: ", log):
        has_header |= bool(header)
        if header or (address := int(digits, 16)) in ranged:
            continue

        run = next((run for run in runs[-3:] if 0 < address - run[1] < 16), None)
        if has_header or not run:
            runs.append(run := [address, address])
        run[1], has_header = address, False
    return {tuple(run) for run in runs}


def instruction_addresses(log):
    return [int(address, 16) for address in re.findall(rf"{ADDRESS}: ", log)]


def write_jvm_recording(work, *samples, started=1):
    """Each sample is an address, or a time in milliseconds and the addresses of a stack."""
    perf = PerfFile()
    records = [perf.mmap(0x1000, 0x1000, "/jdk/libjvm.so", time=started)]
    records.append(perf.mmap(0x7000_0000_0000, 1 << 44, "//anon", time=started))

    for sample in samples:
        time_ms, *stack = sample if isinstance(sample, tuple) else (10**6, sample)
        records.append(perf.sample(*stack, time=time_ms * 10**6))
    (work / "perf.data").write_bytes(perf.file(*records))
