// A loop that holds a single call does work, however the compiler counts its passes.
// RUN: %quick %s --variant clang= --variant gcc=g++ --time-limit=100ms | FileCheck %s --implicit-check-not=no-work
// CHECK: 'empty [clang]' does no work: {{.*}} [no-work]
// CHECK: 'empty [gcc]' does no work: {{.*}} [no-work]
#include <benchmark/benchmark.h>

[[gnu::noinline]] void spin() { for (volatile int i = 0; i < 100; i = i + 1) {} }
void calls(benchmark::State &state) { for (auto _ : state) spin(); }
BENCHMARK(calls);
void empty(benchmark::State &state) { for (auto _ : state) {} }
BENCHMARK(empty);
