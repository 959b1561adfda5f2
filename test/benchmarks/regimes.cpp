// Kernels for regimes.py, and with NATIVE a program that times them by hand.
#include <algorithm>
#include <atomic>
#include <numeric>
#include <random>
#include <vector>

struct alignas(1024) Node { unsigned next; };
std::vector<Node> ring = [] {
  std::vector<unsigned> order(256);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(7));
  std::vector<Node> nodes(order.size());
  for (unsigned i = 0; i < order.size(); ++i) nodes[order[i]].next = order[(i + 1) % order.size()];
  return nodes;
}();
unsigned walk() { unsigned at = 0; for (int i = 0; i < 256; ++i) at = ring[at].next; return at; }

static void multiply(int count) { while (count--) asm volatile("imul %%r11, %%r11" ::: "r11", "cc"); }
void chain() { multiply(1000); }
unsigned calls;
void spiky() { multiply(++calls % 25 ? 500 : 10000); }
std::atomic<long> counter;
void shared() { ++counter; }

#ifdef NATIVE
#include <barrier>
#include <chrono>
#include <cstdio>
#include <immintrin.h>
#include <thread>

template <typename Body> double ns(Body body) {
  auto start = std::chrono::steady_clock::now();
  _mm_lfence();
  body();
  _mm_lfence();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}
template <typename Sample> double percentile(double rank, int count, Sample sample) {
  std::vector<double> all(count);
  std::generate(all.begin(), all.end(), sample);
  std::sort(all.begin(), all.end());
  return all[rank / 100 * (count - 1)];
}
template <typename Body> double onThreads(int count, int calls, Body body) {
  return percentile(50, 15, [&] {
    std::barrier start(count);
    std::vector<double> times(count);
    std::vector<std::jthread> all;
    for (int cpu = 0; cpu < count; ++cpu)
      all.emplace_back([&, cpu] {
        cpu_set_t one{};
        CPU_SET(cpu, &one);
        sched_setaffinity(0, sizeof one, &one);
        start.arrive_and_wait();
        times[cpu] = ns([&] { for (int i = 0; i < calls; ++i) body(); });
      });
    all.clear();
    return *std::max_element(times.begin(), times.end()) / calls;
  });
}

int main() {
  double timer = percentile(50, 10000, [] { return ns([] {}); });
  auto cold = [&](auto evict, auto body) { return percentile(50, 41, [&] { evict(); ns([] {}); return ns(body) - timer; }); };
  auto flush = [] { for (Node &n : ring) _mm_clflush(&n); _mm_mfence(); };
  std::vector<char> large(256 << 20);
  auto stream = [&] { for (size_t i = 0; i < large.size(); i += 64) ++large[i]; };
  auto walking = [] { asm volatile("" : : "r"(walk())); };
  std::printf("%f %f %f ", cold(flush, walking), cold(stream, walking), cold(flush, chain));
  for (double rank : {50.0, 99.0, 100.0}) std::printf("%f ", percentile(rank, 100000, [&] { return ns(spiky) - timer; }));
  for (int count : {1, 2}) std::printf("%f %f ", onThreads(count, 2000000, shared), onThreads(count, 20000, chain));
}
#endif
