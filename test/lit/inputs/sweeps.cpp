// RUN: jitbench %s --once --set N=1,2 --set 'T=char,long double' --set k=5..6 --filter=show | FileCheck %s
// CHECK: 1 1 5
// CHECK-NEXT: 1 1 6
// CHECK-NEXT: 1 16 5
// CHECK-COUNT-4: {{^}}2
// A default argument sweeps only the benchmark that has it.
// RUN: jitbench %s --list --set steps=1..4*2 | FileCheck %s --check-prefix=NAMES --match-full-lines
// NAMES: show
// NAMES-NEXT: loop/steps=1
// NAMES-NEXT: loop/steps=2
// NAMES-NEXT: loop/steps=4
// RUN: jitbench %s --filter=loop --set steps=100..100000*10 --statistic=min --samples=30 | FileCheck %s --check-prefix=FIT
// FIT: loop {{.*}} O(N{{( log N)?}}) in steps {{.*}} per element at 100,000.
// RUN: %exits 2 jitbench %s --set Absent=1 | grep "named 'Absent'"
// RUN: %exits 2 jitbench %s --set N=1,oops | grep 'cannot compile with N=oops'
// RUN: %exits 2 jitbench %s --set N=1..20 --set k=1..20 | grep '256 combinations'
// RUN: %exits 2 jitbench %s --set 'N=1<<31' | grep 'does not fit the type of N'
// RUN: jitbench %s --once --function=halves --set 'M=1<<10' --set real=3 | grep -x '512 1.5'
#include <cstdio>

constexpr int N = 0;
using T = int;
void show(int k = 0) { std::printf("%d %zu %d\n", N, sizeof(T), k); }
#include <chain.h>
void loop(int steps = 1) { while (steps--) asm volatile(MULTIPLY_R11 ::: "r11", "cc"); }
#define M 2
const auto real = 1.0;
void halves() { std::printf("%d %g\n", M / 2, real / 2); }
