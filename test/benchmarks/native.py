#!/usr/bin/env python3
"""The same kernels under jitbench and in a native program.

The native side uses <jitbench/timeit.h>, so that only the linking differs. Each
side is built with its functions at each offset in a cache line. Noise only adds
time, so a figure is the lowest octile of the rounds at one offset, and the
table gives the geometric mean over the offsets.
"""

import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, quantiles

from common import COMPILE, HERE, JITBENCH, by_name, measure, row, run

ROUNDS = 25
KERNELS = HERE / "kernels.cpp"
OFFSETS = [
    ["-falign-functions=64", f"-fpatchable-function-entry={skip},{skip}"]
    for skip in (0, 16, 32, 48)
]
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
cycles = defaultdict(list)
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
        run(*COMPILE, *flags, "-I", include, source, *libraries, "-o", program)
    for _ in range(ROUNDS):
        for flags, program in zip(OFFSETS, programs):
            for name in names:
                report = measure(KERNELS, *flags, "--samples=24", f"--filter=^{name}$")
                ours = by_name(report["benchmarks"], "cycles")[name]
                cycles[name, "jit", program].append(ours)
                cycles[name, "native", program].append(float(run(program, name)))

row("Kernel", "Native cycles", "jitbench cycles", "Ratio", "Within target")
for name in names:
    native, jit = (
        geometric_mean(quantiles(cycles[name, side, one], n=8)[0] for one in programs)
        for side in ("native", "jit")
    )
    within = "yes" if abs(jit - native) <= max(0.03 * native, 1) else "no"
    row(name, f"{native:.1f}", f"{jit:.1f}", f"{jit / native:.3f}", within)
