// Decided from the machine code, under either compiler.
// DEFINE: %{check} = %json 'all(("no-work" in kinds(n)) == n.startswith("idle") for n in b)'
// RUN: %quick %s --format=json | %{check}
// RUN: %quick %s --format=json -O3 -march=native | %{check}
// RUN: %quick %s --format=json -Os -fPIC | %{check}
// On AArch64, GCC copies the array anew for each call.
// RUN: %quick %s --format=json --variant=g++ '--benchmark_filter=-static_local%if aarch64 %{|array%}' | %{check}
// RUN: %quick %s --format=json -O0 --filter='empty|constant|busy' | %{check}
// RUN: %quick %s --filter=idle_empty | FileCheck %s
#include <array>
#include <cmath>
#include <cstdlib>
#include <string_view>

int counter;
static int unwritten = 3;
const int table[] = {1, 2, 3};

// CHECK: no-work.cpp:[[@LINE+2]]:6: warning: 'idle_empty' does no work{{.*}} [no-work]
// CHECK-NEXT: note: return what it computes
void idle_empty() {}
int idle_constant() { return 42; }
double idle_folded() { return std::pow(2.0, 10); }
long double idle_extended() { return 2.5L; }
long idle_summed() { long sum = 0; for (int i = 0; i < 100; ++i) sum += i; return sum; }
void idle_discarded(double x = 2) { double y = x * x; (void)y; }
void idle_elided() { std::free(std::malloc(64)); }
int idle_looked_up() { return table[1]; }
const char *idle_text() { return "text"; }
std::string_view idle_view() { return "text"; }
std::array<int, 8> idle_array() { return {1, 2, 3, 4, 5, 6, 7, 8}; }
[[gnu::noinline]] int idle_called() { return 7; }

int busy_load() { return counter; }
int busy_static() { return unwritten * 5; }
void busy_store() { counter = 1; }
void busy_increment() { ++counter; }
int busy_add(int x = 1) { return x + 1; }
int busy_negate(int x = 1) { return -x; }
double busy_product(double x = 1) { return x * x; }
void busy_nop() { asm volatile("nop"); }
#ifdef __aarch64__
void busy_yield() { asm volatile("yield"); }
#else
void busy_pause() { __builtin_ia32_pause(); }
#endif
void busy_volatile() { volatile int x = 0; x = x + 1; }
int busy_library() { return std::rand(); }
[[gnu::noinline]] int busy_called(int x = 1) { return x + 1; }
void busy_static_local(char c = 1) { static char buffer[64]; buffer[c] = c; }
