#!/usr/bin/env python3
"""Whole-process time beside Google Benchmark, and growth with a file's size."""

import itertools
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from common import COMPILE, JITBENCH, row, run, seconds, wrap_for_google

ROUNDS = 21
# Never repeated, or the cache would know the edited source.
EDITS = itertools.count(1)
PLAIN = "long factor = 5;\nlong work() { return factor * factor - %d; }\n"
LIBRARY = """#include <algorithm>
#include <numeric>
#include <random>
#include <vector>
auto numbers = [] {
  std::vector<int> v(1000);
  std::generate(v.begin(), v.end(), std::mt19937());
  return v;
}();
int work() { auto v = numbers; std::sort(v.begin(), v.end()); return v[9] - %d; }
"""
HEAVY = """#include <benchmark/benchmark.h>
#include <unistd.h>
static void heavy(benchmark::State &state) {
  usleep(300000);
  for (auto _ : state) benchmark::DoNotOptimize(getpid());
}
BENCHMARK(heavy)->DenseRange(1, 4);
int main() { sleep(1); benchmark::RunSpecifiedBenchmarks(); }
"""


def turnaround(folder: Path, name: str, text: str, edit: bool, cold: bool) -> None:
    snippet, peer = folder / "snippet.cpp", folder / "peer"
    snippet.write_text(text % 0)
    run(JITBENCH, snippet)
    pairs = []
    for _ in range(ROUNDS):
        snippet.write_text(text % (next(EDITS) if edit else 0))
        if cold:
            run(JITBENCH, "--clear-cache")
        theirs = seconds(*wrap_for_google(snippet, ["work"], peer)) + seconds(peer)
        pairs.append((seconds(JITBENCH, snippet), theirs))
    ratio = median(theirs / ours for ours, theirs in pairs)
    own, peers = zip(*pairs)
    row(
        name, f"{median(own):.2f} s", f"{ratio:.1f}",
        f"{min(own):.2f} s", f"{min(peers) / min(own):.1f}",
    )


def resident_kib(pid: str) -> int:
    """With all descendants. A page that they share counts once."""
    try:
        figures = Path(f"/proc/{pid}/smaps_rollup").read_text()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        own = int(figures.split("Pss:")[1].split()[0])
    except (OSError, IndexError):
        return 0
    return own + sum(map(resident_kib, children))


def scale(folder: Path, count: int) -> None:
    snippet = folder / "many.cpp"
    snippet.write_text("".join(
        f"long f{n}(long x = 3) {{ return x * x + {n}; }}\n" for n in range(count)
    ))
    command = [JITBENCH, "--no-cache", str(snippet)]
    took = median(seconds(*command) for _ in range(3))
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_kib(str(process.pid)))
            time.sleep(0.002)
    row(count, f"{took:.2f} s", f"{peak / 1024:.0f} MiB")


with tempfile.TemporaryDirectory() as made:
    place = Path(made)
    os.environ["XDG_CACHE_HOME"] = made
    row("Situation", "Median", "Times faster", "Quickest", "Times faster")
    turnaround(place, "No includes, empty cache", PLAIN, True, True)
    turnaround(place, "Standard library, empty cache", LIBRARY, True, True)
    turnaround(place, "After an edit to its body", LIBRARY, True, False)
    turnaround(place, "Unchanged", LIBRARY, False, False)

    source, program = place / "heavy.cpp", place / "heavy"
    source.write_text(HEAVY)
    real = seconds(*COMPILE, source, "-lbenchmark", "-o", program) + seconds(program)
    own = seconds(JITBENCH, source)
    row("Heavy set-up", f"{own:.1f} s", f"{real / own:.1f}", "", "")

    row("Benchmarks", "Time", "Peak memory")
    for size in 1, 100, 1000:
        scale(place, size)
