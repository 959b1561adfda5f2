// Small bodies that carry state in memory, branch on data or chase pointers.
#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <random>

constexpr unsigned N = 2048;
template <class Fill> auto table(Fill fill) {
  std::array<unsigned, N> all;
  std::mt19937 random(11);
  fill(all, random);
  return all;
}
auto noise = table([](auto &all, auto &random) { std::ranges::generate(all, random); });
auto successor = table([](auto &all, auto &random) {
  std::iota(all.begin(), all.end(), 0);
  for (unsigned i = N - 1; i; --i)
    std::swap(all[i], all[random() % i]);
});
struct Node {
  Node *next;
  long value;
} nodes[N];
Node *cursor = [] {
  for (unsigned i = 0; i < N; ++i)
    nodes[i] = {&nodes[successor[i]], i};
  return nodes;
}();
unsigned position, word = 7, bins[64], queue[64], head, tail = 32;
std::uint64_t wide = 9, other = 4;
double level = 1;
long total;

unsigned counter() { return ++position; }
unsigned walk() { return noise[++position % N]; }
unsigned xorshift32() { word ^= word << 13; word ^= word >> 17; return word ^= word << 5; }
auto xorshift64() { wide ^= wide >> 12; wide ^= wide << 25; return wide ^= wide >> 27; }
auto congruential() { return wide = wide * 6364136223846793005 + 1; }
auto splitmix() { auto z = wide += 0x9e3779b97f4a7c15; z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9; return z ^ z >> 27; }
auto fibonacci() { auto sum = wide + other; wide = other; return other = sum; }
unsigned checksum() { return word = (word ^ noise[++position % N]) * 16777619; }
double smooth() { return level = 0.9 * level + 0.1 * (++position & 7); }
void histogram() { ++bins[noise[++position % N] % 64]; }
unsigned ring_buffer() { queue[tail++ % 64] = word; return queue[head++ % 64]; }
void now_and_then() { if (++position % 8 == 0) total += noise[position % N]; }
void above() { if (noise[++position % N] > 4'200'000'000) ++total; }
auto collatz() { return wide = wide == 1 ? 27 : wide % 2 ? 3 * wide + 1 : wide / 2; }
unsigned follow_index() { return position = successor[position]; }
Node *follow_pointer() { return cursor = cursor->next; }
long sum_list() { cursor = cursor->next; return total += cursor->value; }
unsigned two_hops() { return position = successor[successor[position]]; }
