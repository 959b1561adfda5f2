// RUN: %exits 3 %quick %s | FileCheck %s
// No processor that is made today has XOP.
// RUN: jitbench --print-features | grep -w xop || %exits 3 %quick %s --filter=rotate | FileCheck %s --check-prefix=XOP
// XOP: 'rotate' crashed with SIGILL{{.*}}: 'vprotb %xmm0, %xmm0, %xmm0' needs xop, which this processor lacks
// CHECK: 'trap' crashed with SIGILL{{.*}}: 'ud2' is a trap
// CHECK: 'noise' crashed with SIGILL{{.*}}: the bytes there are no instruction
void rotate() { asm volatile("vprotb %xmm0, %xmm0, %xmm0"); }
void trap() { __builtin_trap(); }
void noise() { asm volatile(".byte 0x06"); }
