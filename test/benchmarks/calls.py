#!/usr/bin/env python3
"""Kernels whose calls are not all alike, beside native programs that put the
input back, make new inputs or run whole loops by hand.

Further arguments go to jitbench, such as --filter.
"""

import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median

from common import COMPILE, HERE, OFFSETS, measure, row, run

ROUNDS = 5
KERNELS, NATIVE = HERE / "calls.cpp", HERE / "calls-native.cpp"


def figure(cycles: float) -> str:
    return f"{cycles:,.0f}" if cycles >= 100 else f"{cycles:.1f}"


with tempfile.TemporaryDirectory() as folder:
    programs = [Path(folder, str(index)) for index in range(len(OFFSETS))]
    for flags, program in zip(OFFSETS, programs):
        run(*COMPILE, *flags, NATIVE, "-o", program)
    ours: dict[str, list[float]] = defaultdict(list)
    trained: dict[str, list[float]] = defaultdict(list)
    native: dict[tuple[str, Path], list[float]] = defaultdict(list)
    for _ in range(ROUNDS):
        for record in measure(KERNELS, *sys.argv[1:])["benchmarks"]:
            name, cycles = record["name"], record["cycles"]
            ours[name].append(cycles)
            if record["trained_ns"]:
                trained[name].append(cycles * record["trained_ns"] / record["time_ns"])
            for program in programs:
                native[name, program].append(float(run(program, name)))

row("Kernel", "Native cycles", "jitbench", "Ratio", "Trained")
for name, cycles_of_runs in ours.items():
    # A native program has no way to wait for a quiet core.
    truth = geometric_mean(min(native[name, program]) for program in programs)
    found = median(cycles_of_runs)
    learned = f"{median(trained[name]) / truth:.2f}" if trained[name] else ""
    row(f"`{name}`", figure(truth), figure(found), f"{found / truth:.2f}", learned)
