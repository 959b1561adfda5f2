// A Google Benchmark file, as it would be written for that library.
#include <benchmark/benchmark.h>
#include <string>

static void copy(benchmark::State &state) {
  std::string original(state.range(0), 'x');
  for (auto _ : state) {
    std::string copy = original;
    benchmark::DoNotOptimize(copy);
  }
  state.SetBytesProcessed(state.iterations() * state.range(0));
}
BENCHMARK(copy)->Range(8, 4096)->Complexity();

BENCHMARK_MAIN();
