// Everything that happens before and after main, in order.
// RUN: %as-native %s
// RUN: %as-native %s -O0
// RUN: %as-native %s -stdlib=libc++
#include <cstdlib>
#include <iostream>
#include <pthread.h>

struct Step {
  const char *name;
  Step(const char *name) : name(name) { std::cout << "make " << name << std::endl; }
  ~Step() { std::cout << "drop " << name << std::endl; }
};
Step plain("plain");
std::ios_base::Init streams __attribute__((init_priority(101)));
Step late __attribute__((init_priority(900)))("late");
Step early __attribute__((init_priority(200)))("early");
[[gnu::constructor(500)]] static void between() { std::puts("constructor 500"); }
[[gnu::destructor(500)]] static void closing() { std::puts("destructor 500"); }
[[gnu::destructor]] static void closingFirst() { std::puts("destructor"); }

int main(int argc, char **argv) {
  std::atexit([] { std::puts("atexit"); });
  std::at_quick_exit([] { std::puts("never"); });
  pthread_atfork(nullptr, nullptr, nullptr);
  static Step local("local");
  std::cout << argc << (argv[1] == nullptr) << std::endl;
  return 7;
}
