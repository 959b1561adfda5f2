#!/usr/bin/env python3
"""Whether --host agrees with a local run. Start it by test/lit/Inputs/with-sshd.

The other machine is this one, behind an sshd on the loopback address, so
jitbench has to be on the PATH.
"""

from statistics import median
from typing import Any

from common import HERE, measure, row

RUNS = 10
KERNELS = HERE / "everyday.cpp"
TURNS: list[list[str]] = [[], ["--host=board"], []]


def overlap(one: Any, other: Any) -> bool:
    lows, highs = zip(one["interval_cycles"], other["interval_cycles"])
    return bool(max(lows) <= min(highs))


runs = [
    [measure(KERNELS, *host)["benchmarks"] for host in TURNS] for _ in range(RUNS)
]
row("Kernel", "Through ssh, over local", "Intervals overlap", "Two local ones overlap")
for rounds in zip(*(zip(*each) for each in runs)):
    row(
        rounds[0][0]["name"],
        f"{median(far['cycles'] / near['cycles'] for near, far, _ in rounds):.3f}",
        f"{sum(overlap(near, far) for near, far, _ in rounds)} of {RUNS}",
        f"{sum(overlap(near, again) for near, _, again in rounds)} of {RUNS}",
    )
