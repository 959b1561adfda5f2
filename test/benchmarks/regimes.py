#!/usr/bin/env python3
"""Cold times, percentiles and threads beside a program that takes them by hand."""

import tempfile
from statistics import median

from common import COMPILE, HERE, by_name, measure, row, run

ROUNDS = 5
SOURCE = HERE / "regimes.cpp"
ROWS = [
    "Cold walk, flushed", "Cold walk, streamed out", "Cold chain",
    "Spiky, p50", "Spiky, p99", "Spiky, max",
    "Shared counter, 1 thread", "Chain, 1 thread",
    "Shared counter, 2 threads", "Chain, 2 threads",
]


def ours() -> list[float]:
    def results(*options: str) -> list[dict[str, dict[str, float]]]:
        return list(measure(SOURCE, *options)["benchmarks"])

    cold = by_name(results("--cold", "--filter=walk|chain"), "time_ns")
    tail = results("--percentiles", "--filter=spiky")[0]["percentiles_ns"]
    team = by_name(results("--threads=1,2", "--filter=shared|chain"), "time_ns")
    return [
        cold["walk"], cold["walk"], cold["chain"], tail["50"], tail["99"], tail["max"],
        *(team[f"{name}/threads={n}"] for n in (1, 2) for name in ("shared", "chain")),
    ]


with tempfile.TemporaryDirectory() as folder:
    program = f"{folder}/native"
    run(*COMPILE, "-DNATIVE", SOURCE, "-o", program)
    rounds = [([*map(float, run(program).split())], ours()) for _ in range(ROUNDS)]
    row("Case", "Native, ns", "jitbench, ns", "Ratio")
    for index, title in enumerate(ROWS):
        native, own = (median(one[side][index] for one in rounds) for side in (0, 1))
        row(title, f"{native:,.1f}", f"{own:,.1f}", f"{own / native:.2f}")
