// Differences here are large, so that no noise can change an answer.
// An emulator does not keep the ratios of times.
// UNSUPPORTED: emulated
// RUN: jitbench %s --baseline=base --filter='triple|twin' --format=json | %json 'c["triple"]["verdict"] == "slower"' \
// RUN:   'near(c["triple"]["ratio"], 3, 0.2)' 'c["triple"]["baseline"] == "base"' 'c["twin"]["verdict"] == "identical"'
// DEFINE: %{two} = jitbench %s --filter='base|triple'
// RUN: %exits 1 %{two} --baseline=base --fail-if-slower=50% | FileCheck %s
// CHECK: triple is slower than base: {{[0-9.]+}} times the time ({{.*}} … {{.*}}).
// CHECK-NEXT: Gate failed: at most 50% slower: triple takes
// RUN: %{two} --baseline=triple --fail-if-slower=0.05
// RUN: %{two} --expect 'base < 0.6 * triple' --expect 'base < 1ms' --expect 'triple > 300 cycles'
// RUN: %{two} --expect 'base == 100 instructions' --expect 'instructions(triple) == 3 * instructions(base)' --expect 'base <= 0 allocations'
// RUN: %exits 1 %{two} --expect 'base < 50 cycles'
// One sample decides nothing.
// RUN: %exits 4 %{two} --samples=1 --expect 'base > 1ns'

// No gate passes by accident.
// RUN: %exits 2 %{two} --expect 'typo < 1s' | grep "names 'typo'"
// RUN: %exits 2 %{two} --expect 'base < 2 * base' | grep 'nothing to compare'
// RUN: %exits 2 %{two} --fail-if-slower=5% | grep 'nothing to compare'
// RUN: %exits 2 jitbench %s --filter=base --baseline=base | grep 'nothing to compare'
// RUN: %exits 1 jitbench %s --filter=empty --expect 'empty < 1s' | grep "'empty' does no work"
// RUN: %exits 1 jitbench %s --filter=empty --variant=-O2 --variant=-O3 --fail-if-slower=5%
// RUN: %exits 3 jitbench %s --filter=traps --expect 'traps < 1s' | grep 'Gate failed'

// RUN: %exits 1 %{two} --baseline=base --noise=99% --fail-if-slower=150%
// RUN: %exits 1 jitbench %s --filter=seldom --expect 'seldom < 50 instructions'
// RUN: %exits 2 %{two} --once --expect 'base < 1ns'

// Equal code over different data is not identical.
// RUN: %quick %s --filter=over_ --baseline=over_few --format=json | %json 'c["over_many"]["verdict"] == "slower"'
#include <chain.h>
#define CHAIN(n) asm volatile(".rept " #n "\n" MULTIPLY_R11 ".endr" ::: "r11", "cc")

void base() { CHAIN(100); }
void twin() { CHAIN(100); }
void triple() { CHAIN(300); }
void empty() {}
void traps() { __builtin_trap(); }
int few = 100, many = 400;
void over_few() { for (int i = few; i; --i) CHAIN(1); }
void over_many() { for (int i = many; i; --i) CHAIN(1); }
unsigned turn;
void seldom() { if (++turn % 8 == 0) CHAIN(800); }
