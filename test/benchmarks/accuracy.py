#!/usr/bin/env python3
"""Chains of known cost, under jitbench and under Google Benchmark."""

import json
import tempfile
from pathlib import Path
from statistics import median

from common import HERE, by_name, measure, row, run, wrap_for_google

RUNS, PEER_RUNS = 50, 5
CHAINS = HERE / "chains.cpp"


def close(reading: float, name: str) -> bool:
    truth = int(name[1:])
    return abs(reading - truth) <= max(0.03 * truth, 0.15)


ours = [by_name(measure(CHAINS)["benchmarks"], "cycles") for _ in range(RUNS)]
theirs = []
with tempfile.TemporaryDirectory() as folder:
    peer = Path(folder, "peer")
    run(*wrap_for_google(CHAINS, list(ours[0]), peer))
    for _ in range(PEER_RUNS):
        report = json.loads(run(peer, "--benchmark_format=json"))
        ns = by_name(report["benchmarks"], "real_time")
        # It reports no cycles, so its longest chain sets the scale.
        theirs.append({name: 300 * time / ns["c300"] for name, time in ns.items()})

row("True cycles", *(name[1:] for name in ours[0]), "Runs within target")
for label, runs in ("jitbench", ours), ("Google Benchmark", theirs):
    good = sum(all(close(one[name], name) for name in one) for one in runs)
    medians = (f"{median(one[name] for one in runs):.2f}" for name in runs[0])
    row(label, *medians, f"{good} of {len(runs)}")
