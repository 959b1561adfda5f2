#!/usr/bin/env python3
"""Modelled cache misses beside Cachegrind's, at the same geometry."""

import tempfile
from pathlib import Path

from common import COMPILE, HERE, JITBENCH, measure, row, run, seconds

KERNELS = HERE / "misses.cpp"
NAMES = (
    "sort sum search tree_find hash_find list_walk scatter transpose multiply sieve"
).split()
GEOMETRY = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"]


def cachegrind(program: Path, *words: object) -> tuple[int, int, float]:
    """Gives the misses of both levels in one run, and the seconds that it took."""
    out = program.with_suffix(".out")
    tool = ["valgrind", "--tool=cachegrind", "--cache-sim=yes", *GEOMETRY]
    took = seconds(*tool, f"--cachegrind-out-file={out}", program, *words)
    lines = dict(line.split(":", 1) for line in out.open() if ":" in line)
    total = dict(zip(lines["events"].split(), map(int, lines["summary"].split())))
    return total["D1mr"] + total["D1mw"], total["DLmr"] + total["DLmw"], took


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "native"
        source = program.with_suffix(".cpp")
        source.write_text(
            f'#include "{KERNELS}"\n'
            f"unsigned (*volatile all[])() = {{{', '.join(NAMES)}}};\n"
            "int main(int, char **words) {\n"
            "  for (int n = atoi(words[2]); n; --n) all[atoi(words[1])]();\n"
            "}\n"
        )
        run(*COMPILE, source, "-o", program)
        row("Kernel", "L1", "Cachegrind", "Last level", "Cachegrind", "Seconds", "Its")
        for index, name in enumerate(NAMES):
            before, after = (cachegrind(program, index, calls) for calls in (2, 3))
            plain = [KERNELS, f"--filter=^{name}$", "--samples=1"]
            gate = [*plain, "--expect", f"{name} >= 0 l1-misses"]
            found = measure(*gate)["benchmarks"][0]["modelled"]
            added = seconds(JITBENCH, *gate) - seconds(JITBENCH, *plain)
            row(
                name,
                *(f"{found['l1_misses']:,.0f}", f"{after[0] - before[0]:,}"),
                *(f"{found['ll_misses']:,.0f}", f"{after[1] - before[1]:,}"),
                *(f"{added:.1f}", f"{before[2]:.1f}"),
            )


if __name__ == "__main__":
    main()
