// RUN: %quick %s --explain | FileCheck %s --check-prefixes=CHECK,%if aarch64 %{ARM%} %else %{X86%}
// RUN: %quick %s --asm --filter=allocates | FileCheck %s --check-prefix=ASM
// RUN: %quick %s --ir --filter=three | FileCheck %s --check-prefix=IR
// RUN: %quick %s --counters=page-faults,instructions --filter=faults --format=json | %json \
// RUN:   'near(b["faults"]["counters"]["page-faults"], 2, 0.2)' \
// RUN:   '("instructions" in b["faults"]["counters"]) != any("cannot count" in n for n in top["notes"])'
#include <sys/mman.h>
#include <vector>

float data[64];

// CHECK-LABEL: three: explanation
// CHECK: instructions 3 a call
// CHECK-NEXT: allocations 0 a call
// CHECK-NEXT: misses modelled
// CHECK: inlined yes
// CHECK: llvm-mca {{[0-9.]+}} cycles a call, with its loop
// IR: ; explain.cpp:[[@LINE+3]] void three()
// IR-NEXT: asm sideeffect "{{i?}}mul
#include <chain.h>
void three() { asm volatile(MULTIPLY_R11 MULTIPLY_R11 MULTIPLY_R11 ::: "r11", "cc"); }

// CHECK-LABEL: sum: explanation
// CHECK: inlined no
// CHECK-NEXT: hot loop in sum
// CHECK: {{addss|fadd}}
// CHECK: llvm-mca {{.*}} cycles a call, in {{[0-9]+}} passes
// X86: explain.cpp:[[@LINE+2]]: loop not vectorized: cannot prove it is safe to reorder
// ARM: explain.cpp:[[@LINE+1]]: {{loop not vectorized: cannot prove it is safe to reorder|vectorized loop}}
[[gnu::noinline]] float sum(int n = 64) { float s = 0; for (int i = 0; i < n; ++i) s += data[i]; return s; }

// CHECK-LABEL: allocates: explanation
// CHECK: allocations 1 a call, 40 bytes
// CHECK: llvm-mca no prediction, since the loop makes a call
// ASM: # explain.cpp:[[@LINE+2]] std::vector<int> allocates()
// ASM: {{callq|bl}} operator new(unsigned long)
std::vector<int> allocates() { return std::vector<int>(10); }

void faults() {
  constexpr int largest_page = 65536;
  auto *pages = static_cast<volatile char *>(mmap(nullptr, 2 * largest_page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  pages[0] = 1, pages[largest_page] = 1;
  munmap(const_cast<char *>(pages), 2 * largest_page);
}
