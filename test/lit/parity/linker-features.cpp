// RUN: %as-native %s
// RUN: %as-native %s -O0
// RUN: %as-native %s -fPIC
// RUN: %as-native %s -g -fno-plt -fstack-protector-all %if aarch64 %{-mbranch-protection=standard%} %else %{-fcf-protection%}
// RUN: %as-native %s -fno-pie -no-pie
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

extern "C" [[gnu::weak]] int absent();
[[gnu::weak]] int fallback() { return 5; }
extern "C" int original() { return 6; }
extern "C" [[gnu::alias("original")]] int aliased();

#ifdef __aarch64__
asm(".text\n.globl from_assembly\nfrom_assembly: mov w0, #9\n ret\n");
#else
asm(".text\n.globl from_assembly\nfrom_assembly: movl $9, %eax\n ret\n");
#endif
extern "C" int from_assembly();

[[gnu::section("entries"), gnu::used]] const int one = 1;
[[gnu::section("entries"), gnu::used]] const int two = 2;
extern "C" const int __start_entries[], __stop_entries[];

static int chosen() { return 11; }
extern "C" void *resolve() { return reinterpret_cast<void *>(chosen); }
[[gnu::ifunc("resolve")]] int indirect();
#ifdef __aarch64__
// With libgcc 12, not even a native link can choose between versions.
int cloned(int x) { return x + 1; }
int versioned() { return 1; }
#else
[[gnu::target_clones("avx2", "default")]] int cloned(int x) { return x + 1; }
[[gnu::target("default")]] int versioned() { return 1; }
[[gnu::target("sse4.2")]] int versioned() { return 2; }
#endif

alignas(1 << 16) char wide[100] = "wide";
char large[600 << 20];
int (*volatile pointer)() = indirect;
double (*volatile library)(double) = std::cos;

int main() {
  large[sizeof large - 1] = 3;
  asm volatile("" : : "r"(large) : "memory");
  int sum = !!dlsym(RTLD_NEXT, "puts");
  for (const int *at = __start_entries; at != __stop_entries; ++at) sum += *at;
  std::printf("%d %d %d %d %d\n", !absent, fallback(), aliased(), from_assembly(), sum);
  std::printf("%d %d %d %d\n", indirect(), pointer(), cloned(1), versioned());
  std::fprintf(stdout, "%s %d %d %g %d\n", wide, int(reinterpret_cast<std::uintptr_t>(wide) % (1 << 16)),
               large[sizeof large - 1], library(0), !!environ[0]);
}
