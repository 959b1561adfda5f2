// Kernels that lean on linking: library calls, thread-locals and unwinding.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

// Moves the blocks that follow within their cache lines.
const char *skip = std::getenv("HEAP_SKIP");
void *padding = std::malloc(4096 + (skip ? std::atoi(skip) : 0));

struct Shape {
  virtual int sides() const = 0;
};
struct Square : Shape {
  int sides() const override { return 4; }
};
Square square;
Shape *shape = &square;
double angle = 0.7;
int key = 37;
// In one object, since a copy's speed depends on the distance between the two.
struct alignas(4096) {
  char text[1024] = "a text of some length, to be measured and copied";
  char target[1024] = "";
} page;
std::size_t size = 200;
auto owner = std::make_shared<int>(1);
thread_local int calls;
std::mutex mutex;
template <class Map> Map filled() {
  Map map;
  for (int i = 0; i < 100; ++i)
    map[i] = i;
  return map;
}
auto tree = filled<std::map<int, int>>();
auto table = filled<std::unordered_map<int, int>>();

// Out of line, so that both sides run the same machine code.
#define KERNEL [[gnu::noinline]] auto
KERNEL libm_sin() { return std::sin(angle); }
KERNEL libm_pow() { return std::pow(angle, 1.3); }
KERNEL libc_strlen() { return std::strlen(page.text); }
KERNEL libc_memcpy() { return std::memcpy(page.target, page.text, size); }
KERNEL libc_snprintf() { return std::snprintf(page.target, size, "%d", key); }
KERNEL allocation() {
  auto block = std::make_unique<char[]>(size);
  asm volatile("" : : "r"(block.get()));
}
KERNEL vector_growth() {
  std::vector<int> v;
  for (int i = 0; i < key; ++i)
    v.push_back(i);
  return v.back();
}
KERNEL map_find() { return tree.find(key)->second; }
KERNEL hash_find() { return table.find(key)->second; }
KERNEL virtual_call() { return shape->sides() + 1; }
KERNEL shared_copy() {
  auto copy = owner;
  asm volatile("" ::: "memory");
  return *copy;
}
KERNEL thread_local_add() { return ++calls; }
KERNEL mutex_lock() { std::lock_guard guard(mutex); }
KERNEL exception() {
  try {
    throw std::range_error("x");
  } catch (const std::exception &e) {
    return *e.what();
  }
}
