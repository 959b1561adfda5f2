#!/usr/bin/env python3
"""The same kernels under jitbench and in a native program.

The native side uses <jitbench/timeit.h>, so that only the linking differs. Both
sides run at each position: every offset of the code in a cache line, with every
offset of the heap. Load comes and goes, so they run in pairs on one CPU. A figure
is the median at one position, and then the geometric mean over the positions.
"""

import os
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import geometric_mean, median

from common import COMPILE, HERE, JITBENCH, by_name, measure, row, run

ROUNDS = 11
SKIPS = 0, 16, 32, 48
KERNELS = HERE / "kernels.cpp"
OFFSETS = [
    ["-falign-functions=64", f"-fpatchable-function-entry={skip},{skip}"]
    for skip in SKIPS
]
# As jitbench binds. A stub that has once jumped to the lazy resolver has two
# targets, which some processors predict more slowly.
EAGER = "-Wl,-z,now"
PROGRAM = """#include "%s"
#include <jitbench/timeit.h>
template <class F> void report(F call) {
  auto result = jitbench::timeit(call, {.Warmups = 4, .Samples = 24,
      .Method = jitbench::Compensation::Marginal, .BatchSeconds = 125e-6});
  std::printf("%%f", result.Details.Cycles);
}
int main(int, char **argv) { %s }
"""

names = run(JITBENCH, "--list", KERNELS).split()
built = Path(JITBENCH).parents[1] / "lib"
parts = ("Timeit", "Measure", "Stats", "Core")
libraries = [built / f"libjitbench{part}.a" for part in parts]
pairs: dict[str, dict[object, list[tuple[float, float]]]]
pairs = {name: defaultdict(list) for name in names}
with tempfile.TemporaryDirectory() as folder:
    source = Path(folder, "native.cpp")
    calls = "".join(
        f'if (!std::strcmp(argv[1], "{name}")) report([] {{ return {name}(); }});'
        for name in names
    )
    source.write_text(PROGRAM % (KERNELS, calls))
    include = HERE.parents[1] / "include"
    programs = [Path(folder, str(index)) for index in range(len(OFFSETS))]
    for flags, program in zip(OFFSETS, programs):
        run(*COMPILE, *flags, "-I", include, source, *libraries, EAGER, "-o", program)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    builds = list(zip(OFFSETS, programs))
    for _, (flags, program), skip, name in product(range(ROUNDS), builds, SKIPS, names):
        os.environ["HEAP_SKIP"] = f"{skip:02}"
        report = measure(KERNELS, *flags, "--samples=24", f"--filter=^{name}$")
        ours = by_name(report["benchmarks"], "cycles")[name]
        pairs[name][program, skip].append((float(run(program, name)), ours))

row("Kernel", "Native cycles", "Ratio", "Within target")
for name in names:
    positions = pairs[name].values()
    native = geometric_mean(median(old for old, _ in at) for at in positions)
    ratio = geometric_mean(median(new / old for old, new in at) for at in positions)
    within = abs(ratio - 1) <= max(0.03, 1 / native)
    row(name, f"{native:.1f}", f"{ratio:.3f}", "yes" if within else "no")
