// Times a plain loop around one of BODIES, with no code of jitbench's. It prints
// the cycles of a call in the quick batches, which nothing disturbed.
#include "small.cpp"
#include <chrono>
#include <cstdio>
#include <vector>

template <auto Body> [[gnu::noinline]] void loop(long calls) {
#pragma clang loop unroll(disable)
  for (; calls; --calls)
    if constexpr (std::is_void_v<decltype(Body())>) {
      Body();
      asm volatile("" ::: "memory");
    } else {
      auto result = Body();
      if constexpr (std::is_floating_point_v<decltype(result)>)
        asm volatile("" : : "x"(result) : "memory");
      else
        asm volatile("" : : "r"(result) : "memory");
    }
}

[[gnu::noinline]] static void chain(long cycles) {
  for (unsigned value = 3; cycles; cycles -= 300)
    asm volatile(".rept 100\n imull %0, %0\n .endr" : "+r"(value) : : "cc");
}

static double each(void (*run)(long), long count) {
  auto start = std::chrono::steady_clock::now();
  run(count);
  return (std::chrono::steady_clock::now() - start).count() / double(count);
}

template <auto... Bodies> constexpr std::array loops = {loop<Bodies>...};

int main(int, char **argv) {
  auto chosen = loops<BODIES>[std::atoi(argv[1])];
  std::vector<double> cycles;
  for (int batch = 0; batch < 1000; ++batch) {
    double before = each(chain, 60'000), call = each(chosen, 20'000);
    cycles.push_back(call / std::min(before, each(chain, 60'000)));
  }
  std::ranges::sort(cycles);
  std::printf("%f", cycles[cycles.size() / 20]);
}
