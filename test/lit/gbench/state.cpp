// This file has no main.
// RUN: %exits 3 %quick %s -o %t.json | FileCheck %s
// CHECK: 'fails' gave up: no disk
// CHECK: 'leaves' gave up: returned before its loop had ended
// CHECK: 'skips' was skipped: not today
// CHECK: sized {{.*}} O(N) in N
// RUN: %json < %t.json 'near(b["manual/manual_time"]["time_ns"], 2500, 1e-6)' \
// RUN:   'b["manual/manual_time"]["label"] == "by hand"' 'b["paused"]["time_ns"] < 3e5' \
// RUN:   'all(near(b["manual/manual_time"]["counters"][k], v, 1e-6) for k, v in dict(bytes_per_second=4e6, plain=7, each=2, rate=4e5, period=2.5e-6).items())' \
// RUN:   'b["threaded/threads:3"]["counters"] == dict(sum=3, mean=1)' 'b["fixed/iterations:7"]["iterations"] == 7' \
// RUN:   'all(b[n]["status"] == "ok" for n in ["batched", "set_up_once", "hooked"])' \
// RUN:   'b["sleeps"]["cpu_ns"] < b["sleeps"]["time_ns"] / 2'

// One entry a benchmark, or with repetitions enough for compare.py's U test.
// RUN: jitbench %s --benchmark_filter=^sleeps --benchmark_format=json --benchmark_min_time=3x | %json \
// RUN:   'len(top["benchmarks"]) == 1' 'b["sleeps"]["time_unit"] == "ms"' '1 <= b["sleeps"]["real_time"] < 500'
// RUN: %quick %s --benchmark_filter=batched --benchmark_repetitions=9 --benchmark_out=%t.a
// RUN: %quick %s --benchmark_filter=batched --benchmark_repetitions=9 --benchmark_out=%t.b --benchmark_out_format=json
// RUN: %if compare-py %{ /usr/bin/python3 /usr/share/benchmark/compare.py --no-color benchmarks %t.a %t.b | grep 'batched_pvalue .* U Test, Repetitions: 9 vs 9' %}

// RUN: %exits 1 jitbench %s --filter='^sized/1/|^sized/9/' --baseline=sized/1/manual_time --fail-if-slower=5% | grep 'is slower than sized/1/manual_time: 9.000'
#include <benchmark/benchmark.h>
#include <cstdlib>
#include <unistd.h>
using benchmark::Counter;
using benchmark::State;

static void require(bool holds) { if (!holds) std::abort(); }

static void manual(State &state) {
  for (auto _ : state) state.SetIterationTime(2.5e-6);
  state.SetLabel("by hand");
  state.SetBytesProcessed(10 * state.iterations());
  state.counters["plain"] = 7;
  state.counters["each"] = Counter(2.0 * state.iterations(), Counter::kAvgIterations);
  state.counters["rate"] = Counter(1, Counter::kIsIterationInvariantRate);
  state.counters["period"] = Counter(1, Counter::kIsIterationInvariantRate | Counter::kInvert);
}
BENCHMARK(manual)->UseManualTime();

static void paused(State &state) {
  for (auto _ : state) { state.PauseTiming(); usleep(1000); state.ResumeTiming(); }
}
BENCHMARK(paused);

static void sleeps(State &state) { while (state.KeepRunning()) usleep(1000); }
BENCHMARK(sleeps)->Unit(benchmark::kMillisecond);

static void batched(State &state) {
  long done = 0;
  while (state.KeepRunningBatch(10)) for (int i = 0; i < 10; ++i) benchmark::DoNotOptimize(++done);
  require(done == state.iterations());
}
BENCHMARK(batched);

static void set_up_once(State &state) {
  static int calls;
  require(++calls == 1);
  for (auto _ : state) benchmark::DoNotOptimize(calls);
}
BENCHMARK(set_up_once);

static void fixed(State &state) {
  static int runs;
  require(++runs == 1);
  int done = 0;
  for (auto _ : state) benchmark::DoNotOptimize(++done);
  require(done == 7);
}
BENCHMARK(fixed)->Iterations(7);

static void threaded(State &state) {
  for (auto _ : state) benchmark::ClobberMemory();
  state.counters["sum"] = state.thread_index();
  state.counters["mean"] = Counter(state.thread_index(), Counter::kAvgThreads);
}
BENCHMARK(threaded)->Threads(3);

static bool ready;
static void hooked(State &state) { for (auto _ : state) require(ready); }
BENCHMARK(hooked)->Setup([](const State &) { ready = true; })->Teardown([](const State &) { ready = false; });

static void sized(State &state) {
  for (auto _ : state) state.SetIterationTime(1e-6 * state.range(0));
  state.SetComplexityN(state.range(0));
}
BENCHMARK(sized)->DenseRange(1, 9, 4)->UseManualTime()->Complexity();

static void fails(State &state) { for (auto _ : state) { state.SkipWithError("no disk"); break; } }
BENCHMARK(fails);
static void leaves(State &) {}
BENCHMARK(leaves);
static void skips(State &state) { state.SkipWithMessage("not today"); }
BENCHMARK(skips);
