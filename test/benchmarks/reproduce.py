#!/usr/bin/env python3
"""Whether a plain run's answer holds when it is run again, idle and busy.

A kernel's reference is its median over all runs: in cycles for jitbench, and in
processor time for Google Benchmark, which reports no cycles.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from typing import Any

from common import HERE, JITBENCH, measure, row, run, under_load, wrap_for_google

RUNS = int(sys.argv[1]) if sys.argv[1:] else 40
PEER_RUNS = RUNS // 4
KERNELS = HERE / "everyday.cpp"


def report(label: str, runs: int, figure: str, once: Callable[[], Any]) -> None:
    records, costs = [], []
    for _ in range(runs):
        # Spread out, to meet the machine's bad moments.
        time.sleep(0.5)
        start = time.monotonic()
        found = once()["benchmarks"]
        costs.append((time.monotonic() - start) / len(found))
        records += found
    for one in records:
        one["usual"] = median(r[figure] for r in records if r["name"] == one["name"])
        one["error"] = abs(one[figure] / one["usual"] - 1)
    covered = margin = "no interval"
    if figure == "cycles":
        spans = [(*r["interval_cycles"], r["usual"]) for r in records]
        covered = f"{mean(low <= usual <= high for low, high, usual in spans):.0%}"
        margin = f"{median((high - low) / (high + low) for low, high, _ in spans):.1%}"
    row(
        label,
        f"{mean(r['error'] <= 0.05 for r in records):.0%}",
        covered,
        f"{mean(r['error'] > 0.1 and not r.get('warnings') for r in records):.1%}",
        f"{mean(bool(r.get('warnings')) for r in records):.0%}",
        margin,
        f"{median(costs) * 1e3:.0f} ms",
    )


with tempfile.TemporaryDirectory() as folder:
    peer = Path(folder, "peer")
    run(*wrap_for_google(KERNELS, run(JITBENCH, "--list", KERNELS).split(), peer))
    row("", "Within 5%", "Covers", "Over 10% off, unwarned", "Warned", "Margin", "Cost")
    for load in under_load():
        report(f"jitbench, {load}", RUNS, "cycles", lambda: measure(KERNELS))
        report(
            f"Google Benchmark, {load}", PEER_RUNS, "cpu_time",
            lambda: json.loads(run(peer, "--benchmark_format=json")),
        )
