// Each fault fails its own benchmark, and no other.
// RUN: %exits 3 %quick %s --timeout=%if emulated %{15s%} %else %{2s%} --memory-limit=200M | FileCheck %s -DTIMEOUT=%if emulated %{15.0%} %else %{2.00%}
// CHECK: before {{.*}} 3 ×
// CHECK: closes {{.*}} 3 ×
// CHECK-NEXT: floods {{.*}} 3 ×
// CHECK-NEXT: reads {{.*}} 3 ×
// CHECK-NEXT: forks {{.*}} 3 ×
// CHECK-NEXT: disturbs {{.*}} 3 ×
// CHECK-NEXT: after {{.*}} 3 ×
#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <sys/single_threaded.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

volatile int zero;
int *volatile null;
char *volatile kept;
bool disturbed;
[[gnu::noinline]] int deeper() { volatile int frame[64] = {}; return zero ? 0 : deeper() + frame[1]; }

int before() { return zero; }
// CHECK: 'segfaults' crashed with SIGSEGV {{.*}} at address 0x0
// CHECK-NEXT: #0 segfaults{{.*}} at {{.*}}crashes.cpp:[[@LINE+1]]
void segfaults() { *null = 1; }
// CHECK: 'divides' crashed with SIGFPE
#ifdef __aarch64__ // It divides by zero without a fault.
int divides() { return std::raise(SIGFPE); }
#else
int divides(int x = 5) { return x / zero; }
#endif
// CHECK: 'overflows' crashed with SIGSEGV (stack overflow)
int overflows() { return deeper(); }
// CHECK: 'throws' threw an uncaught exception, std::range_error: too far
void throws() { throw std::range_error("too far"); }
// CHECK: 'asserts' crashed with SIGABRT
// CHECK: Assertion `zero' failed
void asserts() { assert(zero); }
// CHECK: 'exits' called exit with status 0
void exits() { std::exit(0); }
// CHECK: 'hangs' timed out after the [[TIMEOUT]] s
// CHECK-NEXT: crashes.cpp:[[@LINE+1]]
void hangs() { while (!zero) {} }
// CHECK: 'hoards' used more memory than the 200 MiB
void hoards() { for (;;) std::memset(kept = new char[1 << 20], 1, 1 << 20); }
// CHECK: 'bad_input' threw {{.*}} in start-up code
int bad_input(int x = std::stoi("?")) { return x * x; }

void closes() { for (int fd = 0; fd < 1024; ++fd) close(fd); }
void floods() { for (int i = 0; i < 2000; ++i) std::fputs("a long line of no interest\n", i % 2 ? stdout : stderr); }
int reads() { return std::getchar(); }
void forks() { if (pid_t child = fork()) waitpid(child, nullptr, 0); }
void disturbs() { disturbed = true; std::thread([] {}).join(); }
void after() { if (disturbed || !__libc_single_threaded) std::abort(); }
