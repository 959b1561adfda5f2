#!/usr/bin/env python3
"""The same code under jitbench and in a native program.

Give `linking` or `loops` to print one table only.
"""

import math
import os
import sys
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import geometric_mean, median

from common import COMPILE, HERE, JITBENCH, OFFSETS, SKIPS, by_name, measure, row, run

ROUNDS = 11
KERNELS, SMALL = HERE / "kernels.cpp", HERE / "small.cpp"
PLAIN_LOOP = HERE / "plain-loop.cpp"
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


def linking(folder: Path) -> None:
    """The native side uses <jitbench/timeit.h>, so that only the linking differs.

    Both sides run at every offset of the code in a cache line, with every offset
    of the heap. Load comes and goes, so they run in pairs on one CPU.
    """
    names = run(JITBENCH, "--list", KERNELS).split()
    built = Path(JITBENCH).parents[1] / "lib"
    parts = ("Timeit", "Measure", "Stats", "Core")
    libraries = [built / f"libjitbench{part}.a" for part in parts]
    pairs: dict[str, dict[object, list[tuple[float, float]]]]
    pairs = {name: defaultdict(list) for name in names}
    source = folder / "native.cpp"
    calls = "".join(
        f'if (!std::strcmp(argv[1], "{name}")) report([] {{ return {name}(); }});'
        for name in names
    )
    source.write_text(PROGRAM % (KERNELS, calls))
    include = HERE.parents[1] / "include"
    builds = [(flags, folder / str(index)) for index, flags in enumerate(OFFSETS)]
    for flags, program in builds:
        run(*COMPILE, *flags, "-I", include, source, *libraries, EAGER, "-o", program)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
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


def loops(folder: Path) -> None:
    """A default run beside a plain loop at each offset in a cache line."""
    runs = [by_name(measure(SMALL)["benchmarks"], "cycles") for _ in range(5)]
    bodies = "-DBODIES=" + ",".join(runs[0])
    programs = [folder / f"loop{skip}" for skip in SKIPS]
    for flags, program in zip(OFFSETS, programs):
        run(*COMPILE, *flags, bodies, PLAIN_LOOP, "-o", program)
    # Contention lasts for seconds, so the tries of one loop lie far apart.
    best: dict[tuple[int, Path], float] = defaultdict(lambda: math.inf)
    for _, index, program in product(range(5), range(len(runs[0])), programs):
        best[index, program] = min(best[index, program], float(run(program, index)))
    row("Body", "Native cycles", "jitbench", "Within target")
    for index, name in enumerate(runs[0]):
        natives = [best[index, program] for program in programs]
        low, high = min(natives), max(natives)
        ours, slack = median(one[name] for one in runs), max(0.05 * low, 0.5)
        verdict = "yes" if abs(ours - median(natives)) <= slack else "no"
        if high - low > slack:
            verdict = "native loops disagree"
        row(name, f"{low:.2f} … {high:.2f}", f"{ours:.2f}", verdict)


with tempfile.TemporaryDirectory() as made:
    for table in loops, linking:
        if table.__name__ in sys.argv or len(sys.argv) == 1:
            table(Path(made))
