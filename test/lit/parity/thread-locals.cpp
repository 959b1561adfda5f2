// Thread-local storage in every shape and code model.
// RUN: %as-native %s
// RUN: %as-native %s -fPIC
// RUN: %as-native %s -O0
// RUN: %as-native %s -O0 -fPIC
// RUN: %if x86_64 %{ %as-native %s -fPIC -mtls-dialect=gnu2 %}
// RUN: %as-native %s -fPIC -fno-plt
// RUN: %as-native %s -ftls-model=initial-exec
// RUN: %as-native %s -stdlib=libc++
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <future>
#include <mutex>
#include <string>
#include <thread>

struct Loud {
  std::string text = "first";
  ~Loud() { std::printf("end of %s\n", text.c_str()); }
};
thread_local Loud loud;
thread_local int seeded = 7;
static thread_local long zeroed[1 << 17];
alignas(256) thread_local char aligned = 'a';
template <int N> inline thread_local int shared = N;

void report(const char *who) {
  static thread_local int calls = 10;
  errno = ++calls;
  std::printf("%s %d %ld %c %d %d %d\n", who, seeded++, zeroed[99999]++, aligned,
              int(reinterpret_cast<std::uintptr_t>(&aligned) % 256), shared<3>++, errno);
}

int main() {
  report("main");
  std::thread([] { loud.text = "second"; report("thread"); }).join();
  report(loud.text.c_str());
  std::once_flag flag;
  std::call_once(flag, report, "once");
  std::async(std::launch::async, report, "async").get();
}
