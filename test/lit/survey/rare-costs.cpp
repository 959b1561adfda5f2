// A sample holds whole periods of a cost that only some calls pay.
// In an emulator the survey runs out of time.
// UNSUPPORTED: emulated
// RUN: %quick %s --format=json | %json 'all(one["status"] == "ok" and not one["restored"] for one in b.values())' \
// RUN:   'b["eighth"]["iterations"] % 8 == 0' 'near(b["flush"]["iterations"], 16384, 0.02)' \
// RUN:   'b["flush"]["cycles"] > 3 * b["plain"]["cycles"]' 'b["grow"]["cycles"] > 200' 'b["once"]["iterations"] < 16384'

// One that comes after the usual survey's end is found because timing meets it.
// RUN: jitbench %s -DLATE --filter=flush --time-limit=3s --format=json | %json 'b["flush"]["iterations"] > 1e6'

// The state may be on the heap, and the inputs made up.
// RUN: %quick %s -DMADE_UP --function=on_heap --format=json | %json 'b["on_heap"]["iterations"] > 16000'

// Such costs count in gates, and in Google Benchmark loops.
// RUN: %exits 1 jitbench %s --filter=flush --variant old=-DCOST=0 --variant new= --fail-if-slower=50% --time-limit=200ms
// RUN: %quick %s -DGOOGLE --format=json | %json 'near(b["loop<flush>"]["iterations"], 16384, 0.02)' \
// RUN:   'b["loop<grow>"]["cycles"] > 200'

// Counts are means over the same calls, however slow those are.
// RUN: %quick %s --filter=eighth --expect 'eighth > 16400 instructions' --expect 'eighth < 16600 instructions'
// RUN: %exits 1 %quick %s --filter=block --expect 'block == 0 allocations'
// RUN: %quick %s -DSLOW=100000 --filter=block --expect 'block > 0.007 allocations' --expect 'block < 0.009 allocations'
#include <chain.h>
#include <deque>
#include <vector>

#ifndef COST
#define COST 1000000
#endif
#ifndef SLOW
#define SLOW 1
#endif

static void spin(long rounds) {
  #pragma nounroll
  for (; rounds; --rounds) asm volatile(MULTIPLY_R11 ::: "r11", "cc");
}
struct Record {
  Record() = default;
  Record(const Record &) { spin(100); }
};
unsigned calls;
std::vector<Record> records;
std::deque<int> recent;

void plain() { ++calls, spin(5); }
void eighth() { spin(++calls % 8 ? 500 : 40500); }
#ifdef LATE
void flush() { spin(++calls % 1500000 ? 1 : 10 * COST); }
#else
void flush() { spin(5), spin(++calls % 16384 ? 0 : COST); }
#endif
void once() { spin(++calls == 1000 ? COST : 50); }
void grow() { records.emplace_back(); }
void block() {
  spin(SLOW);
  recent.push_back(1);
  if (recent.size() > 8) recent.pop_front();
}

#ifdef MADE_UP
unsigned *count = new unsigned();
void on_heap(int x) { spin((x & 1) + 5), spin(++*count % 16384 ? 0 : COST); }
#endif

#ifdef GOOGLE
#include <benchmark/benchmark.h>
template <auto Call> void loop(benchmark::State &state) {
  for (auto _ : state) Call();
}
BENCHMARK(loop<flush>);
BENCHMARK(loop<grow>);
BENCHMARK_MAIN();
#endif
