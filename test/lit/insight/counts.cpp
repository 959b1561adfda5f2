// Counts are exact at any length, in libraries and in threads.
// RUN: %quick %s -pthread --expect 'spin > 29999990 instructions' --expect 'spin < 30000010 instructions' \
// RUN:   --expect 'threaded > 9000000 instructions' --expect 'threaded < 9100000 instructions' \
// RUN:   --expect 'thrown > 1000 instructions' --expect 'printed > 200 instructions' --expect 'flags == 9 instructions'
// RUN: %quick %s -pthread -DPOOL --filter=pooled --expect 'pooled > 3000000 instructions'
// RUN: %quick %s --filter='spin|mix' --explain | FileCheck %s
#include <cstdio>
#include <semaphore>
#include <stdexcept>
#include <thread>

static void count_down(long rounds) {
#ifdef __aarch64__
  asm volatile("1: add x11, x11, #1\n subs %0, %0, #1\n b.ne 1b" : "+r"(rounds) : : "r11", "cc");
#else
  asm volatile("1: add $1, %%r11\n dec %0\n jnz 1b" : "+r"(rounds) : : "r11", "cc");
#endif
}

// CHECK-LABEL: spin: explanation
// CHECK:       hot loop within its inlined code
// CHECK:       cycles a call, in 10,000,000 passes
void spin() { count_down(10'000'000); }

// CHECK-LABEL: mix: explanation
// CHECK:       instructions 5 a call (branches 1, loads 2, stores 1)
int cell;
void mix() {
#ifdef __aarch64__
  asm volatile("ldr w9, [sp]\n ldr w10, [sp]\n str w9, [sp]\n b 1f\n 1: nop" : : : "x9", "x10");
#else
  asm volatile("mov %0, %%eax\n add %0, %%eax\n mov %%eax, %0\n jmp 1f\n 1: nop" : "+m"(cell) : : "eax", "cc");
#endif
}

void threaded() {
  std::jthread one(count_down, 1'000'000), other(count_down, 2'000'000);
}

// This thread is older than the first call. It spins before it sleeps, which would count for the others.
#ifdef POOL
std::binary_semaphore go{0}, done{0};
const bool started = (std::thread([] { for (;; done.release()) go.acquire(), count_down(1'000'000); }).detach(), true);
void pooled() { go.release(), done.acquire(); }
#endif

int thrown() {
  try {
    throw std::runtime_error("thrown");
  } catch (const std::exception &e) {
    return e.what()[0];
  }
}

char text[64];
int printed(double x = 1.5) { return std::snprintf(text, sizeof text, "%g", x); }

// Counting keeps the flags, the registers and the red zone, across any kind of jump.
void flags() {
#ifdef __aarch64__
  asm volatile("mov x17, #7\n adr x16, 2f\n cmp x17, #7\n b 1f\n 1: br x16\n"
               "2: b.ne 3f\n cmp x17, #7\n b.eq 4f\n 3: brk #1\n 4: nop" : : : "x16", "x17", "cc");
#else
  asm volatile("movq $7, -8(%%rsp)\n lea 2f(%%rip), %%rcx\n stc\n jmp 1f\n 1: jmp *%%rcx\n"
               "2: jnc 3f\n cmpq $7, -8(%%rsp)\n je 4f\n 3: ud2\n 4: nop" : : : "rcx", "cc");
#endif
}
