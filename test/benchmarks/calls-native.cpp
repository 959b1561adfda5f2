// Prints the mean cycles of a call of one kernel of calls.cpp, with no code of
// jitbench's: on a new input each time, or over a whole loop.
#include "calls.cpp"
#include <chrono>
#include <cstdio>
#include <functional>

template <class F> static double ns_of(F work) {
  auto start = std::chrono::steady_clock::now();
  asm volatile("lfence" ::: "memory");
  work();
  asm volatile("lfence" ::: "memory");
  return (std::chrono::steady_clock::now() - start).count();
}

static double cycle_ns() {
  double least = 1e9;
  for (int i = 0; i < 20; ++i)
    least = std::min(least, ns_of([] {
      for (unsigned value = 3, left = 200; left; --left)
        asm volatile(".rept 100\n imull %0, %0\n .endr" : "+r"(value) : : "cc");
    }));
  return least / 60000;
}

template <class F> static void keep(F call) {
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
    asm volatile("" ::: "memory");
  } else {
    asm volatile("" : : "r"(call()) : "memory");
  }
}

/// The median over many inputs, each made untimed from a seed of its own.
template <class Make, class Call> static double on_new_inputs(Make make, Call call, int inputs = 400) {
  std::vector<double> times, empty;
  for (int seed = 1; seed <= inputs; ++seed) {
    auto input = make(seed);
    empty.push_back(ns_of([] {}));
    times.push_back(ns_of([&] { keep([&] { return call(input); }); }));
  }
  std::ranges::sort(times);
  std::ranges::sort(empty);
  return times[inputs / 2] - empty[inputs / 2];
}

template <class F> static double in_a_loop(long calls, F call) {
  return ns_of([&] {
#pragma clang loop unroll(disable)
    for (long i = 0; i < calls; ++i) keep(call);
  }) / calls;
}

#define SET(statement) [](int seed) { return statement, 0; }
#define CALL(name) [](auto &) { return name(); }
#define ON(input, name) on_new_inputs([](int seed) { return input; }, [](auto &made) { return name(std::move(made)); })
#define LOOP(calls, name) in_a_loop(calls, [] { return name(); })

static const std::map<std::string, std::function<double()>> kernels = {
#define KERNEL(name, time) {#name, [] { return time; }}
    KERNEL(sort_global, on_new_inputs(SET(unsorted = numbers(4000, seed)), CALL(sort_global))),
    KERNEL(sort_4_megabytes, on_new_inputs(SET(large = numbers(1 << 20, seed)), CALL(sort_4_megabytes), 3)),
    KERNEL(insertion_sort, on_new_inputs(SET(few = numbers(300, seed)), CALL(insertion_sort))),
    KERNEL(erase_odd, on_new_inputs(SET(unsorted = numbers(4000, seed)), CALL(erase_odd))),
    KERNEL(drain_map, on_new_inputs(SET(tree = tree_of(numbers(2000, seed))), CALL(drain_map), 100)),
    KERNEL(pop_job, on_new_inputs(SET(jobs = decltype(jobs)({}, numbers(5000, seed))),
                                  [](int) { return LOOP(5000, pop_job); }, 100) / 5000),
    KERNEL(sort_100, ON(numbers(100, seed), sort_100)),
    KERNEL(sort_1000, ON(numbers(1000, seed), sort_1000)),
    KERNEL(c_qsort, ON(numbers(500, seed), c_qsort)),
    KERNEL(filter, ON(numbers(1000, seed), filter)),
    KERNEL(search, ON(numbers(200, seed), search)),
    KERNEL(search_next_key, (some_keys = numbers(1 << 18), LOOP(1 << 18, search_next_key))),
    KERNEL(tokenize, ON(words(2000, seed), tokenize)),
    KERNEL(interpret_switch, ON(numbers(500, seed), interpret_switch)),
    KERNEL(interpret_goto, ON(numbers(500, seed), interpret_goto)),
    KERNEL(interpret_tree, on_new_inputs([](int seed) { return expression(300, std::minstd_rand(seed)); },
                                         [](auto &root) { return interpret_tree(*root); })),
    KERNEL(flush_now_and_then, LOOP(4 * 16384, flush_now_and_then)),
    KERNEL(every_eighth, LOOP(400, every_eighth)),
    KERNEL(every_millionth, LOOP(8000000, every_millionth)),
    KERNEL(vector_push, LOOP(1 << 20, vector_push)),
    KERNEL(deque_push, LOOP(1 << 20, deque_push)),
    KERNEL(rehash, LOOP(170000, rehash)),
    KERNEL(memo_hit, (memo_hit(), in_a_loop(1000000, [key = std::string("pear")] { return memo_hit(key); }))),
    KERNEL(memo_miss, ON(forget_all(), memo_miss)),
};

int main(int, char **argv) {
  double ns = kernels.at(argv[1])();
  std::printf("%f", ns / cycle_ns());
}
