// Everyday kernels whose data does not fit a first-level cache.
#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <numeric>
#include <random>
#include <unordered_map>
#include <vector>

static std::vector<unsigned> numbers(std::size_t count) {
  std::mt19937 source(1);
  std::vector<unsigned> all(count);
  std::generate(all.begin(), all.end(), source);
  return all;
}
template <class Map> static Map keyed() {
  Map map;
  for (unsigned key : numbers(100000)) map[key] = key;
  return map;
}
std::vector<unsigned> few = numbers(100000), many = numbers(4000000), work(4000000);
std::vector<unsigned> sorted = [] { auto v = many; std::iota(v.begin(), v.end(), 0); return v; }();
std::vector<float> a(600 * 600, 1), b(600 * 600, 2), c(600 * 600);
auto tree = keyed<std::map<unsigned, unsigned>>();
auto table = keyed<std::unordered_map<unsigned, unsigned>>();
auto chain = [] { std::list<unsigned> l(few.begin(), few.end()); l.sort(); return l; }();

unsigned sort() { std::copy(few.begin(), few.end(), work.begin()); std::sort(work.begin(), work.begin() + 100000); return work[5]; }
unsigned sum() { return std::accumulate(many.begin(), many.end(), 0u); }
unsigned search() { unsigned s = 0; for (unsigned k : few) s += *std::lower_bound(sorted.begin(), sorted.end(), k % 4000000); return s; }
unsigned tree_find() { unsigned s = 0; for (unsigned k : few) s += tree.find(k)->second; return s; }
unsigned hash_find() { unsigned s = 0; for (unsigned k : few) s += table.find(k)->second; return s; }
unsigned list_walk() { return std::accumulate(chain.begin(), chain.end(), 0u); }
unsigned scatter() { for (int i = 0; i < 1000000; ++i) work[many[i] % 4000000] = i; return work[5]; }
unsigned transpose() { for (int i = 0; i < 600; ++i) for (int j = 0; j < 600; ++j) c[j * 600 + i] = a[i * 600 + j]; return c[5]; }
unsigned multiply() {
  for (int i = 0; i < 10; ++i) for (int j = 0; j < 600; ++j) {
    float s = 0;
    for (int k = 0; k < 600; ++k) s += a[i * 600 + k] * b[k * 600 + j];
    c[i * 600 + j] = s;
  }
  return c[5];
}
unsigned sieve() {
  std::fill_n(work.begin(), 1000000, 1);
  for (int i = 2; i < 1000; ++i) if (work[i]) for (int j = i * i; j < 1000000; j += i) work[j] = 0;
  return work[999983];
}
