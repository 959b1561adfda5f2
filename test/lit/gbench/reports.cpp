// The JSON has what the original's has.
// RUN: jitbench %s --samples=3 --benchmark_context=who=me --benchmark_time_unit=us -o %t.json --benchmark_out=%t.gbench | FileCheck %s --implicit-check-not=[no-work]
// RUN: %json < %t.gbench 'top["context"]["who"] == "me"' 'top["context"]["build"] == "test"' \
// RUN:   'top["context"]["num_cpus"] > 0' 'type(top["context"]["caches"]) is list' \
// RUN:   'b["manual/manual_time"]["real_time"] == 5000' 'b["manual/manual_time"]["cpu_time"] < 500' \
// RUN:   'b["sleeps"]["cpu_time"] < b["sleeps"]["real_time"] / 2' \
// RUN:   'b["delegates/process_time"]["cpu_time"] > 3 * b["delegates"]["cpu_time"]' \
// RUN:   'b["counts/repeats:3_mean"]["three"] == 3' 'b["counts/repeats:3_stddev"]["process"] > 0' \
// RUN:   'b["counts/repeats:3_cv"]["aggregate_unit"] == "percentage"' 'b["counts/repeats:3_size"]["three"] == 3' \
// RUN:   'near(b["counts/repeats:3_most"]["real_time"], max(one["real_time"] for one in top["benchmarks"] if one["name"] == "counts/repeats:3"), 1e-9)' \
// RUN:   'b["grows_BigO"]["big_o"] == "N^2"' 'near(b["grows_BigO"]["real_coefficient"], 2, 1e-6)' 'b["grows_RMS"]["rms"] < 2' \
// RUN:   'b["runner/threads:2"]["ran"] == 2'
// RUN: jitbench %t.json --format=gbench | diff - %t.gbench
// CHECK: 'folds' does no work: the optimizer left its loop empty [no-work]
// CHECK-NEXT: benchmark::DoNotOptimize
// CHECK: note: jitbench never calls the program's reporter or memory manager

// RUN: env BENCHMARK_FILTER=counts jitbench %s --benchmark_dry_run --benchmark_report_aggregates_only=true \
// RUN:   --benchmark_color=no --v=2 --benchmark_format=json --benchmark_out=%t.txt --benchmark_out_format=console \
// RUN:   | %json 'all(one["run_type"] == "aggregate" and "counts" in one["name"] for one in b.values())'
// RUN: grep 'without effect in jitbench: --benchmark_color, --v' %t.txt
// RUN: %exits 2 jitbench %s --benchmark_colour=no | grep "none of Google Benchmark's options"
// RUN: %quick %s --filter=counts --asm -stdlib=libc++ | FileCheck %s --check-prefix=ASM
// ASM: counts/repeats:3: assembly
// ASM: {{i?mul}}
#include <benchmark/benchmark_api.h>
#include <benchmark/managers.h>
#include <benchmark/registration.h>
#include <benchmark/reporter.h>
#include <benchmark/utils.h>
#include <thread>
#include <unistd.h>
using benchmark::State;

void manual(State &state) { for (auto _ : state) state.SetIterationTime(0.005); }
BENCHMARK(manual)->UseManualTime();

void sleeps(State &state) {
  for (auto _ : state) {
    { benchmark::ScopedPauseTiming paused(state); }
    usleep(2000);
  }
}
BENCHMARK(sleeps);

void delegates(State &state) {
  for (auto _ : state)
    std::thread([] { for (int i = 0; i < 9'000'000; ++i) benchmark::ClobberMemory(); }).join();
}
BENCHMARK(delegates);
BENCHMARK(delegates)->MeasureProcessCPUTime();

void counts(State &state) {
  unsigned x = 3;
  for (auto _ : state) benchmark::DoNotOptimize(x *= x);
  state.counters["three"] = 3;
  state.counters["process"] = getpid();
}
using Values = const std::vector<double> &;
BENCHMARK(counts)->Repetitions(3)
    ->ComputeStatistics("most", [](Values v) { return *std::max_element(v.begin(), v.end()); })
    ->ComputeStatistics("size", [](Values v) -> double { return v.size(); }, benchmark::kPercentage);

void grows(State &state) {
  for (auto _ : state) state.SetIterationTime(2e-6 * state.range(0) * state.range(0));
  state.SetComplexityN(state.range(0));
}
BENCHMARK(grows)->Range(8, 64)->UseManualTime()->Complexity(benchmark::oNSquared);

int ran;
struct Runner : benchmark::ThreadRunnerBase {
  void RunThreads(const std::function<void(int)> &body) override {
    ran = 1;
    std::thread other(body, 1);
    body(0);
    other.join();
  }
};
void runner(State &state) {
  for (int x = 1; auto _ : state) benchmark::DoNotOptimize(x *= 3);
  state.counters["ran"] = ran;
}
BENCHMARK(runner)->Threads(2)->ThreadRunner([](int) { return std::make_unique<Runner>(); });

void folds(State &state) { for (int x = 0; auto _ : state) x += 2; }
BENCHMARK(folds);

struct Reporter : benchmark::ConsoleReporter {
  void ReportRuns(const std::vector<Run> &runs) override { GetOutputStream().flush(); ConsoleReporter::ReportRuns(runs); }
} reporter;
struct Manager : benchmark::MemoryManager {
  void Start() override {}
  void Stop(Result &result) override { result.num_allocs = benchmark::CPUInfo::Get().num_cpus; }
} manager;

int main() {
  benchmark::AddCustomContext("build", "test");
  benchmark::RegisterMemoryManager(&manager);
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
