// RUN: %exits 3 %quick %s > %t
// RUN: FileCheck %s --check-prefixes=CHECK,%if aarch64 %{ARM%} %else %{X86%} < %t
// No processor that is made today has XOP.
// RUN: %if x86_64 %{ jitbench --print-features | grep -w xop || FileCheck %s --check-prefix=XOP < %t %}
// RUN: %if aarch64 %{ jitbench --print-features | grep -w sve || FileCheck %s --check-prefix=SVE < %t %}
// XOP: 'rotate' crashed with SIGILL{{.*}}: 'vprotb %xmm0, %xmm0, %xmm0' needs xop, which this processor lacks
// SVE: 'rotate' crashed with SIGILL{{.*}}: 'ptrue p0.b' needs sve, which this processor lacks
// X86: 'trap' crashed with SIGILL{{.*}}: 'ud2' is a trap
// ARM: 'trap' crashed with SIGTRAP
// CHECK: 'noise' crashed with SIGILL{{.*}}: the bytes there are no instruction
#ifdef __aarch64__
void rotate() { asm volatile(".inst 0x2518e3e0"); }
void trap() { __builtin_trap(); }
void noise() { asm volatile(".inst 0xffffffff"); }
#else
void rotate() { asm volatile("vprotb %xmm0, %xmm0, %xmm0"); }
void trap() { __builtin_trap(); }
void noise() { asm volatile(".byte 0x06"); }
#endif
