#!/usr/bin/env python3
"""How often comparisons are right, idle and with every core busy.

Google Benchmark's side is compare.py's U test at 5% on nine repetitions.
"""

import json
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from common import measure, row, run, under_load, wrap_for_google

RUNS, PEER_RUNS = 40, 10
SNIPPET = r"""
unsigned char data[4096];
template <int Skip> [[gnu::noinline, gnu::aligned(16)]] unsigned mix() {
  asm volatile("jmp 0f; .skip %c0; 0:" : : "i"(Skip));
  unsigned total = 0;
#pragma clang loop unroll(disable) vectorize(disable)
  for (unsigned i = 0; i < 1200; ++i) total += i ^ data[i];
  return total;
}
unsigned here() { return mix<1>(); }
unsigned moved() { return mix<33>(); }
#define CHAIN(n) asm volatile(".rept " #n "\n imul %%r11, %%r11\n .endr" ::: "r11")
void before() { CHAIN(100); }
void after() { CHAIN(101); }
"""


def ours(snippet: Path, old: str, new: str) -> list[Any]:
    found = []
    for _ in range(RUNS):
        start = time.monotonic()
        report = measure(snippet, f"--baseline={old}", f"--filter=^{new}$")
        found.append(report["comparisons"][0] | {"took": time.monotonic() - start})
    return found


def theirs(peer: Path, old: str, new: str) -> list[str]:
    verdicts = []
    for _ in range(PEER_RUNS):
        dump = peer.with_suffix(".json")
        run(
            "/usr/bin/python3", "/usr/share/benchmark/compare.py", "-d", dump,
            "filters", peer, old, new,
            "--benchmark_repetitions=9", "--benchmark_min_time=0.05",
        )
        entries = json.loads(dump.read_text())
        (tested,) = (entry for entry in entries if entry["utest"])
        change = median(one["time"] for one in tested["measurements"])
        decided = tested["utest"]["time_pvalue"] < 0.05
        verdicts.append(("slower" if change > 0 else "faster") if decided else "")
    return verdicts


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)}"


def report(load: str, snippet: Path, peer: Path) -> None:
    moved, slower = ours(snippet, "here", "moved"), ours(snippet, "before", "after")
    covered: list[bool] = []
    for runs in moved, slower:
        usual = median(one["ratio"] for one in runs)
        covered += (one["interval"][0] <= usual <= one["interval"][1] for one in runs)
    row(
        f"jitbench, {load}",
        share([one["verdict"] in ("faster", "slower") for one in moved]),
        share([one["verdict"] == "slower" and one["took"] < 1 for one in slower]),
        share(covered),
    )
    row(
        f"compare.py, {load}",
        share([bool(verdict) for verdict in theirs(peer, "here", "moved")]),
        share([verdict == "slower" for verdict in theirs(peer, "before", "after")]),
        "no interval",
    )


with tempfile.TemporaryDirectory() as folder:
    source, program = Path(folder, "snippet.cpp"), Path(folder, "peer")
    source.write_text(SNIPPET)
    run(*wrap_for_google(source, ["here", "moved", "before", "after"], program))
    row("", "False verdicts on moved code", "1% found", "Intervals that cover")
    for state in under_load():
        report(state, source, program)
