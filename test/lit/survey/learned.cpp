// Which benchmarks get copies of their code. Every function in `copied` does, and none in `left`.
// Each aborts if a copy computes something else than the original did.
// DEFINE: %{check} = %json 'all(one["status"] == "ok" and one["shortfall"] == "none" for one in b.values())' \
// DEFINE:   '[n for n in b if bool(b[n]["code_copies"]) != n.startswith("copied::")] == []' \
// DEFINE:   'not any(b[n]["trained_ns"] for n in b if n.startswith("left::"))'
// RUN: %quick %s --format=json | %{check}
// RUN: %quick %s --format=json -O0 --filter='filter|switch|throws|triangle' | %{check}
// RUN: %quick %s --format=json --filter='switch|throws|goto' --variant gcc=g++ | %{check}
// RUN: %quick %s --format=json --filter=filter --threads=2 | %{check}
// RUN: %quick %s --format=json --function=made_up | %json 'b["made_up"]["code_copies"]'
// RUN: %quick %s --format=json --predictor=trained --filter=copied | %json \
// RUN:   'all(one["code_copies"] is None and one["trained_ns"] is None for one in b.values())'

// Profiles and crashes name the source, whichever copy ran.
// RUN: %quick %s --filter=copied::filter --profile | grep '% .*if (x & 1)'
// RUN: %exits 3 jitbench %s -DCRASH --filter=copied::filter | grep '#0 .*learned.cpp:'
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <numeric>
#include <random>
#include <stdexcept>
#include <vector>

using Numbers = std::vector<int>;
static Numbers numbers(int count, unsigned seed = 1) {
  Numbers all(count);
  std::ranges::generate(all, [random = std::mt19937(seed)]() mutable { return int(random() >> 1); });
  return all;
}
static Numbers rising(int count) {
  Numbers all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}
unsigned expected, seeds, turn;
static void same(unsigned result) {
  if (!expected) expected = result;
  if (result != expected) std::abort();
}
int *volatile nowhere;
static int count_odd(const Numbers &v) {
  int count = 0;
  for (int x : v)
    if (x & 1) { ++count; asm volatile(""); }
  return count;
}
int made_up(const Numbers &v) { return count_odd(v); }

[[gnu::noinline]] static unsigned threaded(const Numbers &code) {
  static void *labels[] = {&&add, &&mix, &&triple, &&halve};
  unsigned a = 1, b = 2;
  const int *op = code.data(), *end = op + code.size();
#define NEXT if (op == end) return a + b; goto *labels[*op++ & 3]
  NEXT;
add: a += b; NEXT;
mix: b ^= a; NEXT;
triple: a *= 3; NEXT;
halve: b >>= 1; NEXT;
}
static unsigned twice(unsigned x) { return 2 * x + 1; }
static unsigned flip(unsigned x) { return x ^ 77; }
std::vector<unsigned (*)(unsigned)> steps = [] {
  std::vector<unsigned (*)(unsigned)> made;
  for (int x : numbers(500)) made.push_back(x & 1 ? twice : flip);
  return made;
}();
Numbers data = numbers(1000), keys = numbers(64);
std::map<int, int> tree = {{1, 1}, {2, 4}, {3, 9}, {4, 16}, {5, 25}, {6, 36}, {7, 49}};

namespace copied {
void filter(const Numbers &v = numbers(1000)) {
  same(count_odd(v));
#ifdef CRASH
  if (++turn == 1000) *nowhere = 1;
#endif
}
void global() { same(count_odd(data)); }
void by_value(Numbers v = numbers(300)) { std::ranges::sort(v), same(v[7]); }
void restored() { std::ranges::sort(data), same(data[7]); }
void now_and_then() { same(count_odd(data)); if (static std::minstd_rand random; random() & 64) asm volatile("nop"); }
void by_switch(const Numbers &code = numbers(500)) {
  unsigned a = 1, b = 2;
  for (int op : code) switch (op & 7) {
    case 0: a += b; break;
    case 1: b ^= a; break;
    case 2: a *= 3; break;
    case 3: b += 7; break;
    case 4: a >>= 1; break;
    case 5: b <<= 1; break;
    case 6: a -= 5; break;
    case 7: std::swap(a, b);
  }
  same(a + b);
}
void by_goto(const Numbers &code = numbers(500)) { same(threaded(code)); }
void by_pointer() {
  unsigned x = 1;
  for (auto *step : steps) x = step(x) + (step == twice);
  same(x);
}
void throws(const Numbers &v = numbers(4000)) {
  try {
    if (int count = count_odd(v)) throw count;
  } catch (int count) {
    same(count);
  }
}
int few_inputs() {
  int count = 0;
  for (int bits = keys[turn++ % 64]; bits; bits >>= 1)
    if (bits & 1) { ++count; asm volatile(""); }
  return count;
}
} // namespace copied

namespace left {
int sorted(const Numbers &v = rising(2000)) {
  int count = 0;
  for (int x : v)
    if (x >= 1000) { ++count; asm volatile(""); }
  return count;
}
int pattern(const Numbers &v = rising(2000)) { return count_odd(v); }
int new_input(Numbers v = numbers(1000, ++seeds)) { return count_odd(v); }
int one_key(int key = 5) { return tree.find(key)->second; }
long triangle(const Numbers &v = numbers(100)) {
  long sum = 0;
  for (std::size_t i = 0; i < v.size(); ++i)
    for (std::size_t j = 0; j < i; ++j) sum += v[i] ^ v[j];
  return sum;
}
int caught(int x = 1) {
  try {
    if (x) throw std::runtime_error("thrown");
  } catch (const std::exception &) {
  }
  return x;
}
} // namespace left
