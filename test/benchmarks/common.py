"""What the benchmarks share."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
JITBENCH = os.environ.get("JITBENCH", str(HERE.parents[1] / "build/bin/jitbench"))
CACHE = (HERE.parents[1] / "build/CMakeCache.txt").read_text()
TOOLS = CACHE.split("JITBENCH_LLVM_TOOLS:INTERNAL=")[1].splitlines()[0]
COMPILE = [f"{TOOLS}/clang++", "-O2", "-std=gnu++20"]
# Flags that put every function at one offset in a cache line.
SKIPS = 0, 16, 32, 48
OFFSETS = [
    ["-falign-functions=64", f"-fpatchable-function-entry={skip},{skip}"]
    for skip in SKIPS
]


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def seconds(*command: object) -> float:
    start = time.monotonic()
    run(*command)
    return time.monotonic() - start


def measure(*arguments: object) -> Any:
    return json.loads(run(JITBENCH, "--format=json", *arguments))


def by_name(records: Any, figure: str) -> dict[str, float]:
    return {record["name"]: record[figure] for record in records}


def wrap_for_google(snippet: Path, names: list[str], program: Path) -> list[object]:
    """Gives the command that builds `program`, with a loop around each name."""
    source = program.with_suffix(".cpp")
    source.write_text(
        f'#include <benchmark/benchmark.h>\n#include "{snippet}"\n'
        "template <auto F> void wrapped(benchmark::State &state) {\n"
        "  for (auto _ : state)\n"
        "    if constexpr (std::is_void_v<decltype(F())>) {\n"
        "      F();\n"
        "      benchmark::ClobberMemory();\n"
        "    } else benchmark::DoNotOptimize(F());\n"
        "}\n"
        + "".join(f'BENCHMARK(wrapped<{name}>)->Name("{name}");\n' for name in names)
        + "BENCHMARK_MAIN();\n"
    )
    return [*COMPILE, source, "-lbenchmark", "-o", program]


def under_load() -> Iterator[str]:
    """Gives "idle", and then "busy" while a process spins on each CPU."""
    yield "idle"
    loops = [
        subprocess.Popen(["taskset", "-c", str(cpu), "sh", "-c", "while :; do :; done"])
        for cpu in os.sched_getaffinity(0)
    ]
    try:
        yield "busy"
    finally:
        for loop in loops:
            loop.kill()


def row(*cells: object) -> None:
    print("|", " | ".join(str(cell) for cell in cells), "|", flush=True)
