// RUN: %as-native %s
// RUN: %as-native %s -O0 -fPIC
// RUN: %as-native %s -stdlib=libc++
// RUN: %as-native %s -static-libstdc++ -static-libgcc
// AArch64 has no large model for position-independent code.
// RUN: %if x86_64 %{ %as-native %s -mcmodel=large %}
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <stdexcept>
#include <string>
#include <thread>
#include <typeinfo>

struct Own : std::runtime_error { using runtime_error::runtime_error; };
struct Guard { ~Guard() { std::puts("unwound"); } };

int main() {
  try { Guard guard; std::stoi("x"); } catch (const std::logic_error &e) { std::puts(typeid(e).name()); }
  try {
    int pair[2] = {};
    std::qsort(pair, 2, sizeof(int), [](const void *, const void *) -> int { throw Own("through libc"); });
  } catch (const std::exception &e) { std::printf("%s %d\n", e.what(), !!dynamic_cast<const Own *>(&e)); }
  std::exception_ptr carried;
  std::thread([&] { try { throw 42; } catch (...) { carried = std::current_exception(); } }).join();
  try { std::rethrow_exception(carried); } catch (int n) { std::printf("%d\n", n); }
  static std::jmp_buf back;
  if (!setjmp(back)) std::longjmp(back, 1);
  std::puts("done");
}
