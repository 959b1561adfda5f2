// Names are the real library's, to the letter.
// RUN: clang++ -w %s -lbenchmark -o %t && %t --benchmark_list_tests > %t.txt
// RUN: jitbench %s --benchmark_list_tests=true -lbenchmark | diff - %t.txt
// RUN: jitbench %s --list -std=c++11 -Wall -Wextra -Werror | diff - %t.txt
// RUN: jitbench %s --once --variant=g++
// RUN: %t --benchmark_list_tests '--benchmark_filter=-plain|generic' > %t.txt
// RUN: jitbench %s --list '--benchmark_filter=-plain|generic' | diff - %t.txt
#include <benchmark/benchmark.h>
#define WIDE long

static void plain(benchmark::State &state) { for (auto _ : state) state.SetIterationTime(1e-6); }
template <class... T> void generic(benchmark::State &state) { plain(state); }
static void captured(benchmark::State &state, int, const char *) { plain(state); }
static void grid(benchmark::internal::Benchmark *b) { b->Args({1, 2})->Args({3, 4}); }

BENCHMARK(plain);
BENCHMARK(plain)->Arg(5)->Arg(-1)->ArgName("n");
BENCHMARK(plain)->Range(0, 100)->Range(7, 7)->Range(8, 9)->Range(-70, 9)->Range(-100, -3);
BENCHMARK(plain)->RangeMultiplier(3)->Ranges({{1, 9}, {2, 4}})->ArgNames({"", "b"});
BENCHMARK(plain)->DenseRange(1, 10, 4)->Name("renamed");
BENCHMARK(plain)->ArgsProduct({benchmark::CreateRange(1, 4, 2), benchmark::CreateDenseRange(0, 1, 1)});
BENCHMARK(plain)->Apply(grid)->Iterations(3)->Repetitions(2)->UseRealTime();
BENCHMARK(plain)->MinTime(0.25)->MinWarmUpTime(0.5)->MeasureProcessCPUTime()->UseManualTime();
BENCHMARK(plain)->Threads(1)->ThreadRange(3, 9)->DenseThreadRange(1, 4, 2)->ThreadPerCpu();
BENCHMARK(plain)->Name("DISABLED_never");
BENCHMARK(generic<int, char>);
BENCHMARK(generic<WIDE>);
BENCHMARK_TEMPLATE(generic, int, WIDE);
BENCHMARK_TEMPLATE1(generic, WIDE);
BENCHMARK_TEMPLATE2(generic, int, WIDE);
BENCHMARK_CAPTURE(captured, some case, 1, "x");

struct Plain : benchmark::Fixture {};
template <class... T> struct Typed : benchmark::Fixture {};
BENCHMARK_F(Plain, now)(benchmark::State &state) { plain(state); }
BENCHMARK_DEFINE_F(Plain, later)(benchmark::State &state) { plain(state); }
BENCHMARK_REGISTER_F(Plain, later)->Arg(2);
BENCHMARK_TEMPLATE_F(Typed, one, int, WIDE)(benchmark::State &state) { plain(state); }
BENCHMARK_TEMPLATE2_F(Typed, two, int, WIDE)(benchmark::State &state) { plain(state); }
BENCHMARK_TEMPLATE_DEFINE_F(Typed, three, char)(benchmark::State &state) { plain(state); }
BENCHMARK_REGISTER_F(Typed, three);

int main(int argc, char **argv) {
  benchmark::RegisterBenchmark("from main", captured, 1, "y")->Arg(1);
  benchmark::RegisterBenchmark("lambda", [argc](benchmark::State &state) { if (argc) plain(state); });
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
